import { chunk } from 'es-toolkit/array';
import { type Random, shuffled } from '../../edge/core/random.ts';

export interface Schedule {
  epochs: number;
  batchSize: number;
  /** The peak learning rates of the pretrained weights and of the new ones. */
  backboneRate: number;
  headRate: number;
  /** The share of all steps over which the rates rise. They then fall in a line. */
  warmUp: number;
  weightDecay: number;
  /** @default 'adam' */
  optimizer?: 'adam' | 'adadelta';
}

/** Batches in a bucket. More would pad less, but leave each batch to one data set, since sets differ in length. */
const BUCKET = 4;

/** The share of the peak rate at `step`, which counts from 1. */
export function rateFactor(step: number, steps: number, warmUp: number): number {
  const rising = Math.max(1, Math.round(warmUp * steps));
  return step <= rising ? step / rising : (steps - step + 1) / (steps - rising + 1);
}

/** Every item once, in batches of similar length and in random order. */
export function lengthBatches<T>(
  items: readonly T[],
  size: number,
  lengthOf: (item: T) => number,
  random: Random,
  bucket = BUCKET,
): T[][] {
  const buckets = chunk(shuffled(items, random), bucket * size);
  const batches = buckets.flatMap((some) =>
    chunk(
      some.sort((a, b) => lengthOf(a) - lengthOf(b)),
      size,
    ),
  );
  return shuffled(batches, random);
}

/** Items times the longest one's length. Memory grows with this, since attention pads to a rectangle. */
const MAX_AREA = 1536;

/** Cuts items that are in order of length wherever their rectangle would grow too big. */
export function boundedPieces<T>(items: readonly T[], lengthOf: (item: T) => number, maxArea = MAX_AREA): T[][] {
  const pieces: T[][] = [];
  for (const item of items) {
    const last = pieces.at(-1);
    if (last && (last.length + 1) * lengthOf(item) <= maxArea) last.push(item);
    else pieces.push([item]);
  }
  return pieces;
}
