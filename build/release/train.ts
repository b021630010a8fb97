// The train stage. A model is always made from its start, on all the pairs so far, and never from the live one:
// a bad label can then be taken back, and errors do not pile up from release to release.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileList } from '../../edge/core/artifacts/files.ts';
import { modelFolder, readModelManifest } from '../../edge/core/artifacts/model.ts';
import { folderReader } from '../../edge/node/host.ts';
import { loadSet, type SetName } from '../../training/data/sets.ts';
import { splitByText } from '../../training/data/split-by-text.ts';
import { readStored } from '../../training/export/shared-files.ts';
import { nativeEnvironment } from '../../training/native.ts';
import { BIMPM_RECIPES } from '../../training/recipes/chinese.ts';
import { DEFAULT_VERIFIER, OWN_DATA, type Profile } from '../../training/recipes/recipe.ts';
import { RECIPES } from '../../training/recipes/recipes.ts';
import { runBuildScript } from '../process/script.ts';
import { type Provenance, softwareVersions } from './card.ts';
import { describePublicData, type PublicFile, validationSample } from './data.ts';
import { hashOf } from './files.ts';
import type { Intake, Labelled } from './intake.ts';
import { type BuiltPack, copyWithPack } from './knowledge.ts';
import type { Stages } from './stages.ts';

/** Just over the fewest that fine-tuning takes. */
const REHEARSAL_PAIRS = 56;

export interface Setting {
  artifacts: string;
  /** The files of `artifacts`. */
  files: FileList;
  packKey?: string;
  profile: Profile;
}

type Tuning = Pick<Intake, 'pairs' | 'key' | 'data'> & { isRehearsal?: boolean };

export interface TrainingPlan {
  id: string;
  key: string;
  recipe?: { name: string; key: string; data: PublicFile[] };
  tuning?: Tuning;
}

export interface Retrained {
  id: string;
  /** An artifacts folder that holds the model and its pack. */
  folder: string;
  provenance: Provenance;
}

