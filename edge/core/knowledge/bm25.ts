import { ByteReader } from './bytes.ts';
import type { LengthRun } from './directory.ts';
import { splitRuns } from './postings.ts';

const K1 = 1.2;
const B = 0.75;

/** Outlines scored at a time, so that memory does not grow with the pack. */
const WINDOW = 16_384;
/** A short first window soon gives a score to beat, which few outlines in the others do. */
const FIRST_WINDOW = 1024;
/** A pack of up to this many outlines keeps its windows, at eight bytes an outline. */
const KEPT_OUTLINES = 65_536;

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
  bytes: Uint8Array;
  /** Where the next gap starts, and where the last one ends. */
  at: number;
  end: number;
  outline: number;
}

interface Window {
  start: number;
  size: number;
  saturation: Float64Array;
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
  const keep = (window: Window): Window => ({ ...window, saturation: window.saturation.slice(0, window.size) });
  const outlines = runs.reduce((sum, run) => sum + run.count, 0);
  const kept = outlines <= KEPT_OUTLINES ? Array.from(windows(runs), keep) : undefined;

  return (terms, count) => {
    const cursors = terms.flatMap(openCursors);
    const best: Hit[] = [];
    if (cursors.length === 0 || count < 1) return best;
    for (const window of kept ?? windows(runs)) {
      const floor = best[count - 1]?.score ?? 0;
      const rising: number[] = [];
      scores.fill(0, 0, window.size);
      for (const cursor of cursors) accumulate(cursor, window, scores, floor, rising);
      for (const outline of rising) keepBest(best, count, outline, scores[outline - window.start]);
    }
    return best;
  };
}

/** Gives what a term adds to the scores of a few outlines. */
export function scoresOf(lengths: readonly LengthRun[], outlines: readonly number[]): (term: WeightedRuns) => number[] {
  const runs = saturations(lengths);
  const wanted = outlines.map((outline, place) => {
    let end = 0;
    const run = runs.find(({ count }) => {
      end += count;
      return outline < end;
    });
    return { outline, place, saturation: run?.saturation ?? K1 };
  });
  wanted.sort((a, b) => a.outline - b.outline);
  return ({ weight, runs: bytes }) => {
    const scores = outlines.map(() => 0);
    for (const { frequency, gaps } of splitRuns(bytes)) {
      let reached = gaps.varint();
      for (const { outline, place, saturation } of wanted) {
        while (reached < outline && !gaps.done) reached += gaps.varint();
        if (reached === outline) scores[place] = (weight * frequency) / (frequency + saturation);
      }
    }
    return scores;
  };
}

/** One for each run, in the layout that postings.ts draws. */
function openCursors({ weight, runs: bytes }: WeightedRuns): Cursor[] {
  const cursors: Cursor[] = [];
  for (const reader = new ByteReader(bytes); !reader.done; ) {
    const frequency = reader.varint();
    const end = reader.varint() + reader.position;
    const outline = reader.varint();
    cursors.push({ weight, frequency, bytes, at: reader.position, end, outline });
    reader.position = end;
  }
  return cursors;
}

/** Shared by all rankings, none of which is ever interrupted. */
const windowSaturation = new Float64Array(WINDOW);

function* windows(runs: ReturnType<typeof saturations>): Generator<Window> {
  let start = 0;
  let size = 0;
  for (const { saturation, count } of runs) {
    for (let left = count; left > 0; ) {
      const full = start === 0 ? FIRST_WINDOW : WINDOW;
      const taken = Math.min(left, full - size);
      windowSaturation.fill(saturation, size, size + taken);
      size += taken;
      left -= taken;
      if (size < full) continue;
      yield { start, size, saturation: windowSaturation };
      start += size;
      size = 0;
    }
  }
  yield { start, size, saturation: windowSaturation };
}

const EXHAUSTED = 2 ** 30 - 1;

/** Adds a cursor's postings in the window, and lists in `rising` each outline whose score passes `floor` by them. */
function accumulate(cursor: Cursor, window: Window, scores: Float64Array, floor: number, rising: number[]): void {
  const { weight, frequency, bytes, end } = cursor;
  const { start, size, saturation } = window;
  let { outline, at } = cursor;
  while (outline < start + size) {
    const before = scores[outline - start];
    const after = before + (weight * frequency) / (frequency + saturation[outline - start]);
    scores[outline - start] = after;
    if (after > floor && before <= floor) rising.push(outline);
    if (at >= end) {
      outline = EXHAUSTED;
      break;
    }
    // A varint, read here because most of a retrieval's time is this loop's.
    let byte = bytes[at++];
    outline += byte & 127;
    for (let shift = 7; byte & 128; shift += 7) {
      byte = bytes[at++];
      outline += (byte & 127) << shift;
    }
  }
  cursor.outline = outline;
  cursor.at = at;
}

function keepBest(best: Hit[], count: number, outline: number, score: number): void {
  let place = best.length;
  for (; place > 0; place--) {
    const other = best[place - 1];
    if (other.score > score || (other.score === score && other.outline < outline)) break;
  }
  if (place === count) return;
  best.splice(place, 0, { outline, score });
  if (best.length > count) best.pop();
}
