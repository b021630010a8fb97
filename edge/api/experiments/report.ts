import { z } from 'zod';
import { type AccuracyComparison, compareAccuracy } from './accuracy.ts';
import { type Experiment, sharesOf } from './declaration.ts';
import { ALPHA, RATIO_ALPHA, sampleRatioP } from './sequential.ts';
import type { Labelled, Tallies } from './tallies.ts';

const probability = z.number().min(0).max(1);
const interval = { value: z.number(), low: z.number(), high: z.number() };
const differences = z
  .array(z.object({ arm: z.string(), against: z.string(), ...interval }))
  .describe("Each arm's accuracy less each earlier arm's, with bounds that hold however often you look.");

const armReport = z.object({
  name: z.string(),
  model: z.string(),
  versions: z.array(z.string()).describe('Those of the model that answered, oldest first.'),
  share: probability.describe('Of the units, as the weights promise.'),
  units: z.int().describe('The users, keys and pairs with a recorded exposure.'),
  exposures: z.int().describe('The sampled requests. A batch that is assigned by pair counts once for each.'),
  pairs: z.int(),
  errors: z.int().describe('The exposures that failed on our side, or never ended.'),
  error_rate: probability.nullable().describe('The mean over units.'),
  tokens: z.int(),
  tokens_per_pair: z.number().nullable().describe('The mean over units.'),
  labelled_units: z.int(),
  labels: z.int(),
  accuracy: z.object(interval).nullable().describe('On feedback: the mean over units, with its bounds.'),
  compared_units: z.int().describe('In shadow mode, the units with a verdict from both arms.'),
  agreement: probability.nullable().describe('The share of their verdicts that are the same: the mean over units.'),
});

export const reportSchema = z.object({
  format: z.literal(1),
  name: z.string(),
  mode: z.enum(['split', 'shadow']),
  state: z.enum(['running', 'off', 'suspended']).describe("It is suspended while the deployment lacks an arm's model."),
  sample: probability.describe('The share of requests whose exposure is recorded.'),
  since: z.string().nullable().describe('The time of the oldest exposure that counts.'),
  conclusion: z.enum(['winner', 'not enough data', 'sample ratio mismatch']),
  winner: z.string().nullable().describe('The arm that is more accurate than every other.'),
  alpha: probability.describe('The most chance that equal arms are ever given a winner.'),
  arms: z.array(armReport),
  differences,
  sample_ratio: z
    .object({ p_value: probability, mismatch: z.boolean() })
    .nullable()
    .describe('Whether the arms have the units that their weights promise. Null in shadow mode.'),
  history: z
    .array(z.object({ labelled_units: z.int(), accuracy: z.array(probability.nullable()), differences }))
    .describe('The figures of the first so many labelled units, for plots.'),
});

/** What `GET /v1/experiments/{name}` gives. */
export type ExperimentReport = z.infer<typeof reportSchema>;

function armsOf(experiment: Experiment, tallies: Tallies, comparison: AccuracyComparison): ExperimentReport['arms'] {
  const shares = sharesOf(experiment);
  // Only the shadow's rows hold the agreement, which is both arms' alike.
  const compared = tallies.traffic.find(({ agreement }) => agreement !== null);
  return experiment.arms.map(({ name, model }, index) => {
    const traffic = tallies.traffic.find(({ arm }) => arm === name);
    const { units, labels, accuracy } = comparison.arms[index];
    return {
      name,
      model,
      versions: tallies.versions.filter(({ arm }) => arm === name).map(({ version }) => version),
      share: shares[index],
      units: traffic?.units ?? 0,
      exposures: traffic?.exposures ?? 0,
      pairs: traffic?.pairs ?? 0,
      errors: traffic?.errors ?? 0,
      error_rate: traffic?.error_rate ?? null,
      tokens: traffic?.tokens ?? 0,
      tokens_per_pair: traffic?.tokens_per_pair ?? null,
      labelled_units: units,
      labels,
      accuracy,
      compared_units: compared?.compared_units ?? 0,
      agreement: compared?.agreement ?? null,
    };
  });
}

function sampleRatioOf(arms: ExperimentReport['arms']): ExperimentReport['sample_ratio'] {
  const [counts, shares] = [arms.map(({ units }) => units), arms.map(({ share }) => share)];
  const p_value = sampleRatioP(counts, shares);
  return { p_value, mismatch: p_value < RATIO_ALPHA };
}

function historyOf(experiment: Experiment, labelled: readonly Labelled[]): ExperimentReport['history'] {
  return Array.from(new Set(labelled.map(({ step }) => step)), (last) => {
    const { units, arms, differences } = compareAccuracy(
      experiment,
      labelled.filter(({ step }) => step <= last),
    );
    return { labelled_units: units, accuracy: arms.map(({ accuracy }) => accuracy?.value ?? null), differences };
  });
}

export function reportOf(experiment: Experiment, state: ExperimentReport['state'], tallies: Tallies): ExperimentReport {
  const { name, mode, sample } = experiment;
  const comparison = compareAccuracy(experiment, tallies.labelled);
  const arms = armsOf(experiment, tallies, comparison);
  const sample_ratio = mode === 'split' ? sampleRatioOf(arms) : null;
  const winner = sample_ratio?.mismatch ? null : comparison.winner;
  const starts = tallies.traffic.map(({ since }) => since);
  return {
    format: 1,
    name,
    mode,
    state,
    sample,
    since: starts.length > 0 ? new Date(Math.min(...starts)).toISOString() : null,
    conclusion: sample_ratio?.mismatch ? 'sample ratio mismatch' : winner ? 'winner' : 'not enough data',
    winner,
    alpha: ALPHA,
    arms,
    differences: comparison.differences,
    sample_ratio,
    history: historyOf(experiment, tallies.labelled),
  };
}
