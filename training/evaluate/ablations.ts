// Does knowledge help? The paper's ablations, on the default's encoder.
import { join } from 'node:path';
import { type Metric, pairedBootstrap } from '../../edge/evaluation/bootstrap.ts';
import { accuracy, f1, type Scored } from '../../edge/evaluation/classification.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import type { Example, Split } from '../data/example.ts';
import { fingerprintOf } from '../fit/checkpoint.ts';
import type { Workspace } from '../fit/knowing.ts';
import type { KnowingModel } from '../fit/knowing-task.ts';
import { headScores, headsTask, type ReadItem, readItems, withSidedHead } from '../fit/knowledge-head.ts';
import { fitTask } from '../fit/loop.ts';
import type { Mixing } from '../models/knowing.ts';
import { markdownTable, withInterval } from './figures.ts';

const VARIANTS: Record<Mixing, string> = {
  text: 'no knowledge',
  knowledge: 'knowledge only',
  average: 'plain average',
  gate: 'gate',
};

const METRICS: Record<string, Metric> = {
  accuracy: (rows) => accuracy(rows, 0.5),
  F1: (rows) => f1(rows, 0.5),
  AUC: auc,
};

const SEEDS = [1, 2, 3];
const SCHEDULE = { epochs: 8, batchSize: 128, backboneRate: 0, headRate: 4e-3, warmUp: 0.03, weightDecay: 0.01 };

/**
 * Trains both heads of every variant with every seed on an aligned model's frozen encoder, and tabulates the test pairs
 * against the variant with no knowledge. No names are joined beforehand, so the outlines' gain is the head's.
 */
export async function ablationTable(
  start: KnowingModel,
  name: string,
  pairs: Record<Split, Example[]>,
  { retriever, runs }: Workspace,
): Promise<string> {
  const read = (split: Split): Promise<ReadItem[]> => readItems(withSidedHead(start, 1), pairs[split], retriever);
  const [train, validation, test] = [await read('train'), await read('validation'), await read('test')];
  const results = new Map<Mixing, Scored[][]>();
  for (const mixing of Object.keys(VARIANTS) as Mixing[]) {
    const seeds = [];
    for (const seed of SEEDS) {
      const model = withSidedHead({ ...start, config: { ...start.config, mixing } }, seed);
      const task = headsTask(`${name}, ${VARIANTS[mixing]}, seed ${seed}`, model, train, validation);
      const checkpoint = join(
        runs,
        'ablations',
        `${fingerprintOf(task.identity, task.initial).slice(0, 8)}.safetensors`,
      );
      const { weights } = await fitTask({ ...task, frozen: [] }, { ...SCHEDULE, seed, checkpoint });
      const scores = headScores(model.config, weights, test);
      seeds.push(pairs.test.map(({ label, group }, index) => ({ score: scores[index], label, group })));
    }
    results.set(mixing, seeds);
  }

  // The seeds' rows are pooled, and an entity or article is drawn with its rows from every seed.
  const baseline = (results.get('text') as Scored[][]).flat();
  const rows = [...results].map(([mixing, seeds]) => [
    VARIANTS[mixing],
    seeds.map((one) => METRICS.accuracy(one).toFixed(3)).join(', '),
    ...Object.values(METRICS).flatMap((metric) => [
      metric(seeds.flat()).toFixed(3),
      mixing === 'text'
        ? ''
        : withInterval(pairedBootstrap({ rows: seeds.flat(), metric }, { rows: baseline, metric })),
    ]),
  ]);
  return markdownTable([name, 'accuracy by seed', ...Object.keys(METRICS).flatMap((name) => [name, 'gain'])], rows);
}
