// Fits a model's few calibration weights, and its threshold, on validation pairs.
import { sum } from 'es-toolkit/math';
import { mapValues } from 'es-toolkit/object';
import { type Calibration, type Signals, scoreOf, signalsOf, weighed } from '../../edge/core/models/knowing/decide.ts';
import { logit, sigmoid } from '../../edge/core/models/probability.ts';
import type { Evidence, VerifierEvidence } from '../../edge/core/types.ts';
import { f1, type Scored } from '../../edge/evaluation/classification.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import type { Example } from '../data/example.ts';
import { LEAD_TERMS } from '../data/texts.ts';
import { rounded } from '../evaluate/figures.ts';
import { type Observed, scoredBy } from '../evaluate/observe.ts';
import { OWN_DATA } from '../recipes/recipe.ts';

/** Under this every pair is verified, as fitting needs. */
export const UNCALIBRATED: Calibration = {
  unverified: { slope: 1, bias: 0 },
  verifyFrom: -100,
  verified: { unlike: 0, alike: 0, same: 1, bias: 0 },
};

/** Scores are calibrated, so the best F1 lies near a half, and a finer search follows noise. */
const THRESHOLDS = [0.55, 0.5, 0.45];
/** A wrong yes costs more than a wrong no, so the highest threshold wins whose F1 is this near the best. */
const NEAR_BEST = 0.01;
/** What the first stage may count for beside the verifier's "the same". The first that ranks about as well as any wins. */
const SHARES = [1, 0.75, 0.5, 0.25, 0, 1.5, 2];
/** Likewise, what the outlines' yes may count for. */
const KNOWN = [1, 1.5, 0.5, 2, 0];
/** A difference in mean AUC that is noise. */
const NOISE = 0.002;
const STEPS = 100;
/** The pull of a line towards slope 1 and bias 0, in units of one pair's loss. It matters only when pairs are few. */
const PULL = 2.5;
/** The share of paraphrases that the first stage may reject without the verifier. */
const UNVERIFIED_PARAPHRASES = 0.01;
/** What a pair counts for, where not 1. Loosely worded pairs are few here, and most of what people ask about. */
const WEIGHTS: Record<string, number> = { [OWN_DATA]: 4, loose: 4 };
/** A set's AUC counts by its pairs, up to this many. */
const FULL_SET = 600;
/** These teach the order of scores but not their level: a shared intent is looser than the same meaning, and few pairs turn on a term. */
const ORDER_ONLY = ['intents', 'natcs', 'nlupp', 'multi-massive', 'terms', LEAD_TERMS];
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
  'multi-written',
  'multi-families',
  'multi-home-assistant',
];

const weightOf = ({ source }: Example): number => WEIGHTS[source] ?? 1;

/** The line that turns logits into calibrated ones, by Newton's step on the slope and the bias in turn. */
export function fitLogistic(logits: readonly number[], examples: readonly Example[]): Calibration['unverified'] {
  const line = { ...UNCALIBRATED.unverified };
  for (let step = 0; step < 2 * STEPS; step++) {
    const name = step % 2 === 0 ? 'bias' : 'slope';
    let [gradient, curve] = [2 * PULL * (line[name] - UNCALIBRATED.unverified[name]), 2 * PULL];
    for (const [row, example] of examples.entries()) {
      const [score, input] = [sigmoid(line.slope * logits[row] + line.bias), name === 'bias' ? 1 : logits[row]];
      gradient += weightOf(example) * (score - example.label) * input;
      // The floor keeps a step short where the scores are sure and wrong.
      curve += weightOf(example) * Math.max(0.05, score * (1 - score)) * input ** 2;
    }
    line[name] -= gradient / curve;
    line.slope = Math.max(0, line.slope);
  }
  return { slope: rounded(line.slope), bias: rounded(line.bias) };
}

/** The first of the candidates whose figure is within `slack` of the highest. */
function firstNearBest<T>(candidates: readonly T[], figureOf: (candidate: T) => number, slack: number): T {
  const figures = candidates.map(figureOf);
  return candidates[figures.findIndex((figure) => figure >= Math.max(...figures) - slack)];
}

export const bestThreshold = (scores: readonly Scored[], candidates: number[], slack = 0): number =>
  firstNearBest(candidates, (threshold) => f1(scores, threshold) || 0, slack);

const evidenceOf = ({ evidence }: Observed): Evidence => evidence as Evidence;
const firstLogit = (one: Observed): number => logit(evidenceOf(one).raw_score);
const examplesOf = (observed: readonly Observed[]): Example[] => observed.map(({ example }) => example);

/** The pairs that set the level of the scores. An owner's say what "the same" means to them, so they do it alone. */
function levelling(observed: readonly Observed[]): Observed[] {
  const own = observed.filter(({ example }) => example.source === OWN_DATA);
  return own.length > 0 ? own : observed.filter(({ example }) => !ORDER_ONLY.includes(example.source));
}

/**
 * Every pair must have been verified. The signals' shares are those that rank best within each set, and only their sum is
 * fitted: near-copies are far more alike than other pairs and no more often the same, so a fit of each weight on all the
 * pairs together learns that likeness is no use.
 */
export function fitVerified(observed: readonly Observed[]): Calibration['verified'] {
  const signals = new Map(
    observed.map((one) => [one, signalsOf(evidenceOf(one), evidenceOf(one).verifier as VerifierEvidence)]),
  );
  const sets = [...Map.groupBy(observed, ({ example }) => example.source).values()];
  const sumOf = (shares: Signals, one: Observed): number => weighed(shares, signals.get(one) as Signals);
  const weights = sets.map((set) => weightOf(set[0].example) * Math.min(set.length, FULL_SET));
  const meanAuc = (shares: Signals): number =>
    sum(sets.map((set, at) => weights[at] * (auc(scoredBy(set, (one) => sumOf(shares, one))) || 0))) / sum(weights);
  // The first stage's yes never counts for more than its no.
  const candidates = SHARES.flatMap((unlike) =>
    SHARES.filter((alike) => alike <= unlike).map((alike) => ({ unlike, alike, same: 1 })),
  );
  const stages = firstNearBest(
    candidates.map((shares) => ({ ...shares, known: KNOWN[0] })),
    meanAuc,
    NOISE,
  );
  const shares = firstNearBest(
    KNOWN.map((known) => ({ ...stages, known })),
    meanAuc,
    NOISE,
  );

  const exact = levelling(observed);
  const { slope, bias } = fitLogistic(
    exact.map((one) => sumOf(shares, one)),
    examplesOf(exact),
  );
  return { ...mapValues(shares, (share) => rounded(slope * share)), bias };
}

export function calibrate(observed: readonly Observed[]): { calibration: Calibration; threshold: number } {
  const exact = levelling(observed);
  const paraphrases = observed
    .filter(({ example }) => example.label === 1 && !ORDER_ONLY.includes(example.source))
    .map(firstLogit)
    .sort((a, b) => a - b);
  const natural = exact.filter(({ example }) => !NEAR_COPIES.includes(example.source));
  const calibration = {
    unverified: fitLogistic(natural.map(firstLogit), examplesOf(natural)),
    // The verifier has its whole share from one above this.
    verifyFrom: rounded(paraphrases[Math.floor(UNVERIFIED_PARAPHRASES * paraphrases.length)] - 1),
    verified: fitVerified(observed),
  };
  const scores = scoredBy(exact, (one) => scoreOf(calibration, evidenceOf(one)));
  return { calibration, threshold: bestThreshold(scores, THRESHOLDS, NEAR_BEST) };
}
