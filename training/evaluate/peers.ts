// Knowing beside what people use instead: embedding cosine, and an entailment model alone.
import * as ort from 'onnxruntime-node';
import type { Host } from '../../edge/core/host.ts';
import type { Verifier } from '../../edge/core/models/knowing/verifier.ts';
import { readBothWays, verifierEvidence } from '../../edge/core/models/v1/both-ways.ts';
import { single } from '../../edge/core/text/tokenizer.ts';
import { pairedBootstrap } from '../../edge/evaluation/bootstrap.ts';
import { calibrationError } from '../../edge/evaluation/calibration.ts';
import { accuracy, balancedAccuracy, type Scored } from '../../edge/evaluation/classification.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import type { Example } from '../data/example.ts';
import { mapWithProgress } from '../progress.ts';
import { loadMix } from '../recipes/mix.ts';
import type { Mix } from '../recipes/recipe.ts';
import { markdownTable, withInterval } from './figures.ts';
import { observeExamples, openStages, servedScores } from './observe.ts';
import { openStockEncoder, pooledCosine } from './stock-encoder.ts';

const SYSTEMS = ['cosine', 'entailment alone', 'Knowing, unverified', 'Knowing'] as const;
type Scores = Record<(typeof SYSTEMS)[number], Scored[]>;

/** The sets over which calibration error is taken. */
export const BENCHMARKS = ['parade', 'mrpc', 'qqp', 'mqp', 'paws'];

function balancedThreshold(rows: readonly Scored[]): number {
  const figures = rows.map(({ score }) => balancedAccuracy(rows, score));
  return rows[figures.indexOf(Math.max(...figures))].score;
}

/** Two tables: AUC and calibration on the test sets, and the behavioural suite by kind. */
export async function peerTables(host: Host, model: string | undefined, test: Mix, runs: string): Promise<string> {
  const stages = await openStages(host, runs, { model });
  const stock = await openStockEncoder(ort, 'model.onnx', { intraOpNumThreads: 1 });
  const statesOf = (text: string): Promise<Float32Array> =>
    stock.states(single(stock.tokenizer, stock.tokenizer.encode(text).slice(0, 254)));

  async function scoreAll(name: string, examples: Example[]): Promise<Scores> {
    const observed = await observeExamples(`Knowing on ${name}`, stages, examples);
    const peers = await mapWithProgress(`Peers on ${name}`, observed, async (some) => {
      const judgements = await readBothWays(
        stages.verifier as Verifier,
        some.map(({ reading }) => reading),
      );
      const scores = [];
      for (const [index, { reading }] of some.entries()) {
        const { a_implies_b, b_implies_a } = verifierEvidence(judgements[index]);
        const cosine = pooledCosine(await statesOf(reading.text_a), await statesOf(reading.text_b));
        scores.push({ cosine: Math.max(0, cosine), entailment: Math.sqrt(a_implies_b * b_implies_a) });
      }
      return scores;
    });
    const rows = (key: 'cosine' | 'entailment'): Scored[] =>
      examples.map(({ label, group }, index) => ({ score: peers[index][key], label, group }));
    return {
      cosine: rows('cosine'),
      'entailment alone': rows('entailment'),
      'Knowing, unverified': servedScores(observed, stages.calibration, false),
      Knowing: servedScores(observed, stages.calibration, true),
    };
  }

  const sets = await loadMix(test, 'test');
  const scores = new Map<string, Scores>();
  for (const [name, examples] of sets) scores.set(name, await scoreAll(name, examples));
  // The peers get the threshold that suits them best on validation pairs like the suite's.
  const validation = await scoreAll('written', [...(await loadMix({ written: 800 }, 'validation')).values()].flat());
  const thresholdOf = (system: keyof Scores): number =>
    system.startsWith('Knowing') ? stages.manifest.threshold : balancedThreshold(validation[system]);

  const across = (figure: (system: keyof Scores) => number): string[] =>
    SYSTEMS.map((system) => figure(system).toFixed(3));
  const suite = scores.get('suite') as Scores;
  const together = (system: keyof Scores): Scored[] => BENCHMARKS.flatMap((name) => scores.get(name)?.[system] ?? []);
  const overview = [
    ...[...scores].map(([name, set]) => [
      `AUC, ${name}`,
      set.Knowing.length,
      ...across((system) => auc(set[system])),
      withInterval(pairedBootstrap({ rows: set.Knowing, metric: auc }, { rows: set.cosine, metric: auc })),
    ]),
    [
      `calibration error, ${BENCHMARKS.join(' + ')}`,
      together('Knowing').length,
      ...across((system) => calibrationError(together(system))),
      '',
    ],
    [
      'balanced accuracy, suite',
      suite.Knowing.length,
      ...across((system) => balancedAccuracy(suite[system], thresholdOf(system))),
      '',
    ],
  ];

  const suitePairs = sets.get('suite') as Example[];
  const byKind = [...Map.groupBy(suitePairs.keys(), (index) => suitePairs[index].kind)].map(([kind, indices]) => [
    `${kind}`,
    suitePairs[indices[0]].label ? 'same' : 'different',
    ...across((system) =>
      accuracy(
        indices.map((index) => suite[system][index]),
        thresholdOf(system),
      ),
    ),
  ]);
  return [
    markdownTable(['figure', 'pairs', ...SYSTEMS, 'Knowing less cosine'], overview),
    markdownTable(['kind', 'meaning', ...SYSTEMS], [...byKind, ['(threshold)', '', ...across(thresholdOf)]]),
  ].join('\n\n');
}
