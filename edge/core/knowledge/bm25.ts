import type { ByteReader } from './bytes.ts';
import type { LengthRun } from './directory.ts';
import { splitRuns } from './postings.ts';

const K1 = 1.2;
const B = 0.75;

/** Outlines scored at a time, so that memory does not grow with the pack. */
const WINDOW = 16_384;

export interface WeightedRuns {
  /** The most that the term can add to a score. */
  weight: number;
  runs: Uint8Array;
}

export interface Hit {
  outline: number;
  score: number;
}

interface Cursor {
  weight: number;
  frequency: number;
  gaps: ByteReader;
  outline: number;
}

/** The weight of a term that the query has `repeats` times, and `matching` of `total` outlines have. */
export function termWeight(repeats: number, matching: number, total: number): number {
  return repeats * Math.log(1 + (total - matching + 0.5) / (matching + 0.5)) * (K1 + 1);
}

/** For each run of outlines, the frequency at which a term earns half its weight. */
export function saturations(lengths: readonly LengthRun[]): { saturation: number; count: number }[] {
  const outlines = lengths.reduce((sum, run) => sum + run.count, 0);
  const mean = lengths.reduce((sum, run) => sum + run.length * run.count, 0) / outlines;
  return lengths.map(({ length, count }) => ({ saturation: K1 * (1 - B + (B * length) / mean), count }));
}

/**
 * Okapi BM25 over outlines of these lengths. The ranker gives the best `count`, the lower number first among equals.
 * It adds the terms in the order given.
 */
export function createRanker(lengths: readonly LengthRun[]): (terms: readonly WeightedRuns[], count: number) => Hit[] {
  const runs = saturations(lengths);
  const scores = new Float64Array(WINDOW);

  return (terms, count) => {
    const cursors = terms.flatMap(openCursors);
    const best: Hit[] = [];
    if (cursors.length === 0 || count < 1) return best;
    for (const { start, size, saturation } of windows(runs)) {
      scores.fill(0);
      for (const cursor of cursors) accumulate(cursor, start, size, saturation, scores);
      keepBest(best, count, start, scores);
    }
    return best;
  };
}

function openCursors({ weight, runs }: WeightedRuns): Cursor[] {
  return Array.from(splitRuns(runs), ({ frequency, gaps }) => ({ weight, frequency, gaps, outline: gaps.varint() }));
}

/** Shared by all rankings, none of which is ever interrupted. */
const windowSaturation = new Float64Array(WINDOW);

function* windows(
  runs: ReturnType<typeof saturations>,
): Generator<{ start: number; size: number; saturation: Float64Array }> {
  let start = 0;
  let size = 0;
  for (const { saturation, count } of runs) {
    for (let left = count; left > 0; ) {
      const taken = Math.min(left, WINDOW - size);
      windowSaturation.fill(saturation, size, size + taken);
      size += taken;
      left -= taken;
      if (size < WINDOW) continue;
      yield { start, size, saturation: windowSaturation };
      start += WINDOW;
      size = 0;
    }
  }
  yield { start, size, saturation: windowSaturation };
}

const EXHAUSTED = 2 ** 30 - 1;

function accumulate(cursor: Cursor, start: number, size: number, saturation: Float64Array, scores: Float64Array): void {
  const { weight, frequency, gaps } = cursor;
  let { outline } = cursor;
  while (outline < start + size) {
    scores[outline - start] += (weight * frequency) / (frequency + saturation[outline - start]);
    outline = gaps.done ? EXHAUSTED : outline + gaps.varint();
  }
  cursor.outline = outline;
}

function keepBest(best: Hit[], count: number, start: number, scores: Float64Array): void {
  let floor = best[count - 1]?.score ?? 0;
  for (let i = 0; i < WINDOW; i++) {
    if (scores[i] <= floor) continue;
    let place = best.length;
    while (place > 0 && best[place - 1].score < scores[i]) place--;
    best.splice(place, 0, { outline: start + i, score: scores[i] });
    if (best.length > count) best.pop();
    floor = best[count - 1]?.score ?? 0;
  }
}
