// Knowing beside what a user would run instead: every contender on the same pairs, on one thread.

import { artifactsIn } from '../../edge/cli/paths.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import { PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';
import { replaceFile } from '../../edge/node/outputs.ts';
import { checkOutputs } from '../../edge/node/overwrites.ts';
import type { Example } from '../../training/data/example.ts';
import { stockTokenizer } from '../../training/evaluate/stock-encoder.ts';
import { type Contender, inTurns, type Reply, type Request, start, totalMs } from './peers/contender.ts';
import { type Peer, peerEntries } from './peers/entries.ts';
import { plotOf } from './peers/plot.ts';
import { dealer, pairOfLength, textsOf } from './peers/workload.ts';
import { median, percentile, timeInTurns } from './timing.ts';

const COUNTS = { warmUp: 12, batch: 256, reversals: 64, documents: 100, queries: 7, aLength: 3, starts: 3 };
/** One batch is short for a contender that does not verify, and a slow moment would decide it. */
const MORE_BATCHES = 4;
const LENGTHS = [16, 32, 64, 128, 256];
const ALL = Number.POSITIVE_INFINITY;

export interface PeerOptions {
  /** How many single checks are timed. */
  count: number;
  artifacts?: string;
  /** A second folder of our models. */
  beside?: string;
  /** Keeps the contenders whose runtime and name match. */
  only?: string;
  /** The file for the plot. */
  plot?: string;
}

const score = (examples: Example[]): Request => ({ task: 'score', pairs: examples.map(textsOf) });
const oneByOne = (examples: Example[]): Request[] => examples.map((example) => score([example]));
const timesOf = (replies: Reply[]): number[] => replies.map(({ ms }) => ms);

function aucOf(examples: Example[], replies: Reply[]): number | undefined {
  const scores = replies.flatMap(({ scores }) => scores ?? []);
  return scores.length > 0 ? auc(examples.map(({ label }, index) => ({ label, score: scores[index] }))) : undefined;
}

/** From a new process to its first answer. */
async function coldStarts(entries: Peer[], request: Request): Promise<number[]> {
  const firstAnswer = (entry: Peer) => () => {
    const contender = start(entry);
    return contender.ask(request).finally(contender.stop);
  };
  const contenders = Object.fromEntries(entries.map((entry, at) => [at, firstAnswer(entry)]));
  const times = await timeInTurns(contenders, COUNTS.starts);
  return times.map(median);
}

/** Three tables: single checks, many pairs at once, and lengths. */
export async function measurePeers({ count, artifacts, beside, only = '', plot }: PeerOptions): Promise<object[][]> {
  await checkOutputs(artifactsIn([artifacts ?? PACKAGE_ARTIFACTS, beside ?? []].flat()), { '--plot': plot });
  const deal = await dealer({ parade: ALL, qqp: 1500, mrpc: ALL });
  const [warmUp, batch, documents, queries, singles] = [
    COUNTS.warmUp,
    COUNTS.batch,
    COUNTS.documents,
    COUNTS.queries + 1,
    count,
  ].map(deal);
  const reversals = (await dealer({ suite: ALL }))(COUNTS.reversals);
  const tokenizer = await stockTokenizer();
  const entries = (await peerEntries(artifacts, beside)).filter(({ runtime, name }) =>
    RegExp(only).test(`${runtime} ${name}`),
  );
  const contenders = entries.map(start);
  const rankers = contenders.filter((_, index) => !entries[index].verifies);
  const stopAll = (): void => contenders.forEach((contender) => void contender.stop());
  try {
    await Promise.all(contenders.map((contender) => inTurns([contender], oneByOne(warmUp))));
    const checks = await inTurns(contenders, oneByOne(singles));
    const batches = await inTurns(contenders, [score(batch), score(reversals)]);
    const moreBatches = await inTurns(
      rankers,
      Array.from({ length: MORE_BATCHES }, () => score(deal(COUNTS.batch))),
    );
    const known = documents.map(({ text_a }) => text_a);
    const ranks = await inTurns(
      rankers,
      queries.map(({ text_a: query }) => ({ task: 'rank', query, documents: known })),
    );
    const byLength: Reply[][][] = [];
    for (const tokens of LENGTHS) {
      const pairs = Array.from({ length: COUNTS.aLength }, () => pairOfLength(tokens, tokenizer, deal));
      byLength.push(
        await inTurns(
          contenders,
          pairs.map((pair) => ({ task: 'score', pairs: [pair] })),
        ),
      );
    }
    stopAll();
    const starts = await coldStarts(entries, {
      task: 'score',
      pairs: [['Turn on dark mode', 'Enable the dark theme']],
    });

    // The first query makes the texts known.
    const rankMs = (contender: Contender): number | undefined =>
      rankers.includes(contender) ? median(timesOf(ranks[rankers.indexOf(contender)].slice(1))) : undefined;
    const pairsASecond = (index: number): number => {
      const replies = [batches[index][0], ...(moreBatches[rankers.indexOf(contenders[index])] ?? [])];
      return (1000 * batch.length * replies.length) / totalMs(replies);
    };
    const table = (figures: (index: number) => object): object[] =>
      entries.map(({ runtime, name }, index) => ({ runtime, contender: name, ...figures(index) }));
    const together = (index: number): number | undefined => aucOf([...batch, ...reversals], batches[index]);
    if (plot) {
      const points = entries.flatMap(({ runtime, name }, index) => {
        const [ms, accuracy] = [totalMs(checks[index]) / singles.length, together(index)];
        const point = {
          name: `${name.replace('transformers.js, ', '')} (${runtime})`,
          ms,
          isOurs: name.startsWith('Knowing'),
        };
        return accuracy === undefined || name.endsWith('unsorted') ? [] : [{ ...point, accuracy }];
      });
      await replaceFile(plot, plotOf(points));
    }
    return [
      table((index) => ({
        'mean ms': totalMs(checks[index]) / singles.length,
        'median ms': median(timesOf(checks[index])),
        'p99 ms': percentile(timesOf(checks[index]), 0.99),
        'cold start ms': starts[index],
        'peak MiB': checks[index].at(-1)?.peakMiB,
      })),
      table((index) => ({
        'pairs a second': pairsASecond(index),
        'ranking ms': rankMs(contenders[index]),
        'peak MiB': batches[index][0].peakMiB,
        'AUC, ordinary': aucOf(batch, batches[index].slice(0, 1)),
        'AUC, reversals': aucOf(reversals, batches[index].slice(1)),
      })),
      table((index) =>
        Object.fromEntries(LENGTHS.map((tokens, at) => [`${tokens} tokens, ms`, median(timesOf(byLength[at][index]))])),
      ),
    ];
  } finally {
    stopAll();
  }
}
