// Tests that stay valid however often one looks. Each is a likelihood ratio with the alternative averaged over a
// prior. Under the null that is a martingale, whose chance of ever passing 1/α is at most α (Ville's inequality).

/** The most chance that an experiment between equal arms ever names a winner. */
export const ALPHA = 0.05;
/** Below that, since users who come back change their values: in simulation they raise the rate by half or more. */
export const TEST_LEVEL = 0.03;
/** The chance that a sound assignment is ever called a mismatch. */
export const RATIO_ALPHA = 0.001;
/** With fewer units than this, a mean is too far from normal to test. */
export const MIN_UNITS = 20;

/** The prior's standard deviation. A narrower one finds five points a little sooner, and a wide gap much later. */
const TYPICAL_GAP = 0.1;
/** The weight of the Dirichlet prior on the arms' shares, in units. */
const RATIO_PRIOR_UNITS = 20;

/** What is kept of one number from each unit. */
export interface Moments {
  units: number;
  sum: number;
  squares: number;
}

export interface Mean {
  units: number;
  value: number;
  /** Of the mean. */
  variance: number;
}

export interface Interval {
  value: number;
  low: number;
  high: number;
}

/**
 * The mean of numbers from `lowest` to 1. Its variance counts one more unit at each end of that range, so that a run
 * of equal values does not pass for certainty.
 */
export function meanOf({ units, sum, squares }: Moments, lowest: 0 | -1): Mean {
  const padded = units + 2;
  const spread = (squares + lowest ** 2 + 1 - (sum + lowest + 1) ** 2 / padded) / (padded - 1);
  return { units, value: sum / units, variance: spread / units };
}

/**
 * The gap between the accuracies of two sets of units. A small arm that has been lucky shows too little spread of its
 * own, so the variance is at least what the two arms give when they are pooled.
 */
export function differenceOf(first: Moments, second: Moments): Mean {
  const [one, other] = [meanOf(first, 0), meanOf(second, 0)];
  const units = first.units + second.units;
  const pooled = meanOf({ units, sum: first.sum + second.sum, squares: first.squares + second.squares }, 0);
  return {
    units: Math.min(first.units, second.units),
    value: one.value - other.value,
    variance: Math.max(one.variance + other.variance, pooled.variance * units * (1 / first.units + 1 / second.units)),
  };
}

/** The values that the normal-mixture sequential probability ratio test does not reject at level `alpha`. */
export function intervalOf({ units, value, variance }: Mean, lowest: 0 | -1, alpha = TEST_LEVEL): Interval {
  const widened = 1 + variance / TYPICAL_GAP ** 2;
  const logRatio = Math.log(widened * TYPICAL_GAP ** 2) - Math.log(variance * alpha ** 2);
  const radius = units < MIN_UNITS ? Infinity : Math.sqrt(variance * widened * logRatio);
  return { value, low: Math.max(lowest, value - radius), high: Math.min(1, value + radius) };
}

/** An always-valid p-value for units having fallen to the arms in these shares, by a Dirichlet mixture. */
export function sampleRatioP(counts: readonly number[], shares: readonly number[]): number {
  let seen = 0;
  let logRatio = 0;
  for (const [arm, share] of shares.entries()) {
    for (let earlier = 0; earlier < counts[arm]; earlier++, seen++) {
      logRatio += Math.log((RATIO_PRIOR_UNITS * share + earlier) / (RATIO_PRIOR_UNITS + seen) / share);
    }
  }
  return Math.min(1, Math.exp(-logRatio));
}
