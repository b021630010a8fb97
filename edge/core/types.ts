import type { GlossaryEntry } from './knowledge/glossary/entries.ts';
import type { Glossary } from './knowledge/glossary/glossary.ts';
import type { Ignorable } from './text/said/noise.ts';
import type { Memo, Work } from './work.ts';

export type { GlossaryEntry };

export interface Pair {
  text_a: string;
  text_b: string;
}

export interface CheckOptions {
  /** A model's id. By default each pair goes to the first model that reads its languages. */
  model?: string;
  /** Fail rather than answer from any other version of the model. */
  version?: string;
  /** Replaces the model's own threshold. */
  threshold?: number;
  /** Let a second model look for reversals in near-matches. Off is faster. @default true */
  verify?: boolean;
  /** Score 0 when the texts differ in a number, an identifier, code, or anything that the model did not read. */
  strict?: boolean;
  /** What does not count: `ids` (of requests, traces and sessions, UUIDs and hashes) and `timestamps`. */
  ignore?: readonly Ignorable[];
  /** Add the evidence to the verdict. */
  explain?: boolean;
  /** Your own terms, over any that are bundled with the models. */
  glossary?: readonly GlossaryEntry[];
}

export type Warning =
  | 'truncated'
  | 'unknown_characters'
  | 'unsupported_script'
  | 'unsupported_language'
  | 'literal_mismatch'
  | 'origin_unavailable';

export interface OutlineEvidence {
  title: string;
  url?: string;
  /** The start of the outline, from a pack that was built with its text. */
  text?: string;
  bm25: number;
  attention: number;
  /** Absent for an outline of the model's pack. */
  source?: 'glossary';
}

/** A term that the pair uses. */
export interface GlossaryEvidence {
  term: string;
  /** The name by which each text first uses it. Absent for a text that does not. */
  text_a?: string;
  text_b?: string;
}

/** An article of the pack that the two texts call by different names. */
export interface NameEvidence {
  title: string;
  url?: string;
  text_a: string;
  text_b: string;
  /** The probability that both names mean this article. Under 1, a name has other senses too. */
  weight: number;
}

export interface VerifierEvidence {
  a_implies_b: number;
  b_implies_a: number;
  /** The larger of the two directions' probabilities. */
  contradiction: number;
  /** The verifier's own probability that the texts mean the same. Absent for a model of format 1 or 2. */
  same?: number;
}

/** The words of each text for which the first stage found nothing similar in the other, each once and in order. */
export interface UnmatchedWords {
  text_a: string[];
  text_b: string[];
}

export interface Evidence {
  text_score: number;
  knowledge_score: number;
  gate: number;
  /** `text_score` and `knowledge_score` mixed by the gate, before verifying and calibration. */
  raw_score: number;
  /** Absent when the verifier did not run. */
  verifier?: VerifierEvidence;
  outlines: OutlineEvidence[];
  /** Absent for a model that reads the pair as one sequence. */
  unmatched?: UnmatchedWords;
  /** Absent when the pair uses no term of a glossary. */
  glossary?: GlossaryEvidence[];
  /** Absent when the models read every name as it was written. */
  names?: NameEvidence[];
}

export interface Verdict {
  /** `score >= threshold`. */
  paraphrase: boolean;
  /** The calibrated probability that the texts mean the same. */
  score: number;
  threshold: number;
  model: string;
  /** A hash of the model's files. */
  version: string;
  /** How many tokens of the pair the model read. */
  tokens: number;
  warnings: Warning[];
  evidence?: Evidence;
}

/** What a data set allows of a model that was trained on it. `commercial` is null when its terms do not say. */
export interface DataTerms {
  name: string;
  licence: string;
  commercial: boolean | null;
}

export interface ModelInfo {
  id: string;
  version: string;
  /** Of its manifest, which decides how its texts are prepared. Servers of the first release do not give it. */
  format?: number;
  /** The one that it was made for. */
  language: string;
  /** All that it reads, as ISO 639-1 codes. */
  languages: string[];
  /** The same as `terms.commercial`. */
  commercial_use: boolean;
  threshold: number;
  max_tokens: number;
  /** The work of one token, in tokens of the default model. */
  token_cost: number;
  /** `aligned` and `bimpm` encode each text alone, and `joint` a pair as one sequence. */
  encoder: string;
  /** Figures by data set, then by name. */
  metrics: Record<string, Record<string, number>>;
  terms: {
    /** True only when every public set in `data` allows commercial use. An owner's own pairs are theirs to judge. */
    commercial: boolean;
    data: DataTerms[];
  };
}

export type ModelVersion = Pick<ModelInfo, 'id' | 'version'>;

/** One model with fixed options, which remembers how it encoded recent texts: make one for a job and drop it. */
export interface Session {
  /** The one that the options name, or else the default. Then a pair in another language has its own, as its verdict says. */
  readonly model: ModelInfo;
  /** The options' threshold, or else the model's own. */
  readonly threshold: number;
  readonly glossary: Glossary;
  readonly ignore?: readonly Ignorable[];
  /** For a task's own steps between the session's. */
  readonly work: Work;
  /** Verdicts in the order of the pairs. Every text is validated before any inference. */
  checkMany(pairs: readonly Pair[]): Promise<Verdict[]>;
  /** The scores that the pairs get without the verifier, for choosing which to check. */
  screen(pairs: readonly Pair[]): Promise<number[]>;
  /** Two texts with one name for each thing, if they have two for any. For choosing which pairs to check. */
  withOneName(texts: readonly string[]): Promise<string[] | undefined>;
  /** The model that answers for one text or one pair. Loads no weights. */
  modelFor(texts: readonly string[]): Promise<ModelInfo>;
  /** One unit vector a text, all by `model` or else by the session's. Those of two models must not be compared. */
  embed(texts: readonly string[], model?: ModelVersion): Promise<Float32Array[]>;
}

export interface SessionOptions extends CheckOptions {
  /** How many tokens' encodings (1.5 KB each) the session keeps for reuse. @default 4096 */
  keepTokens?: number;
  /** Stops the work between two steps, each of which is one text, one pair or one run of a graph. */
  signal?: AbortSignal;
  /** One request's `createMemo()`, so that its session does not clean and tokenize again what it has counted. */
  memo?: Memo;
}

/** One text of a collection. */
export interface Entry {
  index: number;
  text: string;
  /** Its direction, in a byte a number, and the length of that. */
  vector: Int8Array;
  length: number;
  /** The model that made the vector, if not the session's. */
  model?: ModelVersion;
  /** The same text as another model embeds it, once a match in another language has needed that. */
  again?: Entry;
  /** Worked out when a match first needs it. */
  specifics?: string;
  /** The hashes of its sentences, likewise. */
  sentences?: number[];
}

/** A list that was encoded when the deployment was built. */
export interface StoredCollection {
  model: string;
  version: string;
  entries: readonly Entry[];
  /** Of an FAQ: each entry's intent. */
  intents?: readonly string[];
}

export interface Engine {
  /** Those that this host can run. Reads manifests only. */
  models(): Promise<ModelInfo[]>;
  /** How many tokens each text has, at most the model's `max_tokens`. Loads the tokenizer but no weights. */
  countTokens(texts: readonly string[], options?: SessionOptions): Promise<number[]>;
  /** Loads what the options need, once; a load that failed is tried again by the next call. */
  session(options?: SessionOptions): Promise<Session>;
  /** The names of the collections that are bundled with the models. */
  collections(): Promise<string[]>;
  /** One of them. Loads no weights. */
  collection(name: string): Promise<StoredCollection>;
}
