import type { Estimate } from '../../edge/evaluation/bootstrap.ts';
import { calibrationError } from '../../edge/evaluation/calibration.ts';
import {
  accuracy,
  balancedAccuracy,
  f1,
  precision,
  recall,
  type Scored,
} from '../../edge/evaluation/classification.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';

export const rounded = (value: number): number => Number(value.toFixed(4));

/** What a manifest records of one set. A figure that the rows leave undefined is left out. */
export function figuresOf(rows: readonly Scored[], threshold: number): Record<string, number> {
  const figures = {
    pairs: rows.length,
    accuracy: accuracy(rows, threshold),
    balanced_accuracy: balancedAccuracy(rows, threshold),
    precision: precision(rows, threshold),
    recall: recall(rows, threshold),
    f1: f1(rows, threshold),
    auc: auc(rows),
    calibration_error: calibrationError(rows),
  };
  return Object.fromEntries(
    Object.entries(figures)
      .filter(([, value]) => Number.isFinite(value))
      .map(([name, value]) => [name, rounded(value)]),
  );
}

/** The share of places at which two lists of verdicts are the same. */
export const agreement = <T>(first: readonly T[], second: readonly T[]): number =>
  first.filter((verdict, index) => verdict === second[index]).length / first.length;

export function markdownTable(header: string[], rows: (string | number)[][]): string {
  const cell = (value: string | number): string =>
    String(value)
      .replace(/[\\|<[]/g, '\\$&')
      .replace(/\s+/g, ' ');
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.map(cell).join(' | ')} |`).join('\n');
}

const FIGURES = {
  accuracy: 'accuracy',
  precision: 'precision',
  recall: 'recall',
  f1: 'F1',
  auc: 'AUC',
  calibration_error: 'calibration error',
};

export const figuresTable = (corner: string, sets: Record<string, Record<string, number>>): string =>
  markdownTable(
    [corner, 'pairs', ...Object.values(FIGURES)],
    Object.entries(sets).map(([name, figures]) => [
      name,
      figures.pairs,
      ...Object.keys(FIGURES).map((key) => figures[key]?.toFixed(3) ?? '–'),
    ]),
  );

export const withInterval = ({ value, low, high }: Estimate): string =>
  `${value.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`;
