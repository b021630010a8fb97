// Fits a model's few calibration weights, and its threshold, on validation pairs.
import { type Calibration, type Signal, scoreOf, signalsOf } from '../../edge/core/models/knowing/decide.ts';
import { logit, sigmoid } from '../../edge/core/models/probability.ts';
import type { Evidence, VerifierEvidence } from '../../edge/core/types.ts';
import { f1, type Scored } from '../../edge/evaluation/classification.ts';
import type { Example } from '../data/example.ts';
import { rounded } from '../evaluate/figures.ts';
import { type Observed, scoredBy } from '../evaluate/observe.ts';
import { OWN_DATA } from '../recipes/recipe.ts';

/** Under this every pair is verified, as fitting needs. A fit with no prior starts from these weights. */
export const UNCALIBRATED: Calibration = {
  unverified: { slope: 1, bias: 0 },
  verifyFrom: -100,
  verified: { unlike: 0.5, alike: 0, same: 0.7, entailment: 0, bias: 0 },
};

/** Scores are calibrated, so the best F1 lies near a half, and a finer search follows noise. */
const THRESHOLDS = [0.5, 0.45, 0.55];
const SWEEPS = 200;
/** The pull of each weight towards where it started, in units of one pair's loss. It matters only when pairs are few. */
const PULL = 2.5;
/** The share of paraphrases that the first stage may reject without the verifier. */
const UNVERIFIED_PARAPHRASES = 0.01;
/** What a pair counts for, where not 1. */
const WEIGHTS: Record<string, number> = { [OWN_DATA]: 4 };
/** Sets made of what the first stage cannot see. They would only teach its calibration to doubt everything. */
const NEAR_COPIES = [
  'written',
  'families',
  'in-context',
  'paws',
  'generated',
  'negation',
  'breaking-nli',
  'condaqa-edits',
];

/**
 * Logistic regression, by Newton's step on one weight at a time. No weight but `bias` may fall below zero: among
 * near-copies likeness goes with reversals, and a fit that believed it would rank other pairs backwards.
 */
function regress<Name extends string>(
  start: Record<Name | 'bias', number>,
  signals: Record<Name, number>[],
  examples: readonly Example[],
): Record<Name | 'bias', number> {
  const names = Object.keys(start) as (Name | 'bias')[];
  const columns = names.map((name) => signals.map((row) => (name === 'bias' ? 1 : row[name as Name])));
  const weights = names.map((name) => start[name]);
  const logits = signals.map((_, row) => columns.reduce((sum, column, at) => sum + weights[at] * column[row], 0));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [at, column] of columns.entries()) {
      let [slope, curve] = [2 * PULL * (weights[at] - start[names[at]]), 2 * PULL];
      for (const [row, { label, source }] of examples.entries()) {
        const [score, weight] = [sigmoid(logits[row]), WEIGHTS[source] ?? 1];
        slope += weight * (score - label) * column[row];
        // The floor keeps a step short where the scores are sure and wrong.
        curve += weight * Math.max(0.05, score * (1 - score)) * column[row] ** 2;
      }
      const step = Math.max(-slope / curve, names[at] === 'bias' ? -Infinity : -weights[at]);
      weights[at] += step;
      for (const row of logits.keys()) logits[row] += step * column[row];
    }
  }
  return Object.fromEntries(names.map((name, at) => [name, rounded(weights[at])])) as Record<Name | 'bias', number>;
}

/** The line that turns a model's logits into calibrated ones. */
export const fitLogistic = (logits: number[], examples: readonly Example[]): Calibration['unverified'] =>
  regress<'slope'>(
    UNCALIBRATED.unverified,
    logits.map((slope) => ({ slope })),
    examples,
  );

export const bestThreshold = (scores: readonly Scored[], candidates = THRESHOLDS): number =>
  candidates.reduce((best, one) => (f1(scores, one) > f1(scores, best) ? one : best));

const evidenceOf = ({ evidence }: Observed): Evidence => evidence as Evidence;
const firstLogit = (one: Observed): number => logit(evidenceOf(one).raw_score);
const examplesOf = (observed: readonly Observed[]): Example[] => observed.map(({ example }) => example);

/** Every pair must have been verified. The fit starts from `prior`. */
export function fitVerified(observed: readonly Observed[], prior = UNCALIBRATED.verified): Calibration['verified'] {
  const signals = observed.map(evidenceOf).map((one) => signalsOf(one.raw_score, one.verifier as VerifierEvidence));
  return regress<Signal>(prior, signals, examplesOf(observed));
}

export function calibrate(
  observed: readonly Observed[],
  prior?: Calibration['verified'],
): { calibration: Calibration; threshold: number } {
  const paraphrases = observed.filter(({ example }) => example.label === 1).map(firstLogit);
  const natural = observed.filter(({ example }) => !NEAR_COPIES.includes(example.source));
  const calibration = {
    unverified: fitLogistic(natural.map(firstLogit), examplesOf(natural)),
    // The verifier has its whole share from one above this.
    verifyFrom: rounded(paraphrases.sort((a, b) => a - b)[Math.floor(UNVERIFIED_PARAPHRASES * paraphrases.length)] - 1),
    verified: fitVerified(observed, prior),
  };
  return { calibration, threshold: bestThreshold(scoredBy(observed, (one) => scoreOf(calibration, evidenceOf(one)))) };
}
