import { withProgress } from '../../../edge/cli/terminal/progress.ts';
import { createEngine } from '../../../edge/core/engine.ts';
import { seededRandom, shuffled } from '../../../edge/core/random.ts';
import { type DuplicateGroup, dedupe, dedupeSessionOptions } from '../../../edge/core/tasks/dedupe.ts';
import type { Engine, Session } from '../../../edge/core/types.ts';
import { indexFor } from '../../../edge/library/vector-index.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { loadBankingTexts } from '../../../training/data/sets.ts';

export interface Setup {
  artifacts?: string;
  verify: boolean;
  runs: string;
}

export interface Run {
  groups: DuplicateGroup[];
  cost: { texts: number; removed: number; checks: number; cpuSeconds: number };
}

/** Both splits, in a fixed random order, so that the first so many are a sample. */
export async function bankingTexts(intents?: string[]): Promise<string[]> {
  const rows = [...(await loadBankingTexts('train')), ...(await loadBankingTexts('test'))];
  return shuffled(rows, seededRandom(1)).flatMap(({ text, intent }) =>
    intents?.includes(intent) === false ? [] : text,
  );
}

/** De-duplicates as the command does, on one thread. Its cost leaves out the loading of the models. */
export async function runDedupe(texts: readonly string[], { artifacts, verify }: Setup, loaded?: Engine): Promise<Run> {
  const engine = loaded ?? createEngine(await nodeHost({ artifacts, threads: 1 }));
  const session = await engine.session(dedupeSessionOptions({ verify }));
  let checks = 0;
  const counting: Session = {
    ...session,
    checkMany(pairs) {
      checks += pairs.length;
      return session.checkMany(pairs);
    },
  };
  const index = await indexFor(texts.length);
  const before = process.cpuUsage();
  const { groups } = await withProgress('text', (advance) =>
    dedupe(counting, texts, { index, onProgress: (done, total) => advance(done, done / total) }),
  );
  const { user, system } = process.cpuUsage(before);
  const removed = groups.reduce((sum, { duplicates }) => sum + duplicates.length, 0);
  return { groups, cost: { texts: texts.length, removed, checks, cpuSeconds: (user + system) / 1e6 } };
}

/** Every two indices that share a group, the lower first. */
export function pairsWithin(groups: readonly DuplicateGroup[]): [number, number][] {
  return groups.flatMap(({ keep, duplicates }) => {
    const members = [keep, ...duplicates.map(({ index }) => index)];
    return members.flatMap((second, at) => members.slice(0, at).map((first): [number, number] => [first, second]));
  });
}
