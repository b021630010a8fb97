// Pre-trains ELMo, and keeps it in a file of its own: the weights as safetensors, and all else in the metadata.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Simplified } from '../../edge/core/models/bimpm/words.ts';
import { seededRandom } from '../../edge/core/random.ts';
import type { DataTerms } from '../../edge/core/types.ts';
import { prepareCorpus, readShard } from '../data/chinese/corpus.ts';
import { simplifiedForms } from '../data/chinese/simplified.ts';
import { alphabetOf } from '../data/chinese/tally.ts';
import type { TextSource } from '../data/texts.ts';
import type { ElmoConfig } from '../models/elmo.ts';
import type { Weights } from '../models/ops.ts';
import { readSafetensors, writeSafetensors } from '../models/safetensors.ts';
import type { ElmoRecipe } from '../recipes/chinese.ts';
import { elmoTask } from './elmo-task.ts';
import { type Fitted, fitTask } from './loop.ts';

export const ELMO_FORMAT = 1;

/** What a card says of a pre-trained ELMo. */
export interface Pretraining {
  recipe: string;
  /** How many words it has read, of how many that its recipe asks for. */
  words: number;
  plannedWords: number;
  /** On held-out sentences, over both directions. */
  perplexity: number;
  unigramPerplexity: number;
  /** How many words both perplexities tell apart. */
  predicted: number;
  data: DataTerms[];
}

export interface Elmo {
  config: ElmoConfig;
  characters: string[];
  simplified: Simplified;
  pretraining: Pretraining;
  weights: Weights;
}

export const elmoPath = (runs: string, { name }: ElmoRecipe): string => join(runs, name, 'elmo.safetensors');

/** Trains, or picks up where an earlier call stopped. After each shard, the best ELMo so far lies at {@link elmoPath}. */
export async function pretrainElmo(recipe: ElmoRecipe, sources: TextSource[], runs: string): Promise<Elmo> {
  const { name, config, predicted, sampled, passes, mostWords = Infinity, schedule } = recipe;
  const folder = join(runs, name, 'corpus');
  const simplified = simplifiedForms();
  const corpus = await prepareCorpus({ ...recipe.corpus, sources }, simplified, folder);
  const characters = alphabetOf(corpus.characterCounts, recipe.characters);
  const shardWords = corpus.words / corpus.shards;
  const epochs = Math.min(passes * corpus.shards, Math.ceil(mostWords / shardWords));
  const items = {
    length: corpus.shardSentences,
    draw: (epoch: number) => readShard(folder, corpus, epoch % corpus.shards),
  };
  const task = elmoTask({ config, characters, predicted, sampled }, corpus, items, seededRandom(1));

  async function keep({ weights, history }: Fitted): Promise<Pretraining> {
    const best = Math.max(...history);
    const pretraining: Pretraining = {
      recipe: name,
      words: Math.round((history.indexOf(best) + 1) * shardWords),
      plannedWords: Math.round(epochs * shardWords),
      perplexity: -best,
      unigramPerplexity: task.unigramPerplexity,
      predicted: Math.min(predicted, corpus.wordCounts.length),
      data: sources.map(({ terms }) => terms),
    };
    await writeSafetensors(elmoPath(runs, recipe), {
      weights: new Map([...weights].filter(([weight]) => weight.startsWith('elmo.'))),
      metadata: { elmo: JSON.stringify({ format: ELMO_FORMAT, config, characters, simplified, pretraining }) },
    });
    return pretraining;
  }
  const onEpoch = async (fitted: Fitted): Promise<void> => console.error(`\n${describePerplexity(await keep(fitted))}`);

  const run = { ...schedule, epochs, seed: 1 };
  await keep(
    await fitTask(task, {
      ...run,
      checkpoint: join(runs, name, `${recipe.checkpoint ?? 'seed-1'}.safetensors`),
      onEpoch,
    }),
  );
  return readElmo(elmoPath(runs, recipe));
}

export const describePerplexity = ({ words, perplexity, unigramPerplexity }: Pretraining): string =>
  `After ${words.toLocaleString('en')} words, ELMo's held-out perplexity is ${perplexity.toFixed(1)}, ` +
  `against ${unigramPerplexity.toFixed(1)} for a unigram model.`;

export async function readElmo(path: string): Promise<Elmo> {
  if (!existsSync(path)) throw new Error(`There is no file ${path}. \`npm run train -- elmo-zh\` writes an ELMo.`);
  const { weights, metadata } = await readSafetensors(path);
  if (!metadata.elmo)
    throw new Error(`${path} is not an ELMo. Name the elmo.safetensors of \`npm run train -- elmo-zh\`.`);
  const { format, ...described } = JSON.parse(metadata.elmo);
  if (format > ELMO_FORMAT)
    throw new Error(
      `${path} has format ${format}, and this release reads formats up to ${ELMO_FORMAT}. Upgrade Knowing.`,
    );
  return { ...described, weights };
}
