import { basename, dirname } from 'node:path';
import { folderReader } from '../../../edge/node/host.ts';
import { topScores } from '../../../training/knowledge/exhaustive.ts';
import { openPackIn } from '../../../training/knowledge/trial-packs.ts';
import { percentile } from '../timing.ts';
import { COUNT, type Cost, coldCost } from './cold-cost.ts';

export type Query = readonly string[];

const spread = (values: number[]): Record<string, number> => ({
  median: percentile(values, 0.5),
  p95: percentile(values, 0.95),
  max: percentile(values, 1),
});

export const summarise = (costs: Cost[]): object => ({
  reads: spread(costs.map((cost) => cost.reads)),
  bytes: spread(costs.map((cost) => cost.bytes)),
});

/** What cold queries cost, read from the disk. */
export async function coldCosts(folder: string, queries: Query[]): Promise<object> {
  const costs: Cost[] = [];
  for (const texts of queries) costs.push(await coldCost(folderReader(dirname(folder)), basename(folder), texts));
  return summarise(costs);
}

/**
 * The share of exhaustive BM25's top five that the pack returns. `exactScores` gives every outline's score, and
 * `numbersOf` the outlines that have a title. An outline that ties with the fifth counts.
 */
export async function agreement(
  folder: string,
  queries: Query[],
  exactScores: (texts: Query) => Float64Array,
  numbersOf: (title: string) => number[],
): Promise<number> {
  const pack = await openPackIn(folder);
  let agreed = 0;
  let wanted = 0;
  for (const texts of queries) {
    const scores = exactScores(texts);
    const top = topScores(scores, COUNT);
    const fifth = top[top.length - 1] - 1e-9;
    const claimed = new Set<number>();
    const { outlines } = await pack.retrieve(texts, COUNT);
    for (const { title, bm25 } of outlines) {
      // Of outlines with one title, it is the one with the nearest score; pruning can only lower a score.
      const candidates = numbersOf(title).filter((number) => !claimed.has(number) && scores[number] > bm25 - 1e-9);
      const [number] = candidates.sort((a, b) => scores[a] - scores[b]);
      claimed.add(number);
      if (scores[number] >= fifth) agreed++;
    }
    wanted += top.length;
  }
  return agreed / wanted;
}
