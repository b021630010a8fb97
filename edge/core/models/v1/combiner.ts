// From what the models say of a pair to its calibrated score, by a network of 12 hidden units.

import type { Prediction } from '../knowing/first-stage.ts';
import { logit, sigmoid, softmax } from '../probability.ts';
import type { Direction, Entailment } from './both-ways.ts';
import type { ReadingLimits } from './reading-limits.ts';
import type { Wording } from './wording.ts';

/** A weight for each signal, by name. */
export interface Unit {
  weights: Record<string, number>;
  bias: number;
}

/** A model's calibration.json. */
export interface Calibration {
  /** Maps the first stage's logit when the verifier does not run. */
  unverified: { slope: number; bias: number };
  /** The first stage plainly rejects a pair whose logit is under this. */
  verifyFrom: number;
  /** From format 2, which stores them under this name. */
  effort?: ReadingLimits;
  /** The verified logit is `base + reach · (direct + Σ gain · tanh(hidden))`. */
  base: Unit;
  direct: Unit;
  hidden: (Unit & { gain: number })[];
}

/** What is known of a near-match beyond the first stage's prediction. */
export interface Verification {
  wording: Wording;
  /** The readings that count. With none, there need be no entailment. */
  directions: readonly Direction[];
  entailment?: Entailment;
}

/** 1 when no content word is changed, and a half when `half` are. */
const nearness = ({ changed }: Wording, half: number): number => 1 / (1 + (changed / half) ** 2);

/**
 * How much the network may correct `base`. It rules on near-copies, where the first stage is blind. On loosely worded
 * pairs it would learn the habits of the sets that it is fitted on, and rank other domains worse than cosine does.
 */
export const reachOf = (wording: Wording): number => nearness(wording, 8);

/** The combiner's inputs, each of about unit size. Stored calibrations depend on these names and meanings. */
export function signalsOf(
  { raw_score, cosine }: Prediction,
  { wording, directions, entailment: logits }: Verification,
): Record<string, number> {
  const read = directions.map((direction) => softmax((logits as Entailment)[direction]));
  const [contradiction, entailment] = [0, 1].map((label) =>
    read.length > 0 ? read.map((one) => logit(one[label]) / 4) : [0],
  );
  const closeness = nearness(wording, 5);
  return {
    first_stage: logit(raw_score) / 3,
    cosine: cosine === undefined ? 0 : 5 * (cosine - 0.75),
    entailment_low: Math.min(...entailment),
    entailment_high: Math.max(...entailment),
    contradiction_low: Math.min(...contradiction),
    contradiction_high: Math.max(...contradiction),
    veto_low: Math.max(0, Math.min(...contradiction)),
    veto_high: Math.max(0, ...contradiction),
    read_once: Number(read.length === 1),
    unread: Number(read.length === 0),
    ...Object.fromEntries(Object.entries(wording.measures).map(([name, value]) => [name, 2 * value - 1])),
    ...Object.fromEntries(Object.entries(wording.edits).map(([name, isSo]) => [name, isSo ? closeness : 0])),
  };
}

export function combine(calibration: Calibration, prediction: Prediction, verification?: Verification): number {
  const { unverified, verifyFrom, base, direct, hidden } = calibration;
  const first = logit(prediction.raw_score);
  const alone = sigmoid(unverified.slope * first + unverified.bias);
  if (!verification) return alone;

  const signals = signalsOf(prediction, verification);
  const sum = ({ weights, bias }: Unit): number =>
    Object.entries(weights).reduce((total, [name, weight]) => total + weight * signals[name], bias);
  const correction = hidden.reduce((total, unit) => total + unit.gain * Math.tanh(sum(unit)), sum(direct));
  const verified = sigmoid(sum(base) + reachOf(verification.wording) * correction);
  // The verifier's say fades in, so two hosts that land on either side of `verifyFrom` still agree.
  const share = Math.min(1, Math.max(0, first - verifyFrom));
  return alone + share * (verified - alone);
}
