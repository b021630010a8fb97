import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderReader } from '../../../edge/node/host.ts';
import { buildPack } from '../../../training/knowledge/build-pack.ts';
import { enlargedPack, openPackIn, plainPack, takeApart } from '../../../training/knowledge/trial-packs.ts';
import { forEachText, reranked } from '../../../training/knowledge/trial-rankings.ts';
import { scratchFolder } from '../../scratch.ts';

const scratch = scratchFolder();
/** Texts about water point one way, and the others another. */
const encoder = vi.hoisted(() => ({
  name: 'toy',
  dimensions: 2,
  embed: vi.fn((text) => (/river|lake/i.test(text) ? Float32Array.of(1, 0) : Float32Array.of(0, 1))),
}));
vi.mock('../../../training/knowledge/encoder.ts', () => ({ openEncoder: async () => encoder }));

const articles = [
  { title: 'Bank', text: 'A bank keeps money, and a bank lends money to people who ask for it politely.' },
  { title: 'Shore', text: 'The bank of a river, where reeds grow and herons wait for their dinner.' },
  { title: 'Violin', text: 'An instrument with four strings, which is held under the chin and bowed.' },
];
const titles = async (retriever, texts, count) =>
  (await retriever.retrieve(texts, count)).outlines.map(({ title }) => title);
async function packOf(name, some) {
  await buildPack(some, join(scratch, name), { encoder, sources: ['notes'] });
  return openPackIn(join(scratch, name));
}

test('re-ranking prefers the nearer vector, within its depth', async () => {
  const pack = await packOf('reranked', articles);
  expect(await titles(pack, ['bank', 'lake bank'], 1)).toEqual(['Bank']);
  expect(await titles(reranked(pack, encoder, 2, 0), ['lake bank'], 1)).toEqual(['Shore']);
  expect(await titles(reranked(pack, encoder, 1, 0), ['lake bank'], 1)).toEqual(['Bank']);
  expect(await titles(reranked(pack, encoder, 2, 100), ['lake bank'], 1)).toEqual(['Bank']);
});

test('retrieving for each text gives both a turn, and no outline twice', async () => {
  const each = forEachText(await packOf('each', articles));
  expect((await titles(each, ['bank money river reeds', 'chin'], 2)).sort()).toEqual(['Shore', 'Violin']);
  expect(await titles(each, ['bank', 'bank'], 5)).toEqual(['Bank', 'Shore']);
});

test('trial packs embed only new outlines that are retrieved, and answer as complete ones', async () => {
  mkdirSync(join(scratch, 'knowledge/notes'), { recursive: true });
  writeFileSync(join(scratch, 'knowledge/notes/a.jsonl'), articles.map((one) => JSON.stringify(one)).join('\n'));
  vi.stubEnv('KNOWING_DATA', scratch);
  onTestFinished(() => vi.unstubAllEnvs());
  const more = [
    { title: 'Dam', text: 'A wall across a river.' },
    { title: 'Flute', text: 'A pipe with holes.' },
  ];
  const [own, complete] = [await packOf('own', articles), await packOf('complete', [...articles, ...more])];
  encoder.embed.mockClear();

  const original = await takeApart(folderReader(scratch), 'own');
  const [plain] = (await (await plainPack(original, join(scratch, 'plain'))).retrieve(['violin'], 1)).outlines;
  const [weighted] = (await own.retrieve(['violin'], 1)).outlines;
  expect(plain.vector).toEqual(weighted.vector);
  expect(plain.bm25).toBeLessThan(weighted.bm25);

  await enlargedPack(original, more, { queries: [['river']], count: 5 }, join(scratch, 'enlarged'));
  const enlarged = await openPackIn(join(scratch, 'enlarged'));
  expect(await enlarged.retrieve(['river'], 5)).toEqual(await complete.retrieve(['river'], 5));
  expect(encoder.embed.mock.calls).toEqual([['Dam: A wall across a river.']]);
});
