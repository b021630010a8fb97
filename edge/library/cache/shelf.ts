// What a cache needs of the place that keeps its entries. Several processes may use one at once.
import { KnowingError } from '../../core/errors.ts';
import type { Prompt } from './prompt.ts';

/** Of the tables or keys, and of the JSON in them. */
export const FORMAT = 1;

/** Read only to answer a lookup. */
export interface Entry {
  prompt: Prompt;
  value: unknown;
  expires?: number;
}

/** How an entry's text was encoded. A text that no model reads has only `by`. */
export interface Encoding {
  /** A digest of the models and options of the process that encoded it. */
  by: string;
  /** A digest of the one model that made the vector, and of those options. Only vectors of one space are compared. */
  space?: string;
  /** A byte a number, in base 64. */
  vector?: string;
  /** A hash of the text's language, numbers and identifiers, which a vector hardly shows. */
  specifics?: number;
  /** The hashes of a long text's sentences. */
  sentences?: number[];
}

/** What every process holds in memory of an entry. */
export interface Card {
  scope: string;
  context: string;
  stored: number;
  expires?: number;
  /** Absent for an entry that only an exact repeat may find. */
  encoding?: Encoding;
}

export interface Changes {
  /** Whether these are all the cards, so that any other is gone. */
  isWhole: boolean;
  /** The least recently used first. An entry that was removed has no card. */
  cards: AsyncIterable<[id: string, card?: Card]>;
}

export interface Shelf {
  /** An entry's JSON. */
  read(id: string): Promise<string | undefined>;
  put(id: string, card: Card, entry: string): Promise<void>;
  /** Leaves the entry alone, since another process may have just replaced or removed it. */
  reencode(id: string, encoding: Encoding): Promise<void>;
  remove(ids: readonly string[]): Promise<void>;
  /** Tells other processes that an entry was used. */
  touch?(id: string): Promise<void>;
  /** What any process has done since the cards of the last call were read. */
  changes(): Promise<Changes>;
  close?(): Promise<void>;
}

export function requireFormat(format: unknown, name: string): void {
  if (format === FORMAT) return;
  const message = `${name} has format ${format}, and this release reads format ${FORMAT}. Upgrade knowing.`;
  throw new KnowingError('artifact_unavailable', message);
}
