// Whatever is wrong in a manifest or a pack, a check gives a probability or an error that the owner can act on.

import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../../../edge/core/engine.ts';
import { KnowingError } from '../../../../edge/core/errors.ts';
import { match } from '../../../../edge/core/tasks/match.ts';
import { buildPack } from '../../../../training/knowledge/build-pack.ts';
import { scratchFolder } from '../../../scratch.ts';
import { run, WIDTH } from '../stand-in-graph.ts';

const RUNS = { seed: 17, numRuns: 200 };

const json = (value) => Buffer.from(JSON.stringify(value));
const digest = (bytes) => createHash('sha256').update(bytes).digest();
const listing = (bytes) => ({ bytes: bytes.length, sha256: digest(bytes).toString('hex') });

function modelFolder(id, fields, graphNames, own) {
  const files = { ...own, 'graph.onnx': Buffer.of(0) };
  const manifest = {
    ...{
      format: 2,
      id,
      version: 'v',
      max_tokens: 32,
      metrics: {},
      terms: { commercial: true, data: [] },
      training: {},
    },
    graphs: Object.fromEntries(
      graphNames.map((name) => [name, { int8: 'graph.onnx', float: 'graph.onnx', weights: [] }]),
    ),
    files: Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, listing(bytes)])),
    ...fields,
  };
  return Object.entries({ ...files, 'manifest.json': json(manifest) }).map(([name, bytes]) => [
    `models/${id}/${name}`,
    bytes,
  ]);
}

async function packFolder() {
  const root = scratchFolder();
  const articles = ['disk', 'disk power', 'power cable', 'memory'].map((text, n) => ({ title: `Item${n}`, text }));
  const encoder = { name: 'toy', dimensions: WIDTH, embed: () => Float32Array.of(3, -4, 1) };
  await buildPack(articles, join(root, 'knowledge/pack'), { encoder });
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [relative(root, join(parentPath, name)), readFileSync(join(parentPath, name))]);
}

const SPECIAL = ['[UNK]', '[CLS]', '[SEP]'];
const tokenizer = json({
  added_tokens: SPECIAL.map((content, id) => ({ id, content })),
  normalizer: null,
  pre_tokenizer: { type: 'BertPreTokenizer' },
  post_processor: null,
  decoder: null,
  model: {
    ...{ type: 'WordPiece', unk_token: '[UNK]', continuing_subword_prefix: '##' },
    vocab: Object.fromEntries([...SPECIAL, 'disk', 'power'].map((piece, id) => [piece, id])),
  },
});
const line = { slope: 1, bias: 0 };
const unit = { weights: {}, bias: 0 };
const SOUND = new Map([
  ['manifest.json', json({ format: 1, models: ['english', 'chinese'], glossary: true, collections: ['faq'] })],
  ['glossary.json', json({ format: 1, entries: [{ term: 'disk', aliases: ['HDD'], definition: 'It keeps files.' }] })],
  [
    'collections/faq.json',
    json({ format: 1, model: 'english', version: 'v', dimensions: WIDTH, texts: ['disk'], vectors: btoa('abc') }),
  ],
  ...(await packFolder()),
  ...modelFolder('verifier', { kind: 'verifier' }, ['words', 'classifier'], { 'tokenizer.json': tokenizer }),
  ...modelFolder(
    'english',
    {
      ...{ kind: 'knowing', encoder: 'aligned', language: 'en', languages: ['en', 'de'], threshold: 0.5 },
      knowledge: { pack: 'pack', outlines: 2, dimensions: WIDTH },
      verifier: { id: 'verifier', version: 'v' },
    },
    ['head', 'encoder'],
    {
      'tokenizer.json': tokenizer,
      'calibration.json': json({ unverified: line, verifyFrom: -9, base: unit, direct: unit, hidden: [] }),
    },
  ),
  ...modelFolder(
    'chinese',
    { kind: 'bimpm', encoder: 'bimpm', language: 'zh', threshold: 0.5 },
    ['encoder0', 'matcher0'],
    {
      'vocabulary.json': json({ simplified: {}, characters: ['密', '码'], words: [] }),
      'calibration.json': json({ voters: [line] }),
    },
  ),
]);

