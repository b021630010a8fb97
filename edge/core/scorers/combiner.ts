import type { VerifierEvidence } from '../types.ts';
import type { Inference, Judgement } from './verifier.ts';

/** A model's calibration.json. */
export interface Calibration {
  /** Maps the first stage's logit when the verifier does not run. */
  unverified: { slope: number; bias: number };
  /** The first stage plainly rejects a pair whose logit is under this. */
  verifyFrom: number;
}

export const sigmoid = (value: number): number => 1 / (1 + Math.exp(-value));

export function logit(probability: number): number {
  const bounded = Math.min(Math.max(probability, 1e-6), 1 - 1e-6);
  return Math.log(bounded / (1 - bounded));
}

export function softmax(logits: Inference): Inference {
  const powers = logits.map((value) => Math.exp(value - Math.max(...logits)));
  return powers.map((power) => power / (powers[0] + powers[1] + powers[2])) as Inference;
}

export function verifierEvidence(judgement: Judgement): VerifierEvidence {
  const [forward, backward] = [softmax(judgement.forward), softmax(judgement.backward)];
  return { a_implies_b: forward[1], b_implies_a: backward[1], contradiction: Math.max(forward[0], backward[0]) };
}

export function combine(calibration: Calibration, { reading: _, prediction, judgement }: any): number {
  const first = calibration.unverified.slope * logit(prediction.raw_score) + calibration.unverified.bias;
  if (!judgement) return sigmoid(first);
  const e = verifierEvidence(judgement);
  return sigmoid(Math.min(first, 1.5) + 1 + 0.4 * logit(Math.sqrt(e.a_implies_b * e.b_implies_a)));
}
