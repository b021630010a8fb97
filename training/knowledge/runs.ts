import { ByteWriter } from './byte-writer.ts';

/** For each frequency of a term, the outlines in which it has that frequency, in rising order. */
export type Runs = Map<number, Uint32Array | number[]>;

const gaps = new ByteWriter();

/** Appends the runs in the layout that edge/core/knowledge/postings.ts draws. */
export function writeRuns(writer: ByteWriter, runs: Runs): ByteWriter {
  for (const [frequency, outlines] of [...runs].sort(([a], [b]) => a - b)) {
    if (outlines.length === 0) continue;
    gaps.clear().varint(outlines[0]);
    for (let i = 1; i < outlines.length; i++) gaps.varint(outlines[i] - outlines[i - 1]);
    writer.varint(frequency).sized(gaps.bytes);
  }
  return writer;
}

/**
 * Parts the `limit` postings that score highest from the rest. Outlines are numbered by length, so scores fall along
 * each run, and the best are a prefix of each.
 */
export function splitTail(
  runs: Runs,
  limit: number,
  saturationOf: (outline: number) => number,
): { head: Runs; tail: Runs } {
  const cursors = Array.from(runs, ([frequency, outlines]) => ({ frequency, outlines, taken: 0, strength: 0 }));
  cursors.sort((a, b) => b.frequency - a.frequency);
  const weigh = (cursor: (typeof cursors)[number]): void => {
    const { frequency, outlines, taken } = cursor;
    cursor.strength = taken < outlines.length ? frequency / saturationOf(outlines[taken]) : 0;
  };
  cursors.forEach(weigh);
  for (let kept = 0; kept < limit; kept++) {
    const best = cursors.reduce((a, b) => (b.strength > a.strength ? b : a));
    best.taken++;
    weigh(best);
  }
  return {
    head: new Map(cursors.map(({ frequency, outlines, taken }) => [frequency, outlines.slice(0, taken)])),
    tail: new Map(cursors.map(({ frequency, outlines, taken }) => [frequency, outlines.slice(taken)])),
  };
}

/** One part's postings for a term. */
export interface Piece {
  bucket: number;
  term: string;
  runs: Uint8Array;
  /** The pack's number of each outline in the runs. */
  numbers: ArrayLike<number>;
}
