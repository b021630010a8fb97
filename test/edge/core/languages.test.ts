// Which model does what, in a folder whose model for many languages stands in with knowing-bert's files.
import { expect, test } from 'vitest';
import { readKnowingManifest } from '../../../edge/core/artifacts/model.ts';
import { createEngine } from '../../../edge/core/engine.ts';
import { encodeEntries, MAX_EMBEDDED_AGAIN } from '../../../edge/core/tasks/entries.ts';
import { match } from '../../../edge/core/tasks/match.ts';
import { spacesOf } from '../../../edge/core/tasks/spaces.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { run } from './stand-in-graph.ts';

const real = await nodeHost({ runtime: 'wasm' });
const bert = await readKnowingManifest(real.read, 'knowing-bert');
const OWN_FILES = {
  'manifest.json': { format: 1, models: ['knowing-bert', 'multi', 'bimpm-zh'] },
  'models/multi/manifest.json': {
    ...bert,
    id: 'multi',
    language: 'zh',
    languages: ['zh', 'de', 'en'],
    knowledge: { pack: 'none', outlines: 0, dimensions: 0 },
  },
};
const paths = [];
const host = {
  segmenter: real.segmenter,
  open: async () => ({ run, release: async () => {} }),
  async read(path, range) {
    paths.push(path);
    if (path in OWN_FILES) return new TextEncoder().encode(JSON.stringify(OWN_FILES[path]));
    return real.read(path.replace('/multi/', '/knowing-bert/'), range);
  },
};
const engine = createEngine(host);
const open = (options = {}, on = engine) => on.session({ verify: false, threshold: 0, ...options });
const check = async (text_a, text_b, ...rest) => (await (await open(...rest)).checkMany([{ text_a, text_b }]))[0];

const GERMAN = ['Wo ist meine Bestellung?', 'Wo bleibt mein Paket?'];
const DUTCH = ['Waar is mijn bestelling?', 'Waar blijft mijn pakket?'];
const english = (count) => Array.from({ length: count }, (_, n) => `Where is my order ${n}?`);

test('English reads no file of the other models', async () => {
  expect((await check(...english(2))).model).toBe('knowing-bert');
  expect(paths.filter((path) => /multi|bimpm/.test(path))).toEqual([]);
});

test('a model without outlines opens no pack, and takes no definitions', async () => {
  const glossary = [{ term: 'Bestellung', definition: 'Was ein Kunde gekauft hat.' }];
  const verdict = await check(...GERMAN, { explain: true, glossary });
  expect(verdict).toMatchObject({ model: 'multi', warnings: [], evidence: { outlines: [] } });
});

test('a host that cannot reach that model falls back, and says what was not read', async () => {
  const apart = createEngine(host, { hasRoomFor: ({ id }) => id !== 'multi' });
  expect((await apart.models()).map(({ id }) => id)).toEqual(['knowing-bert', 'bimpm-zh']);
  expect((await (await open({}, apart)).modelFor(['如何重置密码'])).id).toBe('bimpm-zh');
  expect(await check(...GERMAN, {}, apart)).toMatchObject({ warnings: ['unsupported_language'] });
  await expect(open({ model: 'multi' }, apart)).rejects.toThrow(/multi needs a binding/);
});

test.each([[DUTCH], [['비밀번호 변경', '비밀번호 재설정']]])(
  'strict accepts only equal texts in %j',
  async ([a, b]) => {
    const [other, equal] = [await check(a, b, { strict: true }), await check(a, ` ${a}`, { strict: true })];
    expect([other.score, equal.score]).toEqual([0, 1]);
    expect(other.warnings).toContain('unsupported_language');
    expect((await check(a, b)).score).toBeGreaterThan(0);
  },
);

test.each([
  [{ multi: 6 }, [...english(4), ...GERMAN]],
  [{ 'knowing-bert': 40, multi: 2 }, [...english(40), ...GERMAN]],
  [{ 'knowing-bert': 201, multi: 1 }, [...english(200), GERMAN[0], '如何重置密码']],
])('a list is embedded as %j', async (sizes, texts) => {
  const spaces = await spacesOf(await open(), texts);
  expect(Object.fromEntries(spaces.map(({ model, places }) => [model.id, places.length]))).toEqual(sizes);
});

test.each([
  [3, 'multi', []],
  [MAX_EMBEDDED_AGAIN + 1, undefined, ['unsupported_language']],
])('for a German text, %i English entries are embedded again by %s', async (count, again, warnings) => {
  const session = await open();
  const entries = await Array.fromAsync(encodeEntries(session, [...english(count).entries()]));
  expect(await match(session, entries, GERMAN[0])).toMatchObject({ model: 'multi', warnings });
  expect([entries[0].model.id, entries[0].again?.model.id]).toEqual(['knowing-bert', again]);
});
