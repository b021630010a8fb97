/** A system's score for one labelled pair. Every figure over such rows is NaN where it is undefined. */
export interface Scored {
  score: number;
  label: 0 | 1;
  /** Rows of one group depend on each other, so they are resampled together. */
  group?: string;
}

export interface Confusion {
  truePositives: number;
  falsePositives: number;
  trueNegatives: number;
  falseNegatives: number;
}

/** Counts the outcomes when `score >= threshold` means yes. */
export function confusion(rows: readonly Scored[], threshold: number): Confusion {
  const counts = { truePositives: 0, falsePositives: 0, trueNegatives: 0, falseNegatives: 0 };
  for (const { score, label } of rows) {
    if (score >= threshold) counts[label ? 'truePositives' : 'falsePositives']++;
    else counts[label ? 'falseNegatives' : 'trueNegatives']++;
  }
  return counts;
}

export function accuracy(rows: readonly Scored[], threshold: number): number {
  const { truePositives, trueNegatives } = confusion(rows, threshold);
  return (truePositives + trueNegatives) / rows.length;
}

/** The mean recall of the classes that occur. */
export function balancedAccuracy(rows: readonly Scored[], threshold: number): number {
  const { truePositives, falsePositives, trueNegatives, falseNegatives } = confusion(rows, threshold);
  const recalls = [
    truePositives / (truePositives + falseNegatives),
    trueNegatives / (trueNegatives + falsePositives),
  ].filter((value) => !Number.isNaN(value));
  return recalls.reduce((sum, value) => sum + value, 0) / recalls.length;
}

/** NaN when no score reaches the threshold. */
export function precision(rows: readonly Scored[], threshold: number): number {
  const { truePositives, falsePositives } = confusion(rows, threshold);
  return truePositives / (truePositives + falsePositives);
}

/** NaN when no label is 1. */
export function recall(rows: readonly Scored[], threshold: number): number {
  const { truePositives, falseNegatives } = confusion(rows, threshold);
  return truePositives / (truePositives + falseNegatives);
}

/** NaN when no label is 1 and no score reaches the threshold. */
export function f1(rows: readonly Scored[], threshold: number): number {
  const { truePositives, falsePositives, falseNegatives } = confusion(rows, threshold);
  return (2 * truePositives) / (2 * truePositives + falsePositives + falseNegatives);
}
