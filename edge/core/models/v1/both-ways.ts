// The verifier of formats 1 and 2 is an entailment model, which has to read a pair once in each direction.
import type { Pair, VerifierEvidence } from '../../types.ts';
import type { Work } from '../../work.ts';
import type { Judgement, Verifier } from '../knowing/verifier.ts';
import { softmax } from '../probability.ts';

export type Direction = 'forward' | 'backward';
export const BOTH_WAYS: readonly Direction[] = ['forward', 'backward'];

/** The logits of contradiction, entailment and neutrality. `forward` has `text_a` as the premise. */
export interface Entailment extends Record<Direction, number[]> {
  truncated: boolean;
}

export interface DirectedPair extends Pair {
  /** Spares the other direction, which then holds a copy of this one. */
  only?: Direction;
}

export async function readBothWays(
  verifier: Verifier,
  pairs: readonly DirectedPair[],
  work?: Work,
): Promise<Entailment[]> {
  const passes = pairs.map(({ text_a, text_b, only }) => {
    const ordered = { forward: { text_a, text_b }, backward: { text_a: text_b, text_b: text_a } };
    return (only ? [only] : BOTH_WAYS).map((direction) => ordered[direction]);
  });
  const judgements = pairs.length > 0 ? await verifier.judge(passes.flat(), work) : [];
  return passes.map(({ length }) => {
    const [forward, backward = forward]: Judgement[] = judgements.splice(0, length);
    return { forward: forward.logits, backward: backward.logits, truncated: forward.truncated };
  });
}

export function verifierEvidence(entailment: Entailment): VerifierEvidence {
  const [forward, backward] = [softmax(entailment.forward), softmax(entailment.backward)];
  return { a_implies_b: forward[1], b_implies_a: backward[1], contradiction: Math.max(forward[0], backward[0]) };
}
