import type { Experiment } from './declaration.ts';
import { differenceOf, type Interval, intervalOf, type Mean, meanOf, TEST_LEVEL } from './sequential.ts';
import type { Labelled } from './tallies.ts';

/** One arm's accuracy less another's. */
export interface Difference extends Interval {
  arm: string;
  against: string;
}

/** What the feedback says, up to some point. */
export interface AccuracyComparison {
  /** How many units have a label. */
  units: number;
  /** For each arm. `accuracy` is null until it has a label. */
  arms: { units: number; labels: number; accuracy: Interval | null }[];
  /** Each arm against each earlier one, once both have a label. */
  differences: Difference[];
  /** The arm that is more accurate than every other. */
  winner: string | null;
}

type Sums = Omit<Labelled, 'step' | 'arm'>;

function sumsOf(rows: readonly Labelled[]): Sums {
  const total = (column: (row: Labelled) => number): number => rows.reduce((sum, row) => sum + column(row), 0);
  return {
    units: total((row) => row.units),
    labels: total((row) => row.labels),
    sum: total((row) => row.sum),
    squares: total((row) => row.squares),
    shadow_sum: total((row) => row.shadow_sum),
    shadow_squares: total((row) => row.shadow_squares),
    gap_squares: total((row) => row.gap_squares),
  };
}

function sumsByArm({ mode, arms }: Experiment, rows: readonly Labelled[]): Sums[] {
  if (mode === 'split') return arms.map(({ name }) => sumsOf(rows.filter(({ arm }) => arm === name)));
  const served = sumsOf(rows);
  return [served, { ...served, sum: served.shadow_sum, squares: served.shadow_squares }];
}

/** A shadow judges the same pairs as the arm that answers, so each unit gives a gap of its own. */
function gapOf(mode: Experiment['mode'], later: Sums, earlier: Sums): Mean {
  if (mode === 'split') return differenceOf(later, earlier);
  return meanOf({ units: later.units, sum: later.sum - earlier.sum, squares: later.gap_squares }, -1);
}

function differencesOf({ mode, arms }: Experiment, sums: Sums[]): Difference[] {
  const pairs = arms.flatMap((_, later) => arms.slice(0, later).map((_, earlier) => [later, earlier]));
  return pairs
    .filter((pair) => pair.every((arm) => sums[arm].units > 0))
    .map(([later, earlier]) => ({
      arm: arms[later].name,
      against: arms[earlier].name,
      // The comparisons share the chance of a false winner.
      ...intervalOf(gapOf(mode, sums[later], sums[earlier]), -1, TEST_LEVEL / pairs.length),
    }));
}

export function compareAccuracy(experiment: Experiment, rows: readonly Labelled[]): AccuracyComparison {
  const sums = sumsByArm(experiment, rows);
  const differences = differencesOf(experiment, sums);
  const wins = (name: string): number =>
    differences.filter(({ arm, against, low, high }) => (arm === name && low > 0) || (against === name && high < 0))
      .length;
  return {
    units: sumsOf(rows).units,
    arms: sums.map((one) => ({
      units: one.units,
      labels: one.labels,
      accuracy: one.units > 0 ? intervalOf(meanOf(one, 0), 0) : null,
    })),
    differences,
    winner: experiment.arms.find(({ name }) => wins(name) === experiment.arms.length - 1)?.name ?? null,
  };
}
