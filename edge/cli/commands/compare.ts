import { KnowingError } from '../../core/errors.ts';
import type { LabelledPair, PairFileOptions } from '../../tables/labelled-pairs.ts';
import { isFolderName } from '../paths.ts';
import { type Comparison, compareRuns, type Run } from '../report/comparison.ts';
import { FIGURE_NAMES, FIGURES } from '../report/evaluation.ts';
import { printJson, printLines } from '../terminal/streams.ts';
import { alignColumns, countOf, figure, interval, printable } from '../terminal/text.ts';
import { judgeAll, usablePairs } from './judge.ts';
import { type GlobalFlags, openScorer, pairsPerCall, type Scorer } from './scorer.ts';

/** A runtime's first runs are several times slower than the rest. */
const WARM_UP_PAIRS = 8;

interface CompareFlags extends GlobalFlags, PairFileOptions {
  models: string[];
  json?: boolean;
  disagreements: number;
}

/** A folder stands for its own default model. */
async function openContender(name: string, flags: GlobalFlags, pairs: LabelledPair[]): Promise<Scorer> {
  const isFolder = isFolderName(name);
  if (isFolder && flags.url !== undefined) {
    throw new KnowingError('invalid_field', `A server cannot use the folder ${name}. Name its models, or drop --url.`);
  }
  const scorer = await openScorer({ ...flags, ...(isFolder ? { artifacts: name } : { model: name }) });
  await scorer.checkMany(pairs.slice(0, WARM_UP_PAIRS));
  return scorer;
}

function tableRows({ models, differences }: Comparison): string[][] {
  const figures = FIGURE_NAMES.map((name) => {
    const { value, low, high } = differences[name];
    return [FIGURES[name].title, ...models.map((model) => figure(model[name])), figure(value), interval([low, high])];
  });
  return [
    ['', ...models.map(({ name }) => name), 'Difference', '95% interval'],
    ['Version', ...models.map(({ version }) => version)],
    ['Threshold', ...models.map(({ threshold }) => figure(threshold))],
    ...figures,
    ['Milliseconds a pair', ...models.map(({ ms_per_pair }) => ms_per_pair.toFixed(1))],
  ];
}

function comparisonLines(comparison: Comparison, listed: number): string[] {
  const { pairs, models, mcnemar, winner, disagreements } = comparison;
  const [first, second] = models.map(({ name }) => name);
  const examples = disagreements
    .slice(0, listed)
    .flatMap(({ line, label, scores, text_a, text_b }) => [
      `line ${line}: label ${label}, scores ${scores.map(figure).join(' and ')}`,
      `  ${printable(text_a)}`,
      `  ${printable(text_b)}`,
    ]);
  return [
    ...alignColumns(tableRows(comparison)),
    '',
    `They disagree on ${disagreements.length} of ${countOf(pairs, 'pair')}: ` +
      `${first} is right on ${mcnemar.only_first_right} and ${second} on ${mcnemar.only_second_right} ` +
      `(McNemar's p = ${mcnemar.p_value.toPrecision(2)}).`,
    winner ? `${winner} is more accurate.` : 'These pairs are not enough to say that either is more accurate.',
    ...(examples.length > 0 ? ['', 'The widest disagreements:', ...examples] : []),
  ];
}

export async function compare(path: string, flags: CompareFlags): Promise<void> {
  const { pairs, skipped } = await usablePairs(path, flags);
  // Both load before either runs, so that a wrong second name is told at once.
  const scorers: Scorer[] = [];
  for (const name of flags.models) scorers.push(await openContender(name, flags, pairs));
  const runs: Run[] = [];
  for (const [index, scorer] of scorers.entries()) {
    const start = performance.now();
    const rows = await judgeAll(scorer, pairs, pairsPerCall(flags));
    runs.push({ name: flags.models[index], rows, milliseconds: performance.now() - start });
  }
  const comparison = compareRuns(runs[0], runs[1], skipped);
  await (flags.json ? printJson(comparison) : printLines(comparisonLines(comparison, flags.disagreements)));
}
