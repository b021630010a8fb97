import type { Pair } from '../../edge/core/types.ts';

/** One labelled pair. */
export interface Example extends Pair {
  /** The binary label that figures are measured against. */
  label: 0 | 1;
  /** What training aims at, in [0, 1]: the label, or a soft one made from votes or a graded score. */
  target: number;
  /** The data set's name. */
  source: string;
  /** Pairs of one group depend on each other (PARADE's entity), so splits and resampling keep them together. */
  group?: string;
  /** In a set of several languages, its ISO 639-1 code. */
  language?: string;
  /** What tells the texts apart, where the set says. */
  kind?: string;
  /** A teacher's three logits for each direction, and a seventh for "the same" where the teacher is a verifier. */
  inferences?: number[];
}

export type Split = 'train' | 'validation' | 'test';
