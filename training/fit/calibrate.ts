// Fits the combiner, the unverified calibration and the threshold on validation pairs.

import { logit } from '../../edge/core/models/probability.ts';
import {
  type Calibration,
  reachOf,
  signalsOf,
  type Unit,
  type Verification,
} from '../../edge/core/models/v1/combiner.ts';
import { directionsFor, type ReadingLimits } from '../../edge/core/models/v1/reading-limits.ts';
import { seededRandom } from '../../edge/core/random.ts';
import { f1 } from '../../edge/evaluation/classification.ts';
import type { Example } from '../data/example.ts';
import { rounded } from '../evaluate/figures.ts';
import { type Observed, servedScores } from '../evaluate/observe.ts';
import { OWN_DATA } from '../recipes/recipe.ts';
import { type Tensor, tf } from '../tf.ts';
import { adamW } from './adamw.ts';
import { rateFactor } from './schedule.ts';

/** Under this, every pair is verified, as fitting needs. */
export const UNCALIBRATED: Calibration = {
  unverified: { slope: 1, bias: 0 },
  verifyFrom: -100,
  base: { weights: {}, bias: 0 },
  direct: { weights: {}, bias: 0 },
  hidden: [],
};

/** What counts however loosely a pair is worded: the first stage, and a clear contradiction. */
const BASE_SIGNALS = ['first_stage', 'cosine', 'veto_low', 'veto_high', 'unread'];
/** The best F1 chooses among these. Scores are calibrated, so it lies near a half, and a finer search follows noise. */
const THRESHOLDS = [0.5, 0.45, 0.55];
const HIDDEN_UNITS = 12;
const STEPS = 600;
const RATE = 0.05;
/** The pull of each weight towards where it started, in units of one pair's loss. Chosen by cross-validation. */
const PULL = 2.5;
/** Fewer pairs than this cannot show every kind of reversal, so a refit on them is held to its prior. */
const ENOUGH_TO_REFIT = 50;
const FIRM_PULL = 2500;
/** The share of paraphrases that the first stage may reject without the verifier. */
const UNVERIFIED_PARAPHRASES = 0.01;

/** What a pair counts for, where not 1. Pairs made by rule are less like what people write. */
const WEIGHTS: Record<string, number> = {
  [OWN_DATA]: 4,
  written: 1.5,
  generated: 0.4,
  negation: 0.4,
  'breaking-nli': 0.4,
  sick: 0.4,
};
/**
 * Added to the logit of these sets while fitting. Sharing an intent is looser than meaning the same, so such pairs
 * should teach the order of weak matches without raising their scores.
 */
const LENIENCE: Record<string, number> = { intents: 2 };
/** Sets made of what the first stage cannot see. They would only teach its calibration to doubt everything. */
const NEAR_COPIES = ['written', 'in-context', 'paws', 'generated', 'negation', 'breaking-nli'];

/** Minimises the weighted log loss of `logits` with a pull towards `start`, on all the pairs at once. */
function regress(
  start: Tensor[],
  examples: Example[],
  logits: (parameters: Tensor[]) => Tensor,
  strength = PULL,
): Tensor[] {
  const weights = tf.tensor(examples.map(({ source }) => WEIGHTS[source] ?? 1));
  const labels = tf.tensor(examples.map(({ label }) => label));
  const lenience = tf.tensor(examples.map(({ source }) => LENIENCE[source] ?? 0));
  const parameters = start.map((value) => tf.variable(value));
  const optimizer = adamW(new Map(parameters.map((variable) => [variable.name, variable])), 0);
  const loss = (): tf.Scalar => {
    const z = logits(parameters).flatten().add(lenience);
    const pull = tf.addN(parameters.map((value, index) => value.sub(start[index]).square().sum()));
    return z.softplus().sub(z.mul(labels)).mul(weights).sum().add(pull.mul(strength)).div(weights.sum());
  };
  for (let step = 1; step <= STEPS; step++) {
    tf.tidy(() => {
      const { grads } = tf.variableGrads(loss, parameters);
      optimizer.update(new Map(Object.entries(grads)), step, () => RATE * rateFactor(step, STEPS, 0));
    });
  }
  const fitted = parameters.map((variable) => variable.add(0));
  tf.dispose([...parameters, ...optimizer.moments.values()]);
  return fitted;
}

/** The line that turns a model's logits into calibrated ones. */
export function fitLogistic(logits: number[], examples: Example[]): Calibration['unverified'] {
  const first = tf.tensor(logits);
  const fitted = regress([tf.scalar(1), tf.scalar(0)], examples, ([a, b]) => first.mul(a).add(b));
  return { slope: rounded(fitted[0].dataSync()[0]), bias: rounded(fitted[1].dataSync()[0]) };
}

