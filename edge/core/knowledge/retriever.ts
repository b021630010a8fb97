import type { Memo } from '../work.ts';

export interface Outline {
  title: string;
  url?: string;
  /** The start of the outline, from a pack that was built with its text. */
  text?: string;
  bm25: number;
  /** The outline's unit vector from the pack's frozen sentence encoder. */
  vector: Float32Array;
  /** Its place in the pack. */
  number?: number;
  /** What each text has to do with it; see ./sides.ts. */
  sides?: number[][];
}

export interface Retrieval {
  /** Best first. Fewer than asked for, or none, when few outlines share a term with the query. */
  outlines: Outline[];
  /** The score that no outline can exceed for this query. Scores divided by it compare across packs. */
  bestPossible: number;
}

/** An outline that a name may mean. */
export interface Sense {
  outline: number;
  /** One of `NAME_KINDS`. */
  kind: number;
}

export interface StemScores {
  /** How many outlines have the stem, and the most that it can add to a BM25 score. */
  outlines: number;
  weight: number;
  /** What it adds to each of those that were asked about. */
  scores: number[];
}

/** A pack by its names and numbers. */
export interface Lookup {
  /** The most names that one pair should ask for. None in a pack that has none. */
  readonly namesAPair: number;
  /** For each name's term. */
  senses(terms: readonly string[]): Promise<Sense[][]>;
  outlines(numbers: readonly number[]): Promise<Outline[]>;
  scores(stems: readonly string[], outlines: readonly number[]): Promise<StemScores[]>;
}

/** The paper's knowledge selection module. */
export interface Retriever {
  /** The length of every outline's vector. */
  readonly dimensions: number;
  readonly lookup?: Lookup;
  /** The best outlines for all the texts together. Their order does not matter. */
  retrieve(texts: readonly string[], count: number, memo?: Memo): Promise<Retrieval>;
}
