// `npm run train -- MODEL --data FILE`: a shipped model, trained further on its owner's pairs.
import { type ModelManifest, modelFolder, readCatalogue } from '../edge/core/artifacts/model.ts';
import { openPack } from '../edge/core/knowledge/pack.ts';
import type { Example } from './data/example.ts';
import { type SetName, termsOf } from './data/sets.ts';
import { splitByText } from './data/split-by-text.ts';
import { figuresOf } from './evaluate/figures.ts';
import { observeExamples, openStages, servedScores } from './evaluate/observe.ts';
import { importModel, type Provenance } from './export/draft.ts';
import { carryOver } from './export/folder.ts';
import { finishModel } from './finish.ts';
import { fingerprintOf } from './fit/checkpoint.ts';
import { loadMix } from './recipes/mix.ts';
import { type FineTuning, OWN_DATA } from './recipes/recipe.ts';
import type { Folders, HostOf } from './run-recipe.ts';
import { trainFrom } from './train.ts';

export interface FineTuned {
  manifest: ModelManifest;
  /** On the test part of the owner's pairs, each model at its own threshold. */
  before: Record<string, number>;
  after: Record<string, number>;
}

export async function fineTune(
  id: string,
  pairs: readonly Pick<Example, 'text_a' | 'text_b' | 'label' | 'group'>[],
  { schedule, keepReversals, seed }: FineTuning,
  { artifacts, out, runs }: Folders,
  hostOf: HostOf,
): Promise<FineTuned> {
  const examples = pairs.map(({ text_a, text_b, label, group }) => ({
    text_a,
    text_b,
    label,
    group,
    target: label,
    source: OWN_DATA,
  }));
  const { train, validation, test, setAside } = splitByText(examples, seed);
  console.error(
    `Split into ${train.length} training, ${validation.length} validation and ${test.length} test pairs that share no text.` +
      (setAside > 0 ? ` ${setAside} pairs that would have joined two parts are set aside.` : ''),
  );

  const host = await hostOf(artifacts);
  const { models } = await readCatalogue(host.read);
  if (!models.includes(id))
    throw new Error(`${artifacts} has no model ${id} to start from. It has: ${models.join(', ')}.`);
  const { model, manifest: shipped, calibration } = await importModel(host.read, id);
  const {
    knowledge: { pack },
    verifier,
    terms,
    training,
  } = shipped;
  for (const folder of [`knowledge/${pack}`, modelFolder(verifier.id)]) await carryOver(artifacts, out, folder);

  const observed = await observeExamples('Before', await openStages(host, runs, { model: id }), test);
  const before = figuresOf(servedScores(observed, calibration, true), shipped.threshold);

  const workspace = { retriever: await openPack(host.read, `knowledge/${pack}`), runs };
  // Each file and each starting model gets a checkpoint of its own, so a second fine-tuning never meets the first's.
  const name = `fine-tuning-${fingerprintOf([shipped.version, schedule, examples], new Map()).slice(0, 8)}`;
  const tuned = await trainFrom(
    model,
    { name, schedule, freezeWords: true, blend: 1 },
    { train, validation: [validation] },
    workspace,
    seed,
  );

  const own = { name: OWN_DATA, licence: "Supplied by the model's owner", commercial: null };
  const seen = [...terms.data, ...Object.keys(keepReversals).map((set) => termsOf(set as SetName)), own];
  const identity = {
    id,
    backbone: (training as Provenance).backbone,
    pack,
    verifier,
    terms: { commercial: terms.commercial, data: [...new Map(seen.map((set) => [set.name, set])).values()] },
  };
  const calibrateOn = [...validation, ...[...(await loadMix(keepReversals, 'validation')).values()].flat()];
  const manifest = await finishModel(
    tuned,
    { identity, calibrateOn, prior: calibration, testOn: test, out, host: await hostOf(out) },
    workspace,
  );
  return { manifest, before, after: manifest.metrics[OWN_DATA] };
}
