// The steps of a Knowing recipe.
import { join } from 'node:path';
import {
  type ModelManifest,
  type ModelName,
  modelFolder,
  readVerifierManifest,
  type VerifierManifest,
} from '../../edge/core/artifacts/model.ts';
import { openPack } from '../../edge/core/knowledge/pack.ts';
import { type Calibration, unverifiedScore } from '../../edge/core/models/knowing/decide.ts';
import { folderReader, PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';
import { modelCard, verifierCard } from '../export/card.ts';
import { draftModel, type Folder, type Identity } from '../export/draft.ts';
import { carryOver, writeModel } from '../export/folder.ts';
import { articlesOf, buildOwnPack } from '../export/outline-pack.ts';
import { exportVerifier } from '../export/verifier.ts';
import { calibrate, UNCALIBRATED } from '../fit/calibrate.ts';
import { bestOf, trainRecipe, type Workspace } from '../fit/knowing.ts';
import { checkpointScores, prepareItems, type Trainable } from '../fit/knowing-task.ts';
import { trainVerifier } from '../fit/verifier.ts';
import { embeddedText } from '../knowledge/article.ts';
import { loadMix, termsOfRecipe } from '../recipes/mix.ts';
import { DEFAULT_VERIFIER, type Recipe, type VerifierRecipe } from '../recipes/recipe.ts';
import { DEFAULT_PACK } from '../recipes/recipes.ts';
import { refitToVerifier } from './refit.ts';
import { type Data, type Place, runSteps, type Steps } from './run.ts';

/** The most validation pairs on which the verifier's int8 files are held against its float weights. */
const AGREEMENT_PAIRS = 400;

export interface Fitted {
  model: Trainable;
  identity: Identity;
  workspace: Workspace;
  /** The verifier, where it was trained too. */
  verifier?: Folder<VerifierManifest>;
}

/** The steps after fitting, which a recipe and fine-tuning share. */
export async function runKnowing<Loaded extends Data>(
  steps: Pick<Steps<Loaded, Fitted, ModelManifest, Calibration>, 'load' | 'fit'>,
  place: Place,
): Promise<ModelManifest> {
  const manifest = await runSteps<Loaded, Fitted, ModelManifest, Calibration>(
    {
      ...steps,
      export: ({ model, identity, verifier }) => ({ ...draftModel(model, identity, UNCALIBRATED), verifier }),
      calibrate: async (_, served) => calibrate(await served()),
      async checkpointScores({ model, workspace: { retriever, outlineText } }, calibration, examples) {
        const items = await prepareItems(model, examples, retriever, outlineText);
        return checkpointScores(model, items).map((score) => unverifiedScore(calibration, score));
      },
      card: modelCard,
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

export function runRecipe(recipe: Recipe, place: Place): Promise<ModelManifest> {
  const { artifacts, out, runs } = place;

  async function load() {
    const validation = [...(await loadMix(recipe.calibrate, 'validation')).values()].flat();
    const test = await loadMix(recipe.test, 'test');
    const retriever = await openPack(folderReader(artifacts), `knowledge/${DEFAULT_PACK}`);
    const articles = recipe.outlineVectors === 'backbone' ? await articlesOf(retriever.manifest) : undefined;
    if (!articles) await carryOver(artifacts, out, `knowledge/${DEFAULT_PACK}`);
    return { validation, test, retriever, articles, carried: recipe.verifier ? undefined : await carryVerifier(place) };
  }

  async function fit({ retriever, articles, carried }: Awaited<ReturnType<typeof load>>): Promise<Fitted> {
    const { id, backbone, languages } = recipe;
    const outlineText = articles && ((title: string) => embeddedText(articles.get(title) ?? { title, text: '' }));
    const workspace = { retriever, outlineText, runs };
    const model = bestOf(await trainRecipe(recipe, workspace));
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
