// A cache stores the first texts of labelled pairs, and is asked the second ones.
import { uniqBy } from 'es-toolkit/array';
import { createEngine } from '../../../edge/core/engine.ts';
import { createOnce } from '../../../edge/core/once.ts';
import { seededRandom, shuffled } from '../../../edge/core/random.ts';
import { exactIndex } from '../../../edge/core/tasks/neighbours.ts';
import type { Engine } from '../../../edge/core/types.ts';
import { openCache } from '../../../edge/library/cache/cache.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import type { Example, Split } from '../../../training/data/example.ts';
import { pairKey, textKey } from '../../../training/data/keys.ts';
import { loadSet, type SetName } from '../../../training/data/sets.ts';

const THRESHOLDS = [0.8, 0.85, 0.9, 0.95, 0.98];

export interface Setup {
  set: SetName;
  split: Split;
  prompts: number;
  artifacts?: string;
}

/** No text is asked twice, and none is asked that is also stored. */
export function drawPairs(all: Example[], count: number): Example[] {
  const firsts = new Set(all.map(({ text_a }) => textKey(text_a)));
  const fresh = shuffled(all, seededRandom(1)).filter(({ text_b }) => !firsts.has(textKey(text_b)));
  return uniqBy(fresh, ({ text_b }) => textKey(text_b)).slice(0, count);
}

/** Every threshold asks the models the same, so each answer is worked out once. */
function remembering(engine: Engine): Engine {
  const once = createOnce();
  return {
    ...engine,
    async session(options) {
      const session = await engine.session(options);
      return {
        ...session,
        embed: (texts, model) => once(JSON.stringify(texts), () => session.embed(texts, model)),
        checkMany: (pairs) => once(JSON.stringify(pairs), () => session.checkMany(pairs)),
      };
    },
  };
}

/** A hit is right only if the set says that the two texts mean the same. The cosine is that of the same vectors. */
export async function measureHits({ set, split, prompts, artifacts }: Setup): Promise<object[]> {
  const all = await loadSet(set, split);
  const pairs = drawPairs(all, prompts);
  const same = new Set(all.filter(({ label }) => label === 1).map((pair) => pairKey(pair)));
  const stored = [...new Set(pairs.map(({ text_a }) => text_a))];
  const engine = remembering(createEngine(await nodeHost({ artifacts, threads: 1 }), { sharedTokens: 4096 }));
  const session = await engine.session();
  const [store, index] = [new Map(), exactIndex()];
  const writer = await openCache(engine, {}, { store });
  for (const [id, text] of stored.entries()) {
    await writer.set(text, text);
    index.add(id, (await session.embed([text]))[0]);
  }

  async function count(cache: string, threshold: number, get: (text: string) => Promise<unknown>): Promise<object> {
    const row = { cache, threshold, asked: pairs.length, rewordings: 0, rightHits: 0, wrongHits: 0 };
    for (const { text_b, label } of pairs) {
      const text_a = (await get(text_b)) as string | undefined;
      row.rewordings += label;
      if (text_a) row[same.has(pairKey({ text_a, text_b })) ? 'rightHits' : 'wrongHits']++;
    }
    return row;
  }

  const [ours, theirs]: object[][] = [[], []];
  for (const threshold of THRESHOLDS) {
    const cache = await openCache(engine, { threshold }, { store });
    ours.push(await count(session.model.version, threshold, async (text) => (await cache.get(text))?.value));
    const nearest = async (text: string): Promise<string | undefined> => {
      const [{ id, cosine }] = index.nearest((await session.embed([text]))[0], 1);
      return cosine >= threshold ? stored[id] : undefined;
    };
    theirs.push(await count('cosine', threshold, nearest));
  }
  return [...ours, ...theirs];
}
