// Knowing beside what people use instead: embedding cosine.
import * as ort from 'onnxruntime-node';
import type { Host } from '../../edge/core/host.ts';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { cleanText } from '../../edge/core/text/clean.ts';
import { single } from '../../edge/core/text/tokenizer.ts';
import { pairedBootstrap } from '../../edge/evaluation/bootstrap.ts';
import { calibrationError } from '../../edge/evaluation/calibration.ts';
import { accuracy, balancedAccuracy, type Scored } from '../../edge/evaluation/classification.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import { DRESSINGS, dress } from '../data/dressings.ts';
import type { Example } from '../data/example.ts';
import { mapWithProgress } from '../progress.ts';
import { loadMix } from '../recipes/mix.ts';
import type { Mix } from '../recipes/recipe.ts';
import { markdownTable, withInterval } from './figures.ts';
import { observe, servedScores } from './observe.ts';
import { openStockEncoder, pooledCosine } from './stock-encoder.ts';

const SYSTEMS = ['cosine', 'Knowing, unverified', 'Knowing'] as const;
type System = (typeof SYSTEMS)[number];
type Scores = Record<System, Scored[]> & { threshold: number };

/** The sets over which calibration error is taken. */
export const RESEARCH_SETS = ['parade', 'mrpc', 'qqp', 'mqp'];

function balancedThreshold(rows: readonly Scored[]): number {
  const figures = rows.map(({ score }) => balancedAccuracy(rows, score));
  return rows[figures.indexOf(Math.max(...figures))].score;
}

/** As many of each class, since a probability cannot know how common paraphrases are in a set. */
function withEvenClasses(rows: readonly Scored[]): Scored[] {
  const classes = [0, 1].map((wanted) => shuffled(rows, seededRandom(1)).filter(({ label }) => label === wanted));
  return classes.flatMap((some) => some.slice(0, Math.min(classes[0].length, classes[1].length)));
}

/** Three tables: AUC and calibration on the test sets, and the behavioural suite by kind and under each dressing. */
export async function peerTables(host: Host, model: string | undefined, test: Mix, runs: string): Promise<string> {
  const stock = await openStockEncoder(ort, 'model.onnx', { intraOpNumThreads: 1 });
  const statesOf = (text: string): Promise<Float32Array> =>
    stock.states(single(stock.tokenizer, stock.tokenizer.encode(cleanText(text)).slice(0, 254)));

  const cosinesOf = (name: string, examples: Example[]): Promise<Scored[]> =>
    mapWithProgress(`Cosine on ${name}`, examples, async (some) => {
      const rows = [];
      for (const { text_a, text_b, label, group } of some) {
        rows.push({ score: Math.max(0, pooledCosine(await statesOf(text_a), await statesOf(text_b))), label, group });
      }
      return rows;
    });

  const sets = await loadMix(test, 'test');
  const scores = new Map<string, Scores>();
  for (const [name, examples] of sets) {
    const observed = await observe(`Knowing on ${name}`, host, examples, { runs, model });
    scores.set(name, {
      cosine: await cosinesOf(name, examples),
      'Knowing, unverified': servedScores(observed, false),
      Knowing: servedScores(observed),
      threshold: observed[0].threshold,
    });
  }
  const [suite, suitePairs] = [scores.get('suite') as Scores, sets.get('suite') as Example[]];
  // Cosine gets the threshold that suits it best on validation pairs like the suite's.
  const [written] = (await loadMix({ written: 800 }, 'validation')).values();
  const cosineThreshold = balancedThreshold(await cosinesOf('written', written));
  const thresholdOf = (system: System): number => (system === 'cosine' ? cosineThreshold : suite.threshold);

  const across = (figure: (system: System) => number): string[] => SYSTEMS.map((system) => figure(system).toFixed(3));
  const even = (names: string[], system: System): Scored[] =>
    names.flatMap((name) => withEvenClasses(scores.get(name)?.[system] ?? []));
  const overview = [
    ...[...scores].map(([name, set]) => [
      `AUC, ${name}`,
      set.Knowing.length,
      ...across((system) => auc(set[system])),
      withInterval(pairedBootstrap({ rows: set.Knowing, metric: auc }, { rows: set.cosine, metric: auc })),
    ]),
    ...[...RESEARCH_SETS.map((name) => [name]), RESEARCH_SETS].map((names) => [
      `calibration error, ${names.join(' + ')}`,
      even(names, 'Knowing').length,
      ...across((system) => calibrationError(even(names, system))),
      '',
    ]),
    [
      'balanced accuracy, suite',
      suite.Knowing.length,
      ...across((system) => balancedAccuracy(suite[system], thresholdOf(system))),
      '',
    ],
  ];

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

  const byDressing = [];
  for (const kind of DRESSINGS) {
    const random = seededRandom(1);
    const dressed = suitePairs.map((pair) => ({ ...pair, ...dress(pair, kind, random) }));
    const observed = await observe(`The suite with ${kind}`, host, dressed, { runs, model });
    byDressing.push([kind, balancedAccuracy(servedScores(observed), suite.threshold).toFixed(3)]);
  }
  return [
    markdownTable(['figure', 'pairs', ...SYSTEMS, 'Knowing less cosine'], overview),
    markdownTable(['kind', 'meaning', ...SYSTEMS], [...byKind, ['(threshold)', '', ...across(thresholdOf)]]),
    markdownTable(['dressing', 'balanced accuracy, suite'], byDressing),
  ].join('\n\n');
}
