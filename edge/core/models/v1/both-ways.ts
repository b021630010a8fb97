import type { Pair } from '../../types.ts';

/** An entailment model's three logits for one premise and one hypothesis. */
export type Inference = [contradiction: number, entailment: number, neutral: number];

/** Plain data, so that it can cross a service binding. */
export interface Judgement {
  /** With `text_a` as the premise. */
  forward: Inference;
  backward: Inference;
  truncated: boolean;
}

export type Direction = 'forward' | 'backward';
export const BOTH_WAYS: readonly Direction[] = ['forward', 'backward'];

export interface Case extends Pair {
  /** Spares the other direction, which the judgement then holds a copy of this one for. */
  only?: Direction;
}

export interface Verifier {
  judge(pairs: readonly Case[]): Promise<Judgement[]>;
}

/** A verifier's folder below `models/`, and the version that the asking model was calibrated with. */
export interface VerifierName {
  id: string;
  version: string;
}
