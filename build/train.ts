// npm run train -- RECIPE
import { join, resolve } from 'node:path';
import { Argument, Command, Option } from 'commander';
import { readsLabelledPairs } from '../edge/cli/program.ts';
import type { ServedManifest } from '../edge/core/artifacts/model.ts';
import type { Host } from '../edge/core/host.ts';
import { nodeHost, PACKAGE_ARTIFACTS } from '../edge/node/host.ts';
import { protectInputs } from '../edge/node/overwrites.ts';
import { type PairFileOptions, readLabelledPairs } from '../edge/tables/labelled-pairs.ts';
import { textSources } from '../training/data/texts.ts';
import { figuresTable } from '../training/evaluate/figures.ts';
import type { Place } from '../training/pipeline/run.ts';
import { BIMPM_RECIPES, bimpmInProfile, ELMO, withRuns } from '../training/recipes/chinese.ts';
import type { Profile } from '../training/recipes/recipe.ts';
import { fineTuningOf, inProfile, onBackbone, RECIPES, verifierInProfile } from '../training/recipes/recipes.ts';
import { VERIFIER } from '../training/recipes/verifier.ts';
import { enterNativeProcess } from './process/native.ts';
import { runScript } from './process/script.ts';

interface Options extends PairFileOptions {
  profile: Profile;
  data?: string;
  backbone?: string;
  text?: string[];
  elmo?: string;
  run?: string[];
  out?: string;
  artifacts: string;
  runs: string;
}

const FLAGS = ['data', 'backbone', 'text', 'elmo', 'run'] as const;

/** Each loads TensorFlow only when it runs. */
interface Trainer {
  takes: (typeof FLAGS)[number][];
  train(name: string, options: Options, place: Place): Promise<void>;
}

function report({ metrics: { int8, ...sets } }: Pick<ServedManifest, 'metrics'>, { out }: Place): void {
  if (Object.keys(sets).length > 0) console.log(figuresTable('test set', sets));
  console.log(`int8 gives the checkpoint's verdict on ${int8.agreement} of ${int8.pairs} pairs.`);
  console.error(`Wrote ${out}. Serve it with --artifacts.`);
}

const knowing: Trainer = {
  takes: ['data', 'backbone'],
  async train(name, options, place) {
    const { profile, data, backbone } = options;
    const recipe = backbone ? onBackbone(RECIPES[name], backbone) : RECIPES[name];
    if (!data) {
      const { runRecipe } = await import('../training/pipeline/knowing.ts');
      return report(await runRecipe(inProfile(recipe, profile), place), place);
    }
    await protectInputs({ 'your pairs': data }, { '--out': join(place.out, 'models') });
    const pairs = await readLabelledPairs(data, options);
    const { fineTune } = await import('../training/pipeline/fine-tune.ts');
    const { before, after } = await fineTune(recipe.id, pairs, fineTuningOf(recipe, profile), place);
    console.log(figuresTable('your test pairs', { before, after }));
    console.error(`Wrote ${place.out}. Serve it with --artifacts.`);
  },
};

const verifier: Trainer = {
  takes: [],
  async train(_, { profile }, place) {
    const { runVerifierRecipe } = await import('../training/pipeline/knowing.ts');
    report(await runVerifierRecipe(verifierInProfile(VERIFIER, profile), place), place);
  },
};

const knowledge: Trainer = {
  takes: [],
  async train(_, { profile }, place) {
    const { runKnowledgeRecipe } = await import('../training/pipeline/knowing.ts');
    report(await runKnowledgeRecipe(inProfile(RECIPES['knowing-bert'], profile), place), place);
  },
};

const elmo: Trainer = {
  takes: ['text'],
  async train(_, { profile, text, runs }) {
    const { describePerplexity, elmoPath, pretrainElmo } = await import('../training/fit/elmo.ts');
    console.log(describePerplexity((await pretrainElmo(ELMO[profile], textSources(text), runs)).pretraining));
    console.error(`Wrote ${elmoPath(runs, ELMO[profile])}.`);
  },
};

const bimpm = (hasElmo: boolean): Trainer => ({
  takes: hasElmo ? ['text', 'elmo', 'run'] : ['run'],
  async train(name, options, place) {
    const recipe = withRuns(bimpmInProfile(BIMPM_RECIPES[name], options.profile), options.run);
    const { runBimpmRecipe } = await import('../training/pipeline/bimpm.ts');
    report(await runBimpmRecipe(recipe, place, options), place);
  },
});

const TRAINERS: Record<string, Trainer> = {
  ...Object.fromEntries(Object.keys(RECIPES).map((name) => [name, knowing])),
  verifier,
  knowledge,
  'elmo-zh': elmo,
  ...Object.fromEntries(
    Object.entries(BIMPM_RECIPES).map(([name, { words }]) => [name, bimpm(typeof words !== 'number')]),
  ),
};

const hostOf = (artifacts: string): Promise<Host> =>
  nodeHost({ artifacts, threads: Number(process.env.TF_NUM_INTRAOP_THREADS) || undefined });

function train(name: string, options: Options): Promise<void> {
  const { artifacts, runs, profile, out = join(runs, name, 'artifacts') } = options;
  const stray = FLAGS.find((flag) => options[flag] !== undefined && !TRAINERS[name].takes.includes(flag));
  if (stray) throw new Error(`The recipe ${name} does not take --${stray}.`);
  return TRAINERS[name].train(name, options, { artifacts, runs, profile, out: resolve(out), hostOf });
}

await enterNativeProcess();
const command = new Command('npm run train --')
  .description('Trains a model, exports it and evaluates the export. A run that was stopped resumes.')
  .addArgument(new Argument('<recipe>').choices(Object.keys(TRAINERS)))
  .addOption(new Option('--profile <size>', 'how much to train').choices(['smoke', 'cpu', 'gpu']).default('cpu'))
  .option('--data <file>', 'fine-tune the shipped model on these labelled pairs')
  .addOption(new Option('--backbone <model>', 'another BERT or ALBERT, on the hub or in a folder').conflicts('data'))
  .option('--out <folder>', 'the artifacts folder to write (default: <runs>/<recipe>/artifacts)')
  .option('--artifacts <folder>', 'where the pack, the verifier and the shipped model come from', PACKAGE_ARTIFACTS)
  .option('--runs <folder>', 'where checkpoints are kept', 'runs')
  .option('--text <paths...>', 'Chinese: files or folders of text to pre-train ELMo on (default: KNOWING_DATA/text-zh)')
  .addOption(new Option('--elmo <file>', 'Chinese: an ELMo that is trained already').conflicts('text'))
  .addOption(
    new Option('--run <names...>', "Chinese: only these of the recipe's runs").choices(
      Object.keys(BIMPM_RECIPES['bimpm-zh'].runs),
    ),
  );
await runScript(readsLabelledPairs(command).action(train));
