// `npm run train -- bimpm-zh`: pre-train, train, calibrate, export and evaluate.
import type { BimpmManifest } from '../../edge/core/artifacts/model.ts';
import type { Host } from '../../edge/core/host.ts';
import type { Example, Split } from '../data/example.ts';
import { termsOf } from '../data/sets.ts';
import { textSources } from '../data/texts.ts';
import type { BimpmRecipe } from '../recipes/chinese.ts';
import { loadMix } from '../recipes/mix.ts';
import { finishBimpm } from './finish.ts';
import { type Elmo, pretrainElmo, readElmo } from './pretrain.ts';
import { trainBimpm } from './train.ts';

export interface ChineseRun {
  /** The artifacts folder that gets the model. */
  out: string;
  /** For checkpoints. */
  runs: string;
  host: Host;
  /** Files or folders to pre-train ELMo on, in place of the public text. */
  text?: string[];
  /** The file of an ELMo that is trained already. */
  elmo?: string;
}

async function elmoFor({ words }: BimpmRecipe, { elmo, text, runs }: ChineseRun): Promise<Elmo | undefined> {
  if (typeof words === 'number') return undefined;
  return elmo === undefined ? pretrainElmo(words, textSources(text), runs) : readElmo(elmo);
}

export async function runBimpmRecipe(recipe: BimpmRecipe, run: ChineseRun): Promise<BimpmManifest> {
  // Whatever can be refused comes before the hours of training.
  const load = async (set: 'bq' | 'afqmc', split: Split): Promise<Example[]> =>
    (await loadMix({ [set]: recipe.pairs }, split)).get(set) as Example[];
  const examples = { train: await load('bq', 'train'), validation: await load('bq', 'validation') };
  const measureOn = new Map([
    ['bq dev', examples.validation],
    ['bq test', await load('bq', 'test')],
    ['afqmc dev', await load('afqmc', 'validation')],
  ]);

  const elmo = await elmoFor(recipe, run);
  const model = await trainBimpm(recipe, examples, elmo, run.runs);
  const data = [termsOf('bq'), ...(elmo?.pretraining.data ?? [])];
  const terms = { commercial: data.every(({ commercial }) => commercial === true), data };
  return finishBimpm(model, { recipe, pairs: examples.train.length, terms, measureOn, out: run.out, host: run.host });
}
