// Exported files are evaluated by the code that serves them.
import { createLoader } from '../../edge/core/engine.ts';
import type { Host } from '../../edge/core/host.ts';
import { type Calibration, combine } from '../../edge/core/models/v1/combiner.ts';
import { acceptPair, type Observation, observe, read, type Stages } from '../../edge/core/session.ts';
import type { CheckOptions } from '../../edge/core/types.ts';
import type { Scored } from '../../edge/evaluation/classification.ts';
import type { Example } from '../data/example.ts';
import { mapWithProgress } from '../progress.ts';
import { rememberingFirstStage, rememberingVerifier } from './remember.ts';

export interface Observed extends Observation {
  example: Example;
}

/** `runs` is where the models' answers are kept. */
export async function openStages(host: Host, runs: string, options: CheckOptions = {}): Promise<Stages> {
  const loader = createLoader(host, { openVerifier: (name) => rememberingVerifier(host, name, runs) });
  return rememberingFirstStage(await loader.stagesFor(options), host, runs);
}

export function observeExamples(title: string, stages: Stages, examples: readonly Example[]): Promise<Observed[]> {
  return mapWithProgress(title, examples, async (some) => {
    const readings = some.map((example) => read(stages, acceptPair(example)));
    return (await observe(stages, readings)).map((observation, index) => ({ ...observation, example: some[index] }));
  });
}

export const scoredBy = (observed: readonly Observed[], scoreOf: (one: Observed) => number): Scored[] =>
  observed.map((one) => ({ score: scoreOf(one), label: one.example.label, group: one.example.group }));

/** The scores that a check gives, with or without the verifier. */
export const servedScores = (observed: readonly Observed[], calibration: Calibration, verify: boolean): Scored[] =>
  scoredBy(observed, ({ prediction, verification }) =>
    combine(calibration, prediction, verify ? verification : undefined),
  );

export const bySet = (observed: readonly Observed[]): Map<string, Observed[]> =>
  Map.groupBy(observed, ({ example }) => example.source);
