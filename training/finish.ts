// From trained weights to a model that can be served: export, calibrate, evaluate, write.
import type { ModelManifest } from '../edge/core/artifacts/model.ts';
import type { Host } from '../edge/core/host.ts';
import { type Calibration, combine } from '../edge/core/models/v1/combiner.ts';
import type { ReadingLimits } from '../edge/core/models/v1/reading-limits.ts';
import { seededRandom, shuffled } from '../edge/core/random.ts';
import type { Example } from './data/example.ts';
import { agreement, figuresOf, rounded } from './evaluate/figures.ts';
import { bySet, type Observed, observeExamples, openStages, servedScores } from './evaluate/observe.ts';
import { modelCard } from './export/card.ts';
import { calibrated, draftModel, draftReader, type Identity } from './export/draft.ts';
import { listModel, writeModel } from './export/folder.ts';
import { calibrate, UNCALIBRATED } from './fit/calibrate.ts';
import { checkpointScores, prepareItems } from './fit/knowing-task.ts';
import type { Trainable, Workspace } from './train.ts';

/** The most test pairs on which the int8 files are held against the float checkpoint. */
const AGREEMENT_PAIRS = 600;

export interface Finishing {
  identity: Identity;
  /** Validation pairs. */
  calibrateOn: Example[];
  /** A calibration to start from and stay near, when there are few pairs. */
  prior?: Calibration;
  /** Defaults to the prior's. */
  effort?: ReadingLimits;
  testOn: Example[];
  /** The artifacts folder to write into. It holds the pack and the verifier already, and `host` reads it. */
  out: string;
  host: Host;
}

export async function finishModel(
  model: Trainable,
  finishing: Finishing,
  workspace: Workspace,
): Promise<ModelManifest> {
  const { identity, calibrateOn, prior, effort, testOn, out, host } = finishing;
  const draft = draftModel(model, identity, UNCALIBRATED);
  const draftHost = { ...host, read: draftReader(draft, host.read) };
  const stages = await openStages(draftHost, workspace.runs);
  const inFull = await observeExamples('Calibrating', stages, calibrateOn);
  const { calibration, threshold } = calibrate(inFull, prior, effort);
  const { manifest, files } = calibrated(draft, calibration, threshold);

  const sets = bySet(await observeExamples('Evaluating', { ...stages, calibration }, testOn));
  for (const [name, observed] of sets) {
    manifest.metrics[name] = figuresOf(servedScores(observed, calibration, true), threshold);
    manifest.metrics[`${name}, unverified`] = figuresOf(servedScores(observed, calibration, false), threshold);
  }
  const firstSet = shuffled([...sets.values()][0], seededRandom(1)).slice(0, AGREEMENT_PAIRS);
  const verdictOf = (one: Observed, raw_score: number): boolean =>
    combine(calibration, { ...one.prediction, raw_score }) >= threshold;
  const examples = firstSet.map(({ example }) => example);
  const floats = checkpointScores(
    model,
    await prepareItems(model, examples, workspace.retriever, workspace.outlineText),
  );
  const same = agreement(
    firstSet.map((one) => verdictOf(one, one.prediction.raw_score)),
    firstSet.map((one, index) => verdictOf(one, floats[index])),
  );
  manifest.metrics.int8 = { pairs: firstSet.length, agreement: rounded(same) };

  await writeModel(out, manifest, files, modelCard(manifest));
  await listModel(out, manifest.id);
  return manifest;
}
