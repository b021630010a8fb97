// Exported files are evaluated by the code that serves them.
import { readCatalogue, readKnowingManifest } from '../../edge/core/artifacts/model.ts';
import type { Host } from '../../edge/core/host.ts';
import { type ContextOptions, createModelContext } from '../../edge/core/models/context.ts';
import { openKnowing } from '../../edge/core/models/knowing/model.ts';
import { predict, read, type Stages } from '../../edge/core/models/knowing/stages.ts';
import { type Calibration, combine } from '../../edge/core/models/v1/combiner.ts';
import { type Observation, observe } from '../../edge/core/models/v1/decide.ts';
import { acceptPair } from '../../edge/core/prepare.ts';
import type { CheckOptions } from '../../edge/core/types.ts';
import { createWork } from '../../edge/core/work.ts';
import type { Scored } from '../../edge/evaluation/classification.ts';
import type { Example } from '../data/example.ts';
import { mapWithProgress } from '../progress.ts';
import { rememberingFirstStage, rememberingVerifier } from './remember.ts';

export interface Observed extends Observation {
  example: Example;
}

export async function loadStages(
  host: Host,
  { model, verify = true }: CheckOptions,
  options?: ContextOptions,
): Promise<Stages<Calibration>> {
  const manifest = await readKnowingManifest(host.read, model ?? (await readCatalogue(host.read)).models[0]);
  const { stages } = openKnowing(manifest, createModelContext(host, options));
  return stages({ verify, explain: false, keepTokens: 4096 }, createWork(host));
}

/** `runs` is where the models' answers are kept. */
export async function openStages(host: Host, runs: string, options: CheckOptions = {}): Promise<Stages<Calibration>> {
  const stages = await loadStages(host, options, { openVerifier: (name) => rememberingVerifier(host, name, runs) });
  return rememberingFirstStage(stages, host, runs);
}

export function observeExamples(
  title: string,
  stages: Stages<Calibration>,
  examples: readonly Example[],
): Promise<Observed[]> {
  return mapWithProgress(title, examples, async (some) => {
    const readings = some.map((example) => read(stages, acceptPair(example)));
    const observations = await observe(stages, await predict(stages, readings));
    return observations.map((observation, index) => ({ ...observation, example: some[index] }));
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