async function scoresOf(files) {
  const engine = createEngine({
    read: async (path, range) => files.get(path).subarray(range?.offset, range && range.offset + range.length),
    open: async () => ({ run, release: async () => {} }),
    segmenter: async () => (text) => [...text],
  });
  await engine.models();
  const session = await engine.session({ explain: true });
  const verdicts = await session.checkMany([
    { text_a: 'disk power', text_b: 'power memory HDD' },
    { text_a: '密码', text_b: '码密' },
  ]);
  const { matches } = await match(session, (await engine.collection('faq')).entries, 'power');
  return [...verdicts, ...matches].map(({ score }) => score);
}

async function expectScoresOrCure(files) {
  const outcome = await scoresOf(files).catch((error) => {
    if (!(error instanceof KnowingError)) throw error;
    return [];
  });
  expect(outcome.filter((score) => !(score >= 0 && score <= 1))).toEqual([]);
}

const pathsIn = (value, path = []) =>
  value !== null && typeof value === 'object'
    ? [path, ...Object.entries(value).flatMap(([key, inner]) => pathsIn(inner, [...path, key]))]
    : [path];

function replaced(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  return Object.assign(structuredClone(value), { [key]: replaced(value[key], rest, replacement) });
}

const withValue = (file, path, value) =>
  new Map(SOUND).set(file, json(replaced(JSON.parse(SOUND.get(file)), path, value) ?? null));

test('the folder that is damaged below is sound', async () => {
  expect(await scoresOf(SOUND)).toEqual([0.5, 0.622, 0.5].map((score) => expect.closeTo(score)));
});

test.each([
  ['models/english/manifest.json', ['graphs', 'head'], undefined, /lists no graph head/],
  ['models/chinese/manifest.json', ['graphs', 'matcher0'], undefined, /lists no graph matcher0/],
  ['models/english/manifest.json', ['knowledge', 'outlines'], 2 ** 31, /knowledge.outlines/],
  ['models/verifier/manifest.json', ['max_tokens'], -1, /max_tokens/],
  ['knowledge/pack/manifest.json', ['tables', 'postings', 'records'], 2 ** 31, /tables do not fit/],
])('in %s, %j as %s is named', async (file, path, value, message) => {
  await expect(scoresOf(withValue(file, path, value))).rejects.toThrow(message);
});

test('any one value of any manifest may be wrong', async () => {
  const places = [...SOUND]
    .filter(([path]) => /(manifest|glossary|faq)\.json$/.test(path))
    .flatMap(([file, bytes]) => pathsIn(JSON.parse(bytes)).map((path) => ({ file, path })));
  const numbers = fc.constantFrom(-1, 0, 1, 2, 3, 4, 5, 0.5, 2 ** 16, 2 ** 31, 2 ** 32 + 1, Number.MAX_SAFE_INTEGER);
  const others = fc.constantFrom(
    undefined,
    null,
    true,
    '',
    '..',
    '__proto__',
    'verifier',
    'chinese',
    'zz',
    '\ud83d',
    [],
    {},
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...places), fc.oneof(numbers, others), ({ file, path }, value) =>
      expectScoresOrCure(withValue(file, path, value)),
    ),
    RUNS,
  );
});

test("any bytes of a pack may be wrong, even where the pack's checksums agree with them", async () => {
  const [DIRECTORY, MANIFEST] = ['knowledge/pack/directory.bin', 'knowledge/pack/manifest.json'];
  const blocks = ['postings', 'outlines'].map((table) => `knowledge/pack/${table}/0000.bin`);
  const edit = fc.tuple(fc.nat(), fc.oneof(fc.constantFrom(0, 127, 128, 255), fc.nat(255)));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(DIRECTORY, ...blocks), fc.array(edit, { minLength: 1 }), (file, edits) => {
      const files = new Map([...SOUND].map(([path, bytes]) => [path, Buffer.from(bytes)]));
      const bytes = files.get(file);
      // Most of a small block is its list of ends, so half of the edits go to its last bytes.
      for (const [at, byte] of edits)
        bytes[bytes.length - 1 - ((at >> 1) % Math.min(bytes.length, at % 2 ? 80 : 1e9))] = byte;
      for (const [block, path] of blocks.entries())
        digest(files.get(path)).copy(files.get(DIRECTORY), 8 * block + 4, 0, 4);
      const resealed = replaced(
        JSON.parse(files.get(MANIFEST)),
        ['files', 'directory.bin'],
        listing(files.get(DIRECTORY)),
      );
      return expectScoresOrCure(files.set(MANIFEST, json(resealed)));
    }),
    RUNS,
  );
});
