// The results and options of 57ad45e. A result's union of strings may grow, so here it is a string.
export interface Pair {
  text_a: string;
  text_b: string;
}

export interface GlossaryEntry {
  term: string;
  aliases?: string | readonly string[] | null;
  definition?: string | null;
}

export interface CheckOptions {
  model?: string;
  version?: string;
  threshold?: number;
  verify?: boolean;
  strict?: boolean;
  explain?: boolean;
  glossary?: readonly GlossaryEntry[];
}

export interface UnmatchedWords {
  text_a: string[];
  text_b: string[];
}

export interface Evidence {
  text_score: number;
  knowledge_score: number;
  gate: number;
  raw_score: number;
  verifier?: { a_implies_b: number; b_implies_a: number; contradiction: number };
  outlines: { title: string; url?: string; text?: string; bm25: number; attention: number; source?: string }[];
  unmatched?: UnmatchedWords;
  glossary?: { term: string; text_a?: string; text_b?: string }[];
}

export interface Verdict {
  paraphrase: boolean;
  score: number;
  threshold: number;
  model: string;
  version: string;
  tokens: number;
  warnings: string[];
  evidence?: Evidence;
}

export interface Served {
  id: string;
  served_by: string;
}

export interface ModelInfo {
  id: string;
  version: string;
  language: string;
  threshold: number;
  max_tokens: number;
  token_cost: number;
  encoder: string;
  metrics: Record<string, Record<string, number>>;
  terms: { commercial: boolean; data: { name: string; licence: string; commercial: boolean | null }[] };
}

export type Ranked = Verdict & { index: number };

export interface Duplicates {
  groups: { keep: number; duplicates: { index: number; score: number }[] }[];
  warnings: string[];
}

export interface DuplicatePairs {
  pairs: { first: number; second: number; score: number }[];
  warnings: string[];
}

export interface Matches {
  matches: { index: number; text: string; score: number; evidence?: Evidence }[];
  threshold: number;
  model: string;
  version: string;
  warnings: string[];
}

export type Warning =
  'truncated' | 'unknown_characters' | 'unsupported_script' | 'literal_mismatch' | 'origin_unavailable';

export type ErrorCode = 'invalid_field' | 'unknown_model' | 'unknown_version' | 'artifact_unavailable';

export type PairInput = Pair | readonly [string, string];

export type Stoppable = { signal?: AbortSignal };

/** Every field of `Old` at every depth, as one that must be there. Assignment alone would let an optional one go. */
type Fields<Old> = Old extends readonly (infer Item)[]
  ? readonly Fields<Item>[]
  : Old extends string | number | boolean | null | URL | AbortSignal | ((...args: never) => unknown)
    ? unknown
    : { [Name in keyof Old]-?: Fields<NonNullable<Old[Name]>> };

type Filled<Now> = Now extends readonly (infer Item)[]
  ? readonly Filled<Item>[]
  : Now extends object
    ? { [Name in keyof Now]-?: Filled<NonNullable<Now[Name]>> }
    : Now;

/** True while `Now` has all of `Old`'s fields, and can be read as one. */
export type Gives<Now, Old> = [Now, Filled<Now>] extends [Old, Fields<Old>] ? true : false;

/** True while `Now` has all of `Old`'s fields, and accepts any `Old`. */
export type Takes<Now, Old> = [Old, Filled<NonNullable<Now>>] extends [Now, Fields<Old>] ? true : false;

export type Holds<Claim extends true> = Claim;
