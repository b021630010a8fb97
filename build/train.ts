// npm run train -- RECIPE
import { join, resolve } from 'node:path';
import { Argument, Command, Option } from 'commander';
import { readsLabelledPairs } from '../edge/cli/program.ts';
import type { Host } from '../edge/core/host.ts';
import { nodeHost, PACKAGE_ARTIFACTS } from '../edge/node/host.ts';
import { type LabelledPair, type PairFileOptions, readLabelledPairs } from '../edge/tables/labelled-pairs.ts';
import { markdownTable } from '../training/evaluate/figures.ts';
import { loadMix } from '../training/recipes/mix.ts';
import type { Profile, Recipe } from '../training/recipes/recipe.ts';
import { fineTuningOf, inProfile, RECIPES, VERIFIER_SAMPLE } from '../training/recipes/recipes.ts';
import type { Folders } from '../training/run-recipe.ts';
import { enterNativeProcess } from './process/native.ts';
import { runScript } from './process/script.ts';
import {
  CHINESE_RECIPES,
  type ChineseFlags,
  chineseOptions,
  ELMO_RECIPE,
  trainBimpm,
  trainElmo,
} from './train-chinese.ts';

interface Options extends PairFileOptions, ChineseFlags {
  profile: Profile;
  data?: string;
  backbone?: string;
  out?: string;
  artifacts: string;
  runs: string;
}

const hostOf = (artifacts: string): Promise<Host> =>
  nodeHost({ artifacts, threads: Number(process.env.TF_NUM_INTRAOP_THREADS) || undefined });

const figuresTable = (corner: string, rows: Record<string, Record<string, number>>): string => {
  const columns = ['pairs', 'accuracy', 'precision', 'recall', 'f1', 'auc', 'calibration_error'];
  return markdownTable(
    [corner, ...columns],
    Object.entries(rows).map(([name, figures]) => [name, ...columns.map((key) => figures[key] ?? '–')]),
  );
};

async function trainVerifier({ artifacts, out }: Folders, profile: Profile): Promise<void> {
  const { exportVerifier } = await import('../training/export/verifier.ts');
  const sets = [...(await loadMix(VERIFIER_SAMPLE, 'validation')).values()];
  const sample = sets.flatMap((set) => (profile === 'smoke' ? set.slice(0, 4) : set));
  const { metrics } = await exportVerifier(await hostOf(artifacts), out, sample);
  console.log(`The verifier picks the original's class on ${metrics.int8.agreement} of ${metrics.int8.pairs} pairs.`);
}

async function trainOnOwnPairs(
  recipe: Recipe,
  pairs: LabelledPair[],
  folders: Folders,
  profile: Profile,
): Promise<void> {
  const { fineTune } = await import('../training/fine-tune.ts');
  const { before, after } = await fineTune(recipe.id, pairs, fineTuningOf(recipe, profile), folders, hostOf);
  console.log(figuresTable('your test pairs', { before, after }));
}

async function trainOnPublicSets(recipe: Recipe, folders: Folders): Promise<void> {
  const { runRecipe } = await import('../training/run-recipe.ts');
  printFigures((await runRecipe(recipe, folders, hostOf)).metrics);
}

function printFigures({ int8, ...sets }: Record<string, Record<string, number>>): void {
  console.log(figuresTable('test set', sets));
  console.log(`int8 gives the checkpoint's verdict on ${int8.agreement} of ${int8.pairs} pairs.`);
}

/** Another backbone is trained whole: a plan of pruning suits the model that it was made for. */
const onBackbone = (recipe: Recipe, backbone: string): Recipe => ({
  ...recipe,
  backbone,
  distil: undefined,
  name: `${recipe.name}.${backbone.replace(/\W+/g, '-')}`,
  after: recipe.after && onBackbone(recipe.after, backbone),
});

async function train(name: string, { profile, data, backbone, artifacts, runs, ...options }: Options): Promise<void> {
  const folders = { artifacts, runs, out: resolve(options.out ?? join(runs, name, 'artifacts')) };
  if (CHINESE_RECIPES.includes(name)) {
    if (data || backbone) throw new Error(`${name} takes neither --data nor --backbone, which are for English models.`);
    if (name === ELMO_RECIPE) return trainElmo(profile, options, runs);
    printFigures((await trainBimpm(name, profile, options, { ...folders, host: await hostOf(artifacts) })).metrics);
    return console.error(`Wrote ${folders.out}. Serve it with --artifacts.`);
  }
  if (options.text || options.elmo || options.run) throw new Error('--text, --elmo and --run are for Chinese recipes.');
  if (name === 'verifier') {
    if (data || backbone) throw new Error('The verifier is frozen, so it takes neither --data nor --backbone.');
    return trainVerifier(folders, profile);
  }
  const recipe = backbone ? onBackbone(RECIPES[name], backbone) : RECIPES[name];
  if (data) await trainOnOwnPairs(recipe, await readLabelledPairs(data, options), folders, profile);
  else await trainOnPublicSets(inProfile(recipe, profile), folders);
  console.error(`Wrote ${folders.out}. Serve it with --artifacts.`);
}

await enterNativeProcess();
const command = new Command('npm run train --')
  .description('Trains a model, exports it and evaluates the export. A run that was stopped resumes.')
  .addArgument(new Argument('<recipe>').choices([...Object.keys(RECIPES), 'verifier', ...CHINESE_RECIPES]))
  .addOption(new Option('--profile <size>', 'how much to train').choices(['smoke', 'cpu', 'gpu']).default('cpu'))
  .option('--data <file>', 'fine-tune the shipped model on these labelled pairs')
  .addOption(new Option('--backbone <model>', 'another BERT or ALBERT, on the hub or in a folder').conflicts('data'))
  .option('--out <folder>', 'the artifacts folder to write (default: <runs>/<recipe>/artifacts)')
  .option('--artifacts <folder>', 'where the pack, the verifier and the shipped model come from', PACKAGE_ARTIFACTS)
  .option('--runs <folder>', 'where checkpoints are kept', 'runs');
for (const option of chineseOptions()) command.addOption(option);
await runScript(readsLabelledPairs(command).action(train));
