// The steps of a Knowing recipe.
import { join } from 'node:path';
import {
  MODEL_FORMAT,
  type ModelManifest,
  type ModelName,
  modelFolder,
  readModelJson,
  readVerifierManifest,
  type VerifierManifest,
} from '../../edge/core/artifacts/model.ts';
import { openPack, type Pack } from '../../edge/core/knowledge/pack.ts';
import { type Calibration, unverifiedScore } from '../../edge/core/models/knowing/decide.ts';
import { folderReader, PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';
import { termPairs } from '../data/terms.ts';
import { LEAD_TERMS } from '../data/texts.ts';
import { rounded } from '../evaluate/figures.ts';
import { modelCard, verifierCard } from '../export/card.ts';
import { draftModel, type Folder, type Identity, importModel, type Provenance } from '../export/draft.ts';
import { carryOver, writeModel } from '../export/folder.ts';
import type { Store } from '../export/graphs.ts';
import { buildOwnPack } from '../export/outline-pack.ts';
import { keepingEncoder } from '../export/reexport.ts';
import { exportVerifier } from '../export/verifier.ts';
import { calibrate, fitVerified, UNCALIBRATED } from '../fit/calibrate.ts';
import { bestOf, trainRecipe, type Workspace } from '../fit/knowing.ts';
import { checkpointScores, prepareItems, type Trainable } from '../fit/knowing-task.ts';
import { teachKnowledge } from '../fit/knowledge-head.ts';
import { trainVerifier } from '../fit/verifier.ts';
import { embeddedText } from '../knowledge/article.ts';
import { atHand, leadsOf } from '../knowledge/leads.ts';
import { loadMix, termsOfKnowledge, termsOfRecipe, withTerms } from '../recipes/mix.ts';
import { DEFAULT_VERIFIER, type Recipe, type VerifierRecipe } from '../recipes/recipe.ts';
import { DEFAULT_PACK } from '../recipes/recipes.ts';
import { refitToVerifier } from './refit.ts';
import { type Data, type Place, runSteps, type Steps } from './run.ts';

/** The most validation pairs on which the verifier's int8 files are held against its float weights. */
const AGREEMENT_PAIRS = 400;
const CALIBRATING_TERMS = 600;

export interface Fitted {
  model: Trainable;
  identity: Identity;
  workspace: Workspace;
  /** The verifier, where it was trained too. */
  verifier?: Folder<VerifierManifest>;
  store?: Store;
}

type KnowingSteps<Loaded extends Data> = Steps<Loaded, Fitted, ModelManifest, Calibration>;

/** The steps after fitting, which a recipe and fine-tuning share. */
export async function runKnowing<Loaded extends Data>(
  steps: Pick<KnowingSteps<Loaded>, 'load' | 'fit'> & Partial<KnowingSteps<Loaded>>,
  place: Place,
): Promise<ModelManifest> {
  const manifest = await runSteps<Loaded, Fitted, ModelManifest, Calibration>(
    {
      export: ({ model, identity, verifier, store }) => ({
        ...draftModel(model, identity, UNCALIBRATED, store),
        verifier,
      }),
      calibrate: async (_, served) => calibrate(await served()),
      async checkpointScores({ model, workspace: { retriever, outlineText } }, calibration, examples) {
        const items = await prepareItems(model, examples, retriever, outlineText);
        return checkpointScores(model, items).map((score) => unverifiedScore(calibration, score));
      },
      card: modelCard,
      ...steps,
    },
    place,
  );
  await refitToVerifier(place);
  return manifest;
}

/** The artifacts folder whose verifier a new model gets. One of format 1 or 2 is a frozen entailment model, and no use. */
export async function verifierSource(artifacts: string, id = DEFAULT_VERIFIER): Promise<string> {
  const { format } = await readVerifierManifest(folderReader(artifacts), id);
  return format < 3 ? PACKAGE_ARTIFACTS : artifacts;
}

async function carryVerifier({ artifacts, out }: Place): Promise<ModelName> {
  await carryOver(await verifierSource(artifacts), out, modelFolder(DEFAULT_VERIFIER));
  return readVerifierManifest(folderReader(out), DEFAULT_VERIFIER);
}

async function verifierBy(
  recipe: VerifierRecipe,
  { artifacts, runs, hostOf }: Place,
): Promise<Folder<VerifierManifest>> {
  const [sample] = (await loadMix(recipe.validate, 'validation')).values();
  return exportVerifier(await trainVerifier(recipe, runs), await hostOf(artifacts), sample.slice(0, AGREEMENT_PAIRS));
}

/** The verifier alone. */
export async function runVerifierRecipe(recipe: VerifierRecipe, place: Place): Promise<VerifierManifest> {
  const { manifest, files } = await verifierBy(recipe, place);
  await writeModel(place.out, manifest, files, verifierCard(manifest));
  await refitToVerifier(place);
  return manifest;
}

const packOf = (artifacts: string): Promise<Pack> => openPack(folderReader(artifacts), `knowledge/${DEFAULT_PACK}`);

/** A recipe's pairs, and the step that gives a model its knowledge head. */
async function loadPairs(
  { calibrate, test, knowledge }: Recipe,
  { artifacts, runs }: Place,
): Promise<Data & { teach(model: Trainable): Promise<Trainable> }> {
  const data = {
    validation: [...(await loadMix(calibrate, 'validation')).values()].flat(),
    test: await loadMix(test, 'test'),
  };
  if (!knowledge) return { ...data, teach: async (model) => model };
  // The head suits any pack, so one whose leads are not at hand leaves the teaching to the package's.
  const own = await packOf(artifacts);
  const retriever = atHand(own.manifest).sources.length > 0 ? own : await packOf(PACKAGE_ARTIFACTS);
  const terms = await termPairs(retriever, knowledge.terms);
  return {
    validation: [...data.validation, ...terms.validation.slice(0, CALIBRATING_TERMS)],
    test: data.test.set(LEAD_TERMS, terms.test),
    teach: (model) => teachKnowledge(model, knowledge, terms, { retriever, runs }),
  };
}

/** The knowledge head alone, on the artifacts' own model. Ordinary pairs keep their scores, so the calibration stays. */
export async function runKnowledgeRecipe(recipe: Recipe, place: Place): Promise<ModelManifest> {
  const { artifacts, out, runs } = place;
  const read = folderReader(artifacts);
  const { model, manifest } = await importModel(read, recipe.id);
  const { backbone, config } = manifest.training as Provenance;
  if (config.encoder !== 'aligned' || manifest.format < MODEL_FORMAT)
    throw new Error(`The ${recipe.id} of ${artifacts} is too old for this recipe. Train ${recipe.id} whole.`);
  const old = await readModelJson<Calibration>(read, manifest, 'calibration.json');
  await carryOver(artifacts, out, `knowledge/${DEFAULT_PACK}`);
  const terms = withTerms(manifest.terms, termsOfKnowledge(recipe));
  const identity = { id: recipe.id, backbone, pack: DEFAULT_PACK, verifier: await carryVerifier(place), terms };
  const kept = {
    identity,
    workspace: { retriever: await packOf(artifacts), runs },
    store: await keepingEncoder(read, manifest),
  };
  return runKnowing(
    {
      load: () => loadPairs(recipe, place),
      fit: async ({ teach }) => ({ ...kept, model: await teach(model) }),
      async calibrate(_, served) {
        const { known = 0, same } = fitVerified(await served());
        const verified = { ...old.verified, known: rounded((old.verified.same * known) / same || 0) };
        return { calibration: { ...old, verified }, threshold: manifest.threshold };
      },
    },
    place,
  );
}

export function runRecipe(recipe: Recipe, place: Place): Promise<ModelManifest> {
  const { artifacts, out, runs } = place;

  async function load() {
    const pairs = await loadPairs(recipe, place);
    const retriever = await packOf(artifacts);
    const articles =
      recipe.outlineVectors === 'backbone'
        ? new Map((await leadsOf(retriever.manifest)).map((article) => [article.title, article]))
        : undefined;
    if (!articles) await carryOver(artifacts, out, `knowledge/${DEFAULT_PACK}`);
    return { ...pairs, retriever, articles, carried: recipe.verifier ? undefined : await carryVerifier(place) };
  }

  async function fit({ retriever, articles, carried, teach }: Awaited<ReturnType<typeof load>>): Promise<Fitted> {
    const { id, backbone, languages } = recipe;
    const outlineText = articles && ((title: string) => embeddedText(articles.get(title) ?? { title, text: '' }));
    const workspace = { retriever, outlineText, runs };
    const model = await teach(bestOf(await trainRecipe(recipe, workspace)));
    if (articles) await buildOwnPack(id, model, retriever.manifest, articles.values(), join(out, 'knowledge', id));
    const verifier = recipe.verifier && (await verifierBy(recipe.verifier, place));
    const named = (verifier?.manifest ?? carried) as ModelName;
    const identity = {
      id,
      backbone,
      languages,
      pack: articles ? id : DEFAULT_PACK,
      verifier: named,
      terms: termsOfRecipe(recipe),
    };
    return { model, identity, workspace, verifier };
  }
  return runKnowing({ load, fit }, place);
}
