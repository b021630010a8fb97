import type { z } from 'zod';
import type { experimentAnswer } from '../answers.ts';
import { type AccuracyComparison, compareAccuracy } from './accuracy.ts';
import { type Experiment, sharesOf } from './declaration.ts';
import { ALPHA, RATIO_ALPHA, sampleRatioP } from './sequential.ts';
import type { Labelled, Tallies } from './tallies.ts';

/** What `GET /v1/experiments/{name}` gives. */
export type ExperimentReport = z.infer<typeof experimentAnswer>;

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
