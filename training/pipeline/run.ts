// The one path from a recipe to a model that can be served: load, fit, export, calibrate, measure, and write with a card.

import type { ServedManifest } from '../../edge/core/artifacts/model.ts';
import type { Host } from '../../edge/core/host.ts';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import type { Example } from '../data/example.ts';
import { agreement, figuresOf, rounded } from '../evaluate/figures.ts';
import { type Observed, observe, servedScores } from '../evaluate/observe.ts';
import { verifierCard } from '../export/card.ts';
import { calibrated, type Draft, draftReader } from '../export/draft.ts';
import { listModel, writeModel } from '../export/folder.ts';
import type { Profile } from '../recipes/recipe.ts';

/** The most test pairs on which the int8 files are held against the float checkpoint. */
const AGREEMENT_PAIRS = 600;

export interface Place {
  /** The artifacts folder that supplies the pack, the verifier and a model to start from. */
  artifacts: string;
  /** The artifacts folder that gets the model, and copies of what it needs. */
  out: string;
  /** For checkpoints. */
  runs: string;
  profile: Profile;
  /** Gives a host that reads the artifacts folder named. */
  hostOf(artifacts: string): Promise<Host>;
}

export interface Data {
  validation: Example[];
  /** Pairs for the card's figures, by name. */
  test: Map<string, Example[]>;
}

/** What a family of models does at each step. */
export interface Steps<Loaded extends Data, Model, Manifest extends ServedManifest, Calibration> {
  /** Whatever can be refused is refused here, before the hours of training. */
  load(): Promise<Loaded>;
  fit(data: Loaded): Promise<Model>;
  /** With a calibration under which every stage reads every pair. */
  export(model: Model): Draft<Manifest>;
  /** `served` gives what the exported files say of the validation pairs. */
  calibrate(model: Model, served: () => Promise<Observed[]>): Promise<{ calibration: Calibration; threshold: number }>;
  /** What the float weights score, without a verifier. Absent where no weight has changed. */
  checkpointScores?(model: Model, calibration: Calibration, examples: Example[]): Promise<number[]>;
  card(manifest: Manifest): string;
}

export async function runSteps<Loaded extends Data, Model, Manifest extends ServedManifest, Calibration>(
  steps: Steps<Loaded, Model, Manifest, Calibration>,
  { out, runs, hostOf }: Omit<Place, 'artifacts'>,
): Promise<Manifest> {
  const data = await steps.load();
  const model = await steps.fit(data);
  const exported = steps.export(model);

  const host = await hostOf(out);
  const serve = (title: string, draft: Draft<Manifest>, examples: Example[]): Promise<Observed[]> =>
    observe(title, { ...host, read: draftReader(draft, host.read) }, examples, { runs });
  const { calibration, threshold } = await steps.calibrate(model, () =>
    serve('Calibrating', exported, data.validation),
  );
  const draft = calibrated(exported, calibration, threshold);
  const { manifest, files, verifier } = draft;

  const sources = [...data.test].flatMap(([source, examples]) => examples.map((example) => ({ ...example, source })));
  const sets = Map.groupBy(await serve('Evaluating', draft, sources), ({ example }) => example.source);
  for (const [name, observed] of sets) {
    manifest.metrics[name] = figuresOf(servedScores(observed), threshold);
    if (manifest.kind === 'knowing')
      manifest.metrics[`${name}, unverified`] = figuresOf(servedScores(observed, false), threshold);
  }
  if (steps.checkpointScores) {
    const sample = shuffled([...sets.values()][0], seededRandom(1)).slice(0, AGREEMENT_PAIRS);
    const floats = await steps.checkpointScores(
      model,
      calibration,
      sample.map(({ example }) => example),
    );
    const same = agreement(
      sample.map(({ unverified }) => unverified >= threshold),
      floats.map((score) => score >= threshold),
    );
    manifest.metrics.int8 = { pairs: sample.length, agreement: rounded(same) };
  }

  if (verifier) await writeModel(out, verifier.manifest, verifier.files, verifierCard(verifier.manifest));
  await writeModel(out, manifest, files, steps.card(manifest));
  await listModel(out, manifest.id);
  return manifest;
}
