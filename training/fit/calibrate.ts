// Fits the combiner, the unverified calibration and the threshold on validation pairs.
import { balancedAccuracy, type Scored } from '../../edge/core/metrics/classification.ts';
import { seededRandom } from '../../edge/core/random.ts';
import { type Calibration, logit, signalsOf, type Unit } from '../../edge/core/scorers/combiner.ts';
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
  direct: { weights: {}, bias: 0 },
  hidden: [],
};

const HIDDEN_UNITS = 12;
const STEPS = 600;
const RATE = 0.05;
/** The pull of each weight towards where it started, in units of one pair's loss. Chosen by cross-validation. */
const PULL = 2.5;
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
const NEAR_COPIES = ['written', 'in-context', 'generated', 'negation', 'breaking-nli'];

/** Minimises the weighted log loss of `logits` with a pull towards `start`, on all the pairs at once. */
function regress(start: Tensor[], examples: Example[], logits: (parameters: Tensor[]) => Tensor): Tensor[] {
  const weights = tf.tensor(examples.map(({ source }) => WEIGHTS[source] ?? 1));
  const labels = tf.tensor(examples.map(({ label }) => label));
  const lenience = tf.tensor(examples.map(({ source }) => LENIENCE[source] ?? 0));
  const parameters = start.map((value) => tf.variable(value));
  const optimizer = adamW(new Map(parameters.map((variable) => [variable.name, variable])), 0);
  const loss = (): tf.Scalar => {
    const z = logits(parameters).flatten().add(lenience);
    const pull = tf.addN(parameters.map((value, index) => value.sub(start[index]).square().sum()));
    return z.softplus().sub(z.mul(labels)).mul(weights).sum().add(pull.mul(PULL)).div(weights.sum());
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

function fitUnverified(observed: Observed[], { slope, bias }: Calibration['unverified']): Calibration['unverified'] {
  const first = tf.tensor(observed.map(({ prediction }) => logit(prediction.raw_score)));
  const fitted = regress(
    [tf.scalar(slope), tf.scalar(bias)],
    observed.map(({ example }) => example),
    ([a, b]) => first.mul(a).add(b),
  );
  return { slope: rounded(fitted[0].dataSync()[0]), bias: rounded(fitted[1].dataSync()[0]) };
}

function fitNetwork(observed: Observed[], prior?: Calibration): Pick<Calibration, 'direct' | 'hidden'> {
  const rows = observed.map(({ prediction, verification }) =>
    signalsOf(prediction, verification as NonNullable<typeof verification>),
  );
  const names = Object.keys(rows[0]);
  const inputs = tf.tensor(rows.map((row) => [...Object.values(row), 1]));

  // One row a unit, the direct one first, with its bias last. New hidden units start apart, so that they learn apart.
  const random = seededRandom(1);
  const fresh = (): number => 0.2 * (random() - 0.5);
  const rowOf = ({ weights, bias }: Unit): number[] => [...names.map((name) => weights[name] ?? 0), bias];
  const start = prior
    ? [[prior.direct, ...prior.hidden].map(rowOf), prior.hidden.map(({ gain }) => [gain])]
    : [
        Array.from({ length: 1 + HIDDEN_UNITS }, () => Array.from({ length: names.length + 1 }, fresh)),
        Array.from({ length: HIDDEN_UNITS }, () => [fresh()]),
      ];
  const [[direct, ...hidden], gains] = regress(
    start.map((values) => tf.tensor(values)),
    observed.map(({ example }) => example),
    ([units, outer]) => {
      const [linear, inner] = tf.split(tf.matMul(inputs, units, false, true), [1, outer.size], 1);
      return linear.add(inner.tanh().matMul(outer));
    },
  ).map((tensor) => tensor.arraySync() as number[][]);

  const unitOf = (row: number[]): Unit => ({
    weights: Object.fromEntries(names.map((name, index) => [name, rounded(row[index])])),
    bias: rounded(row[names.length]),
  });
  return {
    direct: unitOf(direct),
    hidden: hidden.map((row, index) => ({ ...unitOf(row), gain: rounded(gains[index][0]) })),
  };
}

/** The candidate with the best balanced accuracy. */
export function balancedThreshold(rows: readonly Scored[], candidates = rows.map(({ score }) => score)): number {
  const figures = candidates.map((threshold) => balancedAccuracy(rows, threshold));
  return candidates[Math.max(0, figures.indexOf(Math.max(...figures)))];
}

/** Every pair must have been verified. With a `prior`, the fit starts from that calibration and stays near it. */
export function calibrate(observed: Observed[], prior?: Calibration): { calibration: Calibration; threshold: number } {
  const paraphrases = observed
    .filter(({ example }) => example.label === 1 && !LENIENCE[example.source])
    .map(({ prediction }) => logit(prediction.raw_score));
  const verifyFrom = rounded(
    paraphrases.sort((a, b) => a - b)[Math.floor(UNVERIFIED_PARAPHRASES * paraphrases.length)],
  );
  const natural = observed.filter(({ example }) => !NEAR_COPIES.includes(example.source));

  tf.engine().startScope();
  try {
    const unverified = fitUnverified(natural, UNCALIBRATED.unverified);
    const calibration = { unverified, verifyFrom, ...fitNetwork(observed, prior) };
    // Scores are calibrated, so the best threshold lies near a half, and a finer search would follow noise.
    return {
      calibration,
      threshold: balancedThreshold(servedScores(observed, calibration, true), [0.5, 0.45, 0.55, 0.4, 0.6]),
    };
  } finally {
    tf.engine().endScope();
  }
}