function fitUnverified(observed: Observed[]): Calibration['unverified'] {
  return fitLogistic(
    observed.map(({ prediction }) => logit(prediction.raw_score)),
    observed.map(({ example }) => example),
  );
}

function fitVerified(observed: Observed[], prior?: Calibration): Pick<Calibration, 'base' | 'direct' | 'hidden'> {
  const verifications = observed.map(({ verification }) => verification as Verification);
  const signals = observed.map(({ prediction }, index) => signalsOf(prediction, verifications[index]));
  const all = Object.keys(signals[0]);
  // A unit is a row of weights with its bias last, so each row of inputs ends in 1.
  const inputsOf = (names: string[]): Tensor => tf.tensor(signals.map((one) => [...names.map((name) => one[name]), 1]));
  const rowOf = (names: string[], { weights, bias }: Unit): number[] => [
    ...names.map((name) => weights[name] ?? 0),
    bias,
  ];
  const unitOf = (names: string[], row: number[]): Unit => ({
    weights: Object.fromEntries(names.map((name, index) => [name, rounded(row[index])])),
    bias: rounded(row[names.length]),
  });

  const from = prior ?? untrainedCombiner(all);
  const start = [
    [rowOf(BASE_SIGNALS, from.base)],
    [rowOf(all, from.direct)],
    from.hidden.map((unit) => rowOf(all, unit)),
    [from.hidden.map(({ gain }) => gain)],
  ];
  const [baseInputs, inputs] = [inputsOf(BASE_SIGNALS), inputsOf(all)];
  const reach = tf.tensor(verifications.map(({ wording }) => [reachOf(wording)]));
  const sums = (x: Tensor, units: Tensor): Tensor => tf.matMul(x, units, false, true);
  const [[base], [direct], hidden, [gains]] = regress(
    start.map((values) => tf.tensor(values)),
    observed.map(({ example }) => example),
    ([base, direct, hidden, gains]) =>
      sums(baseInputs, base).add(reach.mul(sums(inputs, direct).add(sums(sums(inputs, hidden).tanh(), gains)))),
    prior && observed.length < ENOUGH_TO_REFIT ? FIRM_PULL : PULL,
  ).map((tensor) => tensor.arraySync() as number[][]);

  return {
    base: unitOf(BASE_SIGNALS, base),
    direct: unitOf(all, direct),
    hidden: hidden.map((row, index) => ({ ...unitOf(all, row), gain: rounded(gains[index]) })),
  };
}

/** Hidden units start apart, so that they learn apart. */
function untrainedCombiner(names: string[]): Calibration {
  const random = seededRandom(1);
  const small = (): number => 0.2 * (random() - 0.5);
  const hidden = Array.from({ length: HIDDEN_UNITS }, () => ({
    weights: Object.fromEntries(names.map((name) => [name, small()])),
    bias: 0,
    gain: small(),
  }));
  return { ...UNCALIBRATED, hidden };
}

function withEffort(one: Observed, effort?: ReadingLimits): Observed {
  const verification = one.verification as Verification;
  const directions = directionsFor(one.reading, verification.wording, effort);
  return { ...one, verification: { ...verification, directions } };
}

/** Every pair must have been read both ways. With a `prior`, the fit starts from that calibration and stays near it. */
export function calibrate(
  inFull: Observed[],
  prior?: Calibration,
  effort = prior?.effort,
): { calibration: Calibration; threshold: number } {
  const observed = inFull.map((one) => withEffort(one, effort));
  const exact = observed.filter(({ example }) => !LENIENCE[example.source]);
  const paraphrases = exact
    .filter(({ example }) => example.label === 1)
    .map(({ prediction }) => logit(prediction.raw_score));
  const verifyFrom = rounded(
    paraphrases.sort((a, b) => a - b)[Math.floor(UNVERIFIED_PARAPHRASES * paraphrases.length)],
  );
  const natural = exact.filter(({ example }) => !NEAR_COPIES.includes(example.source));

  tf.engine().startScope();
  try {
    const unverified = natural.length > 0 ? fitUnverified(natural) : UNCALIBRATED.unverified;
    const calibration = { unverified, verifyFrom, effort, ...fitVerified(observed, prior) };
    const scores = servedScores(exact, calibration, true);
    const figures = THRESHOLDS.map((threshold) => f1(scores, threshold) || 0);
    return { calibration, threshold: THRESHOLDS[figures.indexOf(Math.max(...figures))] };
  } finally {
    tf.engine().endScope();
  }
}
