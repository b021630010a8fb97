import { seededRandom } from '../core/random.ts';
import type { Scored } from './classification.ts';

/** A figure with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export type Metric = (rows: readonly Scored[]) => number;

const RESAMPLES = 1000;
const SEED = 1;

/** The indices that are drawn together: those of a group, or a row with no group alone. */
function unitsOf(rows: readonly Scored[]): number[][] {
  const units = new Map<string | number, number[]>();
  rows.forEach(({ group }, index) => {
    const unit = units.get(group ?? index);
    if (unit) unit.push(index);
    else units.set(group ?? index, [index]);
  });
  return [...units.values()];
}

function estimate(rows: readonly Scored[], statistic: (indices: number[]) => number): Estimate {
  const units = unitsOf(rows);
  const random = seededRandom(SEED);
  const draw = (): number[] => {
    const indices: number[] = [];
    for (let left = units.length; left > 0; left--) {
      for (const index of units[Math.floor(random() * units.length)]) indices.push(index);
    }
    return indices;
  };
  const values = Float64Array.from({ length: RESAMPLES }, () => statistic(draw()))
    .filter((value) => !Number.isNaN(value))
    .sort();
  const quantile = (share: number): number => values[Math.round(share * (values.length - 1))] ?? Number.NaN;
  return { value: statistic([...rows.keys()]), low: quantile(0.025), high: quantile(0.975) };
}

const pick = (rows: readonly Scored[], indices: number[]): Scored[] => indices.map((index) => rows[index]);

/**
 * A percentile interval. Resamples in which the metric is undefined are left out.
 * @example bootstrap(rows, (sample) => accuracy(sample, 0.5))
 */
export function bootstrap(rows: readonly Scored[], metric: Metric): Estimate {
  return estimate(rows, (indices) => metric(pick(rows, indices)));
}

/** One system's scores, and how to measure them (each system may have its own threshold). */
export interface Measured {
  rows: readonly Scored[];
  metric: Metric;
}

/** The first system's figure less the second's, for two that scored the same pairs in the same order. */
export function pairedBootstrap(first: Measured, second: Measured): Estimate {
  if (first.rows.length !== second.rows.length) {
    throw new RangeError(`Paired systems need the same rows, not ${first.rows.length} and ${second.rows.length}.`);
  }
  const difference = (indices: number[]): number =>
    first.metric(pick(first.rows, indices)) - second.metric(pick(second.rows, indices));
  return estimate(first.rows, difference);
}
