// `npm run train -- MODEL --data FILE`: both stages of a shipped model, trained further on its owner's pairs.
import { type ModelManifest, readCatalogue } from '../../edge/core/artifacts/model.ts';
import { openPack } from '../../edge/core/knowledge/pack.ts';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { folderReader } from '../../edge/node/host.ts';
import type { Example } from '../data/example.ts';
import { splitByText } from '../data/split-by-text.ts';
import { figuresOf } from '../evaluate/figures.ts';
import { observe, servedScores } from '../evaluate/observe.ts';
import { importModel, type Provenance } from '../export/draft.ts';
import { carryOver } from '../export/folder.ts';
import { asInt8Again } from '../export/graphs.ts';
import { exportVerifier, importVerifier } from '../export/verifier.ts';
import { fingerprintOf } from '../fit/checkpoint.ts';
import { trainFrom } from '../fit/knowing.ts';
import { teachVerifier } from '../fit/verifier.ts';
import { loadMix, termsOfMixes, withTerms } from '../recipes/mix.ts';
import { type FineTuning, OWN_DATA } from '../recipes/recipe.ts';
import { type Fitted, runKnowing, verifierSource } from './knowing.ts';
import type { Place } from './run.ts';

export interface FineTuned {
  manifest: ModelManifest;
  /** On the test part of the owner's pairs, each model at its own threshold. */
  before: Record<string, number>;
  after: Record<string, number>;
}

const OWN_TERMS = { name: OWN_DATA, licence: "Supplied by the model's owner", commercial: null };

export async function fineTune(
  id: string,
  pairs: readonly Pick<Example, 'text_a' | 'text_b' | 'label' | 'group'>[],
  { schedule, verifierSchedule, rehearse, keepReversals, seed }: FineTuning,
  place: Place,
): Promise<FineTuned> {
  const { artifacts, out, runs, hostOf } = place;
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
  const { model, manifest: shipped } = await importModel(host.read, id);
  const before = figuresOf(servedScores(await observe('Before', host, test, { runs, model: id })), shipped.threshold);
  const { pack } = shipped.knowledge;
  const seen = [...termsOfMixes([rehearse, keepReversals]).data, OWN_TERMS];

  async function load() {
    await carryOver(artifacts, out, `knowledge/${pack}`);
    const ours = [...(await loadMix(keepReversals, 'validation')).values()].flat();
    return { validation: [...validation, ...ours], test: new Map([[OWN_DATA, test]]) };
  }

  async function fit(data: { validation: Example[] }): Promise<Fitted> {
    const workspace = { retriever: await openPack(host.read, `knowledge/${pack}`), runs };
    // Each file and each starting model gets a checkpoint of its own, so a second fine-tuning never meets the first's.
    const name = `fine-tuning-${fingerprintOf([shipped.version, schedule, examples], new Map()).slice(0, 8)}`;
    const firstStage = { name, schedule, freezeWords: true, blend: 1 };
    const tuned = await trainFrom(model, firstStage, { train, validation: [validation] }, workspace, seed);

    const source = await verifierSource(artifacts, shipped.verifier.id);
    const start = await importVerifier(folderReader(source), shipped.verifier.id);
    const ours = shuffled([...(await loadMix(rehearse, 'train')).values()].flat(), seededRandom(seed));
    const taught = await teachVerifier(
      { ...start, terms: withTerms(start.terms, seen) },
      { name: `${name}-verifier`, schedule: verifierSchedule },
      { train: [...train, ...ours.slice(0, train.length)], validation: [validation] },
      runs,
    );
    const verifier = await exportVerifier(taught, host, data.validation.slice(0, 400), asInt8Again);

    const { backbone } = shipped.training as Provenance;
    const terms = withTerms(shipped.terms, [...start.terms.data, ...seen]);
    const identity = { id, backbone, languages: shipped.languages, pack, verifier: verifier.manifest, terms };
    return { model: tuned, identity, workspace, verifier, store: asInt8Again };
  }

  const manifest = await runKnowing({ load, fit }, place);
  return { manifest, before, after: manifest.metrics[OWN_DATA] };
}