/** Why these pairs are not yet enough to fine-tune on, if they are not. */
export function whyTooFew(pairs: readonly Labelled[]): string | undefined {
  const examples = pairs.map((pair) => ({ ...pair, target: pair.label, source: OWN_DATA }));
  try {
    splitByText(examples, 1);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

/** With no pairs of the owner's, the smoke profile proves the path on a few of ours. */
export async function rehearsal(): Promise<Tuning> {
  const sample = await validationSample('written', REHEARSAL_PAIRS, 3);
  const pairs = sample.map(({ text_a, text_b, label }) => ({ text_a, text_b, label }));
  const data = [{ name: 'a rehearsal on the set written', pairs: pairs.length, sha256: hashOf(pairs) }];
  return { pairs, key: hashOf(data), data, isRehearsal: true };
}

/** A recipe's settings, with the id of the model that it makes, and the language of its sets: `en`, `multi` or `zh`. */
export function recipeNamed(name: string): { id: string; language: string; languages?: string[] } {
  if (Object.hasOwn(RECIPES, name)) return { ...RECIPES[name], language: RECIPES[name].languages ? 'multi' : 'en' };
  if (Object.hasOwn(BIMPM_RECIPES, name)) return { ...BIMPM_RECIPES[name], language: 'zh' };
  throw new Error(
    `There is no recipe ${name}. Use one of: ${Object.keys({ ...RECIPES, ...BIMPM_RECIPES }).join(', ')}.`,
  );
}

async function planRecipe(name: string, common: unknown, beside: unknown): Promise<TrainingPlan['recipe']> {
  const recipe = recipeNamed(name);
  const data = await describePublicData(recipe.language);
  return { name, data, key: hashOf([common, recipe, data, recipe.language !== 'zh' && beside]) };
}

export async function planTraining(
  id: string,
  { artifacts, files, packKey, profile }: Setting,
  recipeName?: string,
  tuning?: Tuning,
): Promise<TrainingPlan> {
  const under = (folder: string): unknown => Object.entries(files).filter(([name]) => name.startsWith(`${folder}/`));
  const common = [id, profile, softwareVersions().knowing];
  const verifier = (await readStored(artifacts, id))?.verifier?.id ?? DEFAULT_VERIFIER;
  const beside = [packKey, under('knowledge'), under(modelFolder(verifier))];
  const recipe = recipeName === undefined ? undefined : await planRecipe(recipeName, common, beside);
  const start = recipe?.key ?? hashOf([common, beside, under(modelFolder(id))]);
  return { id, recipe, tuning, key: tuning ? hashOf([start, tuning.key]) : start };
}

/** Checkpoints stay in `folder` until the model is finished, so that a killed run resumes from them. */
async function runTraining(folder: string, args: string[], from: string, pack?: BuiltPack): Promise<void> {
  const [source, runs] = [join(folder, 'source'), join(folder, 'runs')];
  await rm(source, { recursive: true, force: true });
  if (pack) await copyWithPack(from, source, pack);
  const folders = ['--artifacts', pack ? source : from, '--out', join(folder, 'out'), '--runs', runs];
  await runBuildScript('install.mjs', ['training']);
  const native = process.env.KNOWING_NATIVE === '0' ? {} : nativeEnvironment();
  await runBuildScript('train.ts', [...args, ...folders], native);
  for (const scratch of [source, runs]) await rm(scratch, { recursive: true, force: true });
}

async function fromRecipe(stages: Stages, plan: TrainingPlan, setting: Setting, pack?: BuiltPack): Promise<Retrained> {
  const { id } = plan;
  const { name, key, data } = plan.recipe as NonNullable<TrainingPlan['recipe']>;
  const { artifacts, profile } = setting;
  const { folder, result } = await stages.run({
    stage: 'train',
    subject: `${id} by the recipe ${name}`,
    inputs: key,
    async make(folder): Promise<Provenance> {
      await runTraining(folder, [name, '--profile', profile], artifacts, pack);
      const { terms } = await readModelManifest(folderReader(join(folder, 'out')), id);
      const used = data.filter(({ set }) => !set || terms.data.some(({ name }) => name === set));
      return { key, profile, isTuned: false, start: `the recipe ${name}`, data: used, versions: softwareVersions() };
    },
  });
  return { id, folder: join(folder, 'out'), provenance: result };
}

/** Trains by the plan's recipe, or fine-tunes on its pairs, or does one after the other. */
export async function train(
  stages: Stages,
  plan: TrainingPlan,
  setting: Setting,
  pack?: BuiltPack,
): Promise<Retrained> {
  const { id, key, tuning } = plan;
  const { profile } = setting;
  const first = plan.recipe && (await fromRecipe(stages, plan, setting, pack));
  if (!tuning) return first as Retrained;

  const from = first?.folder ?? setting.artifacts;
  const { folder, result } = await stages.run({
    stage: 'train',
    subject: `${id} on ${tuning.pairs.length} ${tuning.isRehearsal ? "of the project's own pairs" : 'pairs'}`,
    inputs: key,
    async make(folder): Promise<Provenance> {
      const file = join(folder, 'pairs.jsonl');
      await writeFile(file, tuning.pairs.map((pair) => `${JSON.stringify(pair)}\n`).join(''), { mode: 0o600 });
      await runTraining(folder, [id, '--profile', profile, '--data', file], from, first ? undefined : pack).finally(
        () => rm(file),
      );
      const start = first?.provenance.start ?? `version ${(await readModelManifest(folderReader(from), id)).version}`;
      const set: SetName = (await readModelManifest(folderReader(from), id)).languages?.[1]
        ? 'multi-written'
        : 'written';
      const written = { name: `the set ${set}, to calibrate`, sha256: hashOf(await loadSet(set, 'validation')) };
      const data = [...(first?.provenance.data ?? []), ...tuning.data, written];
      return { key, profile, isTuned: !tuning.isRehearsal, start, data, versions: softwareVersions() };
    },
  });
  return { id, folder: join(folder, 'out'), provenance: result };
}
