// `npm run train -- RECIPE`: train, export, calibrate and evaluate.
import { join } from 'node:path';
import { type ModelManifest, modelFolder, readVerifierManifest } from '../edge/core/artifacts/model.ts';
import type { Host } from '../edge/core/host.ts';
import { openPack } from '../edge/core/knowledge/pack.ts';
import { type SetName, termsOf } from './data/sets.ts';
import { ENGLISH_WIKIPEDIA } from './data/texts.ts';
import { carryOver } from './export/folder.ts';
import { articlesOf, buildOwnPack } from './export/outline-pack.ts';
import { VERIFIER_ID } from './export/verifier.ts';
import { finishModel } from './finish.ts';
import { embeddedText } from './knowledge/article.ts';
import { loadMix } from './recipes/mix.ts';
import type { Recipe } from './recipes/recipe.ts';
import { DEFAULT_PACK } from './recipes/recipes.ts';
import { bestOf, trainRecipe, type Workspace } from './train.ts';

export interface Folders {
  /** The artifacts folder that supplies the pack and the verifier. */
  artifacts: string;
  /** The artifacts folder that gets the model, and copies of what it needs. */
  out: string;
  /** For checkpoints. */
  runs: string;
}

/** Gives a host that reads the artifacts folder named. */
export type HostOf = (artifacts: string) => Promise<Host>;

export async function runRecipe(
  recipe: Recipe,
  { artifacts, out, runs }: Folders,
  hostOf: HostOf,
): Promise<ModelManifest> {
  // Whatever can be refused comes before the hours of training.
  const calibrateOn = [...(await loadMix(recipe.calibrate, 'validation')).values()].flat();
  const testOn = [...(await loadMix(recipe.test, 'test')).values()].flat();
  const { read } = await hostOf(artifacts);
  const { version } = await readVerifierManifest(read, VERIFIER_ID);
  const retriever = await openPack(read, `knowledge/${DEFAULT_PACK}`);
  const articles = recipe.outlineVectors === 'backbone' ? await articlesOf(retriever.manifest) : undefined;
  await carryOver(artifacts, out, modelFolder(VERIFIER_ID));
  if (!articles) await carryOver(artifacts, out, `knowledge/${DEFAULT_PACK}`);

  const outlineText = articles && ((title: string) => embeddedText(articles.get(title) ?? { title, text: '' }));
  const workspace: Workspace = { retriever, outlineText, runs };
  const model = bestOf(await trainRecipe(recipe, workspace));
  const pack = articles ? recipe.id : DEFAULT_PACK;
  if (articles)
    await buildOwnPack(recipe.id, model, retriever.manifest, articles.values(), join(out, 'knowledge', pack));

  const identity = {
    id: recipe.id,
    backbone: recipe.backbone,
    pack,
    verifier: { id: VERIFIER_ID, version },
    terms: termsOfRecipe(recipe),
  };
  const finishing = { identity, calibrateOn, effort: recipe.effort, testOn, out, host: await hostOf(out) };
  return finishModel(model, finishing, workspace);
}

/** Of every set that decided a weight, the choice of a checkpoint or the calibration. */
export function termsOfRecipe(recipe: Recipe): ModelManifest['terms'] {
  const fitted = ({ after, train, validate, distil }: Recipe): string[] => [
    ...(after ? fitted(after) : []),
    ...Object.keys({ ...train, ...validate, ...distil?.pairs }),
  ];
  const data = [...new Set([...fitted(recipe), ...Object.keys(recipe.calibrate)])].map((name) =>
    termsOf(name as SetName),
  );
  if (Object.keys(recipe.distil?.sentences ?? {}).length > 0) data.push(ENGLISH_WIKIPEDIA);
  return { commercial: data.every(({ commercial }) => commercial === true), data };
}
