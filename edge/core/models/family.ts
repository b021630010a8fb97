// What a session needs of a model of any family. Readings and results are plain data, so that they can cross a link.

import type { Host } from '../host.ts';
import type { Definition } from '../knowledge/glossary/definitions.ts';
import type { Link } from '../knowledge/names/links.ts';
import type { Retriever } from '../knowledge/retriever.ts';
import type { Evidence, Pair, Warning } from '../types.ts';
import type { Work } from '../work.ts';
import type { OpenVerifier } from './knowing/verifier.ts';

/** Two clean texts in canonical order, with the glossary's definitions that bear on them. */
export interface DefinedPair extends Pair {
  definitions?: readonly Definition[];
}

/** What a model can see of a pair. A family adds what it needs to score it. */
export interface PairReading {
  tokens: number;
  warnings: Warning[];
  /** Whether the texts differ in something that the model cannot see. */
  hidesDifference: boolean;
}

export interface Scoring {
  /** The calibrated probability that the texts mean the same. */
  score: number;
  /** Whether a later stage read less than the reading holds. */
  truncated?: boolean;
  evidence?: Evidence;
}

/** One session's use of a model. It remembers how it encoded recent texts. */
export interface Scorer<Reading extends PairReading = PairReading> {
  /** Whether the vocabulary holds a word whole, by which `strict` tells a typo from a name. */
  isWord?(word: string): boolean;
  /** The things that two clean texts call by different names, where the model has a pack that knows them. */
  link?(texts: readonly string[]): Promise<Link[]>;
  /** Runs no graph. */
  read(pairs: readonly DefinedPair[]): Promise<Reading[]>;
  score(readings: readonly Reading[], verify: boolean): Promise<Scoring[]>;
  /** One unit vector a clean text. */
  embed(texts: readonly string[]): Promise<Float32Array[]>;
}

export interface ScorerOptions {
  /** Whether any pair will be verified. */
  verify: boolean;
  explain: boolean;
  keepTokens: number;
}

/** Loads each of its parts when it is first needed. A load that fails is tried again by the next call. */
export interface Model {
  /** How many tokens each clean text has. Loads no weights. */
  count(texts: readonly string[], work: Work): Promise<number[]>;
  start(options: ScorerOptions, work: Work): Promise<Scorer>;
}

/** What the models of one engine share. */
export interface ModelContext {
  host: Host;
  openPack(name: string): Promise<Retriever>;
  openVerifier: OpenVerifier;
  /** How many tokens' encodings outlast a session. */
  sharedTokens?: number;
}
