import type { Scored } from './classification.ts';

const BINS = 10;

export interface ReliabilityBin {
  /** The mean score in the bin. */
  score: number;
  /** The share of its rows whose label is 1. */
  observed: number;
  count: number;
}

/** Those of ten equal-width bins over [0, 1] that hold a row, lowest first. */
export function reliabilityCurve(rows: readonly Scored[]): ReliabilityBin[] {
  const bins = Array.from({ length: BINS }, () => ({ scores: 0, labels: 0, count: 0 }));
  for (const { score, label } of rows) {
    const bin = bins[Math.max(0, Math.min(BINS - 1, Math.floor(score * BINS)))];
    bin.scores += score;
    bin.labels += label;
    bin.count++;
  }
  return bins
    .filter(({ count }) => count > 0)
    .map(({ scores, labels, count }) => ({ score: scores / count, observed: labels / count, count }));
}

/** Expected calibration error: the mean gap between a bin's score and its share of positives, weighted by size. */
export function calibrationError(rows: readonly Scored[]): number {
  const gaps = reliabilityCurve(rows).map(({ score, observed, count }) => count * Math.abs(score - observed));
  return gaps.reduce((sum, gap) => sum + gap, 0) / rows.length;
}
