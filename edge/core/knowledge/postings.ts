import { ByteReader } from './bytes.ts';

/**
 * A record of the postings table is a hash bucket, so one read finds a term and its postings, with no dictionary.
 *
 *     a bucket   ┌ entry ┬ entry ┬ … ┐
 *     an entry   ┌ string term ┬ varint outlines ┬ varint tail ┬ sized runs ┐
 *     a run      ┌ varint frequency ┬ sized gaps ┐
 *
 * A run lists the outlines in which the term has one frequency, as varint gaps between their numbers, from 0. A very
 * common term keeps only its highest-scoring postings here. The others are the runs in record `tail − 1` of the tails
 * table; `tail` is 0 when there are none.
 */
export interface TermEntry {
  /** How many outlines have the term, those in the tail included. */
  outlines: number;
  tail?: number;
  runs: Uint8Array;
}

/** 32 bits: FNV-1a over the UTF-16 units, then mixed so that the top bits are even. */
export function hashTerm(term: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < term.length; i++) hash = Math.imul(hash ^ term.charCodeAt(i), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> 0;
}

/** Rises with the hash, so that terms sorted by hash are in bucket order for a table of any size. */
export const bucketOf = (hash: number, buckets: number): number => Math.floor((hash / 2 ** 32) * buckets);

const encoder = new TextEncoder();

export function findTerm(bucket: Uint8Array, term: string): TermEntry | undefined {
  const wanted = encoder.encode(term);
  for (const reader = new ByteReader(bucket); !reader.done; ) {
    const length = reader.varint();
    const name = reader.position;
    reader.position += length;
    const outlines = reader.varint();
    const tail = reader.varint();
    if (length === wanted.length && wanted.every((byte, i) => byte === bucket[name + i])) {
      return { outlines, tail: tail === 0 ? undefined : tail - 1, runs: reader.sized() };
    }
    reader.position = reader.varint() + reader.position;
  }
  return undefined;
}

export function* splitRuns(runs: Uint8Array): Generator<{ frequency: number; gaps: ByteReader }> {
  for (const reader = new ByteReader(runs); !reader.done; ) {
    yield { frequency: reader.varint(), gaps: new ByteReader(reader.sized()) };
  }
}

/** The first `most`, by rising frequency. */
export function postingsOf(runs: Uint8Array, most: number): { outline: number; frequency: number }[] {
  const postings = [];
  for (const { frequency, gaps } of splitRuns(runs)) {
    for (let outline = 0; !gaps.done && postings.length < most; ) {
      outline += gaps.varint();
      postings.push({ outline, frequency });
    }
  }
  return postings;
}
