// From the first stage's prediction to a calibrated score, by way of one reading by the verifier.
import type { Evidence, Pair, VerifierEvidence } from '../../types.ts';
import { logit, sigmoid, softmax } from '../probability.ts';
import type { Decide } from './stages.ts';

/**
 * The first stage's logit where it is below zero and where it is above, the verifier's logit of "the same", and what the
 * outlines added to the first stage's.
 */
export type Signals = Record<'unlike' | 'alike' | 'same', number> & { known?: number };

type FirstScores = Pick<Evidence, 'text_score' | 'raw_score'>;

/** A model's calibration.json. */
export interface Calibration {
  /** Maps the first stage's logit when the verifier does not run. */
  unverified: { slope: number; bias: number };
  /** The first stage plainly rejects a pair whose logit is under this. */
  verifyFrom: number;
  /** The verified logit is this weighted sum of the signals. */
  verified: Signals & { bias: number };
}

/** In lower case, and with the longer text first, as the verifier was trained. `turned` says that this is `text_b`. */
export function asVerifierReads({ text_a, text_b }: Pair): Pair & { turned: boolean } {
  const [a, b] = [text_a.toLowerCase(), text_b.toLowerCase()];
  const turned = a.length === b.length ? b < a : a.length < b.length;
  return turned ? { text_a: b, text_b: a, turned } : { text_a: a, text_b: b, turned };
}

/** The logits are contradiction, entailment and neutral for each direction, and then "the same". */
function evidenceOf(logits: number[], turned: boolean): VerifierEvidence {
  const directions = [softmax(logits.slice(0, 3)), softmax(logits.slice(3, 6))];
  const [forward, backward] = turned ? directions.toReversed() : directions;
  const contradiction = Math.max(forward[0], backward[0]);
  return { a_implies_b: forward[1], b_implies_a: backward[1], contradiction, same: sigmoid(logits[6]) };
}

/**
 * The first stage's yes counts only as far as the verifier agrees, since a reversal is a near-copy and gets its highest
 * scores. What the outlines added counts regardless, since the verifier has not read them.
 */
export function signalsOf({ text_score, raw_score }: FirstScores, verifier: VerifierEvidence): Signals {
  const [first, same] = [logit(raw_score), verifier.same as number];
  const known = Math.max(0, first - logit(text_score));
  return { unlike: Math.min(first, 0), alike: same * Math.max(first, 0), same: logit(same), known };
}

export const weighed = (weights: Signals, { unlike, alike, same, known = 0 }: Signals): number =>
  weights.unlike * unlike + weights.alike * alike + weights.same * same + (weights.known ?? 0) * known;

export const unverifiedScore = ({ unverified }: Pick<Calibration, 'unverified'>, raw_score: number): number =>
  sigmoid(unverified.slope * logit(raw_score) + unverified.bias);

export function scoreOf(calibration: Calibration, evidence: FirstScores & Pick<Evidence, 'verifier'>): number {
  const { raw_score, verifier } = evidence;
  const alone = unverifiedScore(calibration, raw_score);
  if (!verifier) return alone;
  const { verified: weights, verifyFrom } = calibration;
  const verified = sigmoid(weighed(weights, signalsOf(evidence, verifier)) + weights.bias);
  // The verifier's share grows from nothing, so two hosts that land on either side of `verifyFrom` still agree.
  const share = Math.min(1, Math.max(0, logit(raw_score) - verifyFrom));
  return alone + share * (verified - alone);
}

export const decide: Decide<Calibration> = async ({ verifier, calibration, work }, pairs) => {
  const near = verifier ? pairs.filter(({ prediction }) => logit(prediction.raw_score) > calibration.verifyFrom) : [];
  const asked = near.map(({ reading }) => asVerifierReads(reading));
  const sequences = asked.map(({ text_a, text_b }) => ({ text_a, text_b }));
  const judgements = verifier && near.length > 0 ? await verifier.judge(sequences, work) : [];
  return pairs.map((pair) => {
    const at = near.indexOf(pair);
    const evidence = at < 0 ? undefined : evidenceOf(judgements[at].logits, asked[at].turned);
    const score = scoreOf(calibration, { ...pair.prediction, verifier: evidence });
    return { score, verifier: evidence, truncated: judgements[at]?.truncated };
  });
};
