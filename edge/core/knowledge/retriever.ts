import type { Memo } from '../work.ts';

export interface Outline {
  title: string;
  url?: string;
  /** The start of the outline, from a pack that was built with its text. */
  text?: string;
  bm25: number;
  /** The outline's unit vector from the pack's frozen sentence encoder. */
  vector: Float32Array;
}

export interface Retrieval {
  /** Best first. Fewer than asked for, or none, when few outlines share a term with the query. */
  outlines: Outline[];
  /** The score that no outline can exceed for this query. Scores divided by it compare across packs. */
  bestPossible: number;
}

/** The paper's knowledge selection module. */
export interface Retriever {
  /** The length of every outline's vector. */
  readonly dimensions: number;
  /** The best outlines for all the texts together. Their order does not matter. */
  retrieve(texts: readonly string[], count: number, memo?: Memo): Promise<Retrieval>;
}
