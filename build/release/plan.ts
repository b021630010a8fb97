// The intake stage: what the next release would be made from, worked out before any of it is made.

import { infoOf, readCatalogue, readModelManifest } from '../../edge/core/artifacts/model.ts';
import { describeFile } from '../../edge/node/hashes.ts';
import { folderReader } from '../../edge/node/host.ts';
import { requireFolder } from '../../edge/origin/server.ts';
import type { Profile } from '../../training/recipes/recipe.ts';
import type { Config, ModelConfig } from './config.ts';
import { describeFolder, hashOf } from './files.ts';
import { type Intake, takeIn } from './intake.ts';
import { type PackPlan, planPack } from './knowledge.ts';
import type { Stages } from './stages.ts';
import type { Release } from './store.ts';
import {
  planTraining,
  type Retrained,
  recipeNamed,
  rehearsal,
  type Setting,
  type TrainingPlan,
  whyTooFew,
} from './train.ts';

export interface Plan {
  /** A hash of all that the candidate is made from. */
  inputs: string;
  /** The same for the artifacts as they are, with the glossary and the collections but nothing retrained. */
  baseInputs: string;
  setting: Setting;
  pack?: PackPlan;
  training: TrainingPlan[];
  /** Models that stay as the live release has them. */
  kept: Retrained[];
  intakes: Map<string, Intake>;
}

/** What the model reads. Only one that reads English, among others or alone, can be fine-tuned. */
async function languagesOf(id: string, { recipe }: ModelConfig, artifacts: string): Promise<string[]> {
  if (recipe !== undefined) {
    const made = recipeNamed(recipe);
    if (made.id === id) return made.languages ?? [made.language];
    throw new Error(`models.${id}.recipe: ${recipe} makes the model ${made.id}. Name it by that id.`);
  }
  const read = folderReader(artifacts);
  const { models } = await readCatalogue(read);
  if (models.includes(id)) return infoOf(await readModelManifest(read, id)).languages;
  const cure = `Give it a recipe, or use one of: ${models.join(', ')}.`;
  throw new Error(`models.${id}: ${artifacts} has no such model. ${cure}`);
}

function summaryOf(id: string, { pairs, data, heldOut }: Intake, shortage?: string): string {
  if (data.length === 0) return `${id}: no labelled pairs`;
  const sources = data.length > 3 ? `${data.length} sources` : data.map(({ name }) => name).join(', ');
  const frozen = heldOut > 0 ? `, and ${heldOut} kept out because they are frozen` : '';
  return `${id}: ${pairs.length} pairs from ${sources}${frozen}${shortage ? `. They wait: ${shortage}` : ''}`;
}

async function describeBundle({ glossary, collections, faqs }: Config): Promise<unknown> {
  const ofFaqs = Object.entries(faqs).map(([name, path]) => [`faqs.${name}`, path]);
  const files = [['', glossary], ...Object.entries(collections), ...ofFaqs].filter(([, path]) => path !== undefined);
  const describe = async ([name, path = '']: (string | undefined)[]): Promise<unknown> => {
    const file = await describeFile(path).catch((cause) => {
      const key = name?.includes('.') ? name : name ? `collections.${name}` : 'glossary';
      throw new Error(`${path} cannot be read. Correct "${key}".`, { cause });
    });
    return [name, file];
  };
  return Promise.all(files.map(describe));
}

export async function planRelease(stages: Stages, config: Config, profile: Profile, live?: Release): Promise<Plan> {
  const { artifacts } = config;
  await requireFolder(artifacts);
  await readCatalogue(folderReader(artifacts));
  const pack = await planPack(config);
  const setting = { artifacts, files: await describeFolder(artifacts), packKey: pack?.key, profile };
  const [training, kept, intakes] = [[] as TrainingPlan[], [] as Retrained[], new Map<string, Intake>()];

  for (const [id, model] of Object.entries(config.models)) {
    const languages = await languagesOf(id, model, artifacts);
    if (!languages.includes('en') && (model.pairs || model.feedback)) {
      throw new Error(
        `models.${id}: a model that reads no English is not fine-tuned. Give it a recipe, and no pairs or feedback.`,
      );
    }
    const intake = await takeIn(model, config.feedback, languages);
    const shortage = whyTooFew(intake.pairs);
    intakes.set(id, intake);
    await stages.note('intake', 'done', summaryOf(id, intake, shortage));

    const provenance = live?.trained[id];
    if (!shortage) training.push(await planTraining(id, setting, model.recipe, intake));
    // Feedback expires, and a mount can be empty. Neither should undo what the live model has learnt.
    else if (live && provenance?.isTuned && (model.pairs || model.feedback)) {
      kept.push({ id, folder: live.folder, provenance });
    } else if (model.recipe) training.push(await planTraining(id, setting, model.recipe));
    else if (profile === 'smoke' && languages.includes('en')) {
      training.push(await planTraining(id, setting, undefined, await rehearsal()));
    }
  }
  if (intakes.size === 0) await stages.note('intake', 'done', 'no model is named for retraining');

  const baseInputs = hashOf([setting.files, await describeBundle(config)]);
  const keys = [...training.map(({ key }) => key), ...kept.map(({ provenance }) => provenance.key)].sort();
  const inputs = pack || keys.length > 0 ? hashOf([baseInputs, pack?.key, keys]) : baseInputs;
  return { inputs, baseInputs, setting, pack, training, kept, intakes };
}
