import type { Scored } from './classification.ts';

export interface OperatingPoint {
  threshold: number;
  precision: number;
  recall: number;
  f1: number;
  /** How many rows reach the threshold. */
  accepted: number;
}

/** How many rows of each label have one score. */
interface Tie {
  score: number;
  positives: number;
  negatives: number;
}

function tiesFromTheTop(rows: readonly Scored[]): Tie[] {
  const ties: Tie[] = [];
  for (const { score, label } of rows.toSorted((a, b) => b.score - a.score)) {
    if (ties.at(-1)?.score !== score) ties.push({ score, positives: 0, negatives: 0 });
    ties[ties.length - 1][label ? 'positives' : 'negatives']++;
  }
  return ties;
}

/** The chance that a positive outscores a negative, with a tie counted as half. NaN with only one class. */
export function auc(rows: readonly Scored[]): number {
  let positives = 0;
  let negatives = 0;
  let wins = 0;
  for (const tie of tiesFromTheTop(rows)) {
    wins += tie.negatives * (positives + tie.positives / 2);
    positives += tie.positives;
    negatives += tie.negatives;
  }
  return wins / (positives * negatives);
}

/** The shortest decimal near the middle of (below, score], so that it can be printed and typed back without loss. */
function thresholdBetween(below: number, score: number): number {
  for (let digits = 1; digits <= 15; digits++) {
    const middle = Number(((below + score) / 2).toFixed(digits));
    if (middle > below && middle <= score) return middle;
  }
  return score;
}

/** One point for each distinct score, from the highest threshold down. Empty when no label is 1. */
export function precisionRecallCurve(rows: readonly Scored[]): OperatingPoint[] {
  const ties = tiesFromTheTop(rows);
  const positives = ties.reduce((sum, tie) => sum + tie.positives, 0);
  if (positives === 0) return [];
  let found = 0;
  let accepted = 0;
  return ties.map((tie, rank) => {
    found += tie.positives;
    accepted += tie.positives + tie.negatives;
    return {
      threshold: thresholdBetween(ties[rank + 1]?.score ?? Math.min(0, tie.score), tie.score),
      precision: found / accepted,
      recall: found / positives,
      f1: (2 * found) / (accepted + positives),
      accepted,
    };
  });
}

function firstBest(points: OperatingPoint[], figure: 'f1' | 'recall'): OperatingPoint | undefined {
  return points.reduce((best, point) => (best && best[figure] >= point[figure] ? best : point), points.at(0));
}

/** The highest threshold with the best F1, or undefined when no label is 1. */
export function bestF1Threshold(rows: readonly Scored[]): OperatingPoint | undefined {
  return firstBest(precisionRecallCurve(rows), 'f1');
}

/** The threshold with the most recall among those whose precision is at least `wanted`, if there is one. */
export function thresholdForPrecision(rows: readonly Scored[], wanted: number): OperatingPoint | undefined {
  const precise = precisionRecallCurve(rows).filter((point) => point.precision >= wanted);
  return firstBest(precise, 'recall');
}
