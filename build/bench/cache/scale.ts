// Two cache files hold the same real prompts, among made-up vectors that each lie at a cosine of 0.6 from one of them.
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createEngine } from '../../../edge/core/engine.ts';
import { seededRandom } from '../../../edge/core/random.ts';
import type { Engine } from '../../../edge/core/types.ts';
import { quantized, unitVector } from '../../../edge/core/vectors.ts';
import { type Cache, openCache } from '../../../edge/library/cache/cache.ts';
import { encodingOf } from '../../../edge/library/cache/catalogue.ts';
import { openFileShelf } from '../../../edge/library/cache/file-shelf.ts';
import { addressOf } from '../../../edge/library/cache/prompt.ts';
import { createSearch } from '../../../edge/library/cache/search.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { loadSet } from '../../../training/data/sets.ts';
import { compareTimes } from '../timing.ts';
import { drawPairs, type Setup } from './hits.ts';

const SIZES = [1000, 100_000];
const WARM_UP = 10;

async function fill(engine: Engine, path: string, texts: string[], size: number): Promise<void> {
  const cache = await openCache(engine, {}, { path });
  for (const text of texts) await cache.set(text, text);
  await cache.close();
  const { context, scope } = addressOf(texts[0], undefined);
  const {
    by,
    space = '',
    specifics = 0,
  } = await (await createSearch(engine, {}, async () => undefined)).encode(context, 'How do I start?');
  const real = await (await engine.session()).embed(texts);
  const [shelf, random] = [await openFileShelf(path), seededRandom(1)];
  for (let number = texts.length; number < size; number++) {
    const near = real[number % real.length];
    const noise = unitVector(near.map(() => random() - 0.5));
    const vector = quantized(noise.map((value, at) => 0.8 * value + 0.6 * near[at]));
    const card = { scope, context, stored: 0, encoding: encodingOf(by, space, { vector, specifics, sentences: [] }) };
    await shelf.put(`filler ${number}`, card, JSON.stringify({ prompt: `Filler ${number}`, value: number }));
  }
  await shelf.close?.();
}

/** CPU time of lookups that take turns. `hits` must not fall as the cache grows. */
export async function measureScale({ prompts, artifacts }: Setup): Promise<object[]> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'knowing-bench-'));
  const engine = createEngine(await nodeHost({ artifacts, threads: 1 }));
  const pairs = drawPairs(
    (await loadSet('written', 'validation')).filter(({ label }) => label === 1),
    prompts,
  );
  const texts = [...new Set(pairs.map(({ text_a }) => text_a))];
  const lookups = {
    repeat: texts,
    rewording: pairs.map(({ text_b }) => text_b),
    unrelated: drawPairs(await loadSet('intents', 'validation'), prompts).map(({ text_b }) => text_b),
  };
  const [caches, rows]: [Cache[], object[]] = [[], []];
  for (const size of SIZES) {
    const path = join(scratch.path, `${size}.db`);
    await fill(engine, path, texts, size);
    const open = async (): Promise<unknown> => caches.push(await openCache(engine, {}, { path }));
    rows.push({ lookup: 'opening', ...(await compareTimes({ [size]: open }, 1, 0))[0], ratio: undefined });
  }
  for (const [lookup, asked] of Object.entries(lookups)) {
    const hits = SIZES.map(() => 0);
    const contenders = caches.map((cache, at) => [
      SIZES[at],
      async (round: number) => (await cache.get(asked[round])) && hits[at]++,
    ]);
    const times = await compareTimes(Object.fromEntries(contenders), asked.length - WARM_UP, WARM_UP);
    rows.push(...times.map((time, at) => ({ lookup, ...time, asked: asked.length, hits: hits[at] })));
  }
  await Promise.all(caches.map((cache) => cache.close()));
  return rows;
}
