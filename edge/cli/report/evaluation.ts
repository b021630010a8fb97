import type { Verdict, Warning } from '../../core/types.ts';
import { bootstrap, type Measured } from '../../evaluation/bootstrap.ts';
import { calibrationError } from '../../evaluation/calibration.ts';
import {
  accuracy,
  balancedAccuracy,
  type Confusion,
  confusion,
  f1,
  precision,
  recall,
  type Scored,
} from '../../evaluation/classification.ts';
import { auc, bestF1Threshold, type OperatingPoint, thresholdForPrecision } from '../../evaluation/thresholds.ts';
import type { LabelledPair } from '../../tables/labelled-pairs.ts';

export type Judged = LabelledPair & Verdict;

export const FIGURES = {
  accuracy: { title: 'Accuracy', measure: accuracy },
  balanced_accuracy: { title: 'Balanced accuracy', measure: balancedAccuracy },
  precision: { title: 'Precision', measure: precision },
  recall: { title: 'Recall', measure: recall },
  f1: { title: 'F1', measure: f1 },
  auc: { title: 'AUC', measure: auc },
  calibration_error: { title: 'Calibration error', measure: calibrationError },
} satisfies Record<string, { title: string; measure: (rows: readonly Scored[], threshold: number) => number }>;

export type Figure = keyof typeof FIGURES;
export const FIGURE_NAMES = Object.keys(FIGURES) as Figure[];

export type Mistake = Pick<Judged, 'line' | 'text_a' | 'text_b' | 'label' | 'score'>;

/** What `knowing eval --json` prints. A figure that the pairs leave undefined is NaN, which JSON writes as null. */
export interface Evaluation extends Pick<Verdict, 'model' | 'version' | 'threshold'>, Record<Figure, number> {
  format: 1;
  pairs: number;
  positives: number;
  /** Bad rows. */
  skipped: number;
  /** 95%, by bootstrap. */
  intervals: Record<Figure, [low: number, high: number]>;
  confusion: Record<'true_positives' | 'false_positives' | 'true_negatives' | 'false_negatives', number>;
  best_threshold: OperatingPoint | null;
  /** `reached` is null when no threshold gives the wanted precision. */
  for_precision?: { wanted: number; reached: OperatingPoint | null };
  /** How many pairs had each warning. */
  warnings: Partial<Record<Warning, number>>;
  mistakes: Mistake[];
}

export function byFigure<T>(value: (name: Figure) => T): Record<Figure, T> {
  return Object.fromEntries(FIGURE_NAMES.map((name) => [name, value(name)])) as Record<Figure, T>;
}

/** Rows whose scores are their verdicts, since in a file of two languages each model has its own threshold. */
const decided = (rows: readonly Judged[]): Judged[] => rows.map((row) => ({ ...row, score: Number(row.paraphrase) }));

export function measured(rows: readonly Judged[], name: Figure): Measured {
  const readsScores = name === 'auc' || name === 'calibration_error';
  return { rows: readsScores ? rows : decided(rows), metric: (some) => FIGURES[name].measure(some, 1) };
}

/** The model that judged the most pairs. */
export function mainModel(rows: readonly Judged[]): Pick<Verdict, 'model' | 'version' | 'threshold'> {
  const models = [...new Set(rows.map(({ model }) => model))];
  const shares = models.map((model) => rows.filter((row) => row.model === model));
  const [[{ model, version, threshold }]] = shares.sort((a, b) => b.length - a.length);
  return { model, version, threshold };
}

function confusionOf(counts: Confusion): Evaluation['confusion'] {
  return {
    true_positives: counts.truePositives,
    false_positives: counts.falsePositives,
    true_negatives: counts.trueNegatives,
    false_negatives: counts.falseNegatives,
  };
}

function worstMistakes(rows: readonly Judged[], count: number): Mistake[] {
  return rows
    .filter(({ paraphrase, label }) => Number(paraphrase) !== label)
    .sort((a, b) => Math.abs(b.score - b.label) - Math.abs(a.score - a.label))
    .slice(0, count)
    .map(({ line, text_a, text_b, label, score }) => ({ line, text_a, text_b, label, score }));
}

export function evaluate(
  rows: readonly Judged[],
  { skipped, mistakes, precision: wanted }: { skipped: number; mistakes: number; precision?: number },
): Evaluation {
  const estimates = byFigure((name) => {
    const one = measured(rows, name);
    return bootstrap(one.rows, one.metric);
  });
  const warnings: Evaluation['warnings'] = {};
  for (const code of rows.flatMap((row) => row.warnings)) warnings[code] = (warnings[code] ?? 0) + 1;
  return {
    format: 1,
    ...mainModel(rows),
    pairs: rows.length,
    positives: rows.filter(({ label }) => label === 1).length,
    skipped,
    ...byFigure((name) => estimates[name].value),
    intervals: byFigure((name) => [estimates[name].low, estimates[name].high]),
    confusion: confusionOf(confusion(decided(rows), 1)),
    best_threshold: bestF1Threshold(rows) ?? null,
    for_precision: wanted === undefined ? undefined : { wanted, reached: thresholdForPrecision(rows, wanted) ?? null },
    warnings,
    mistakes: worstMistakes(rows, mistakes),
  };
}
