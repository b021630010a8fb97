// From a recipe to trained float weights.

import { join } from 'node:path';
import type { Retriever } from '../../edge/core/knowledge/retriever.ts';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { createTokenizer } from '../../edge/core/text/tokenizer.ts';
import type { Example } from '../data/example.ts';
import { messy } from '../data/messy.ts';
import { taughtPairs } from '../data/taught/teach.ts';
import { initialHead, type KnowingConfig } from '../models/knowing.ts';
import { isHead, type Weight, type Weights } from '../models/ops.ts';
import { loadMix } from '../recipes/mix.ts';
import type { Recipe } from '../recipes/recipe.ts';
import { loadBackbone } from './backbone.ts';
import { distil } from './distil.ts';
import { type Item, knowingTask, prepareItems, type Trainable } from './knowing-task.ts';
import { fitTask } from './loop.ts';
import { stageOf } from './stage.ts';

const OUTLINES = 5;

export interface Trained extends Trainable {
  /** The validation figure of the epoch that was kept. */
  validation: number;
}

export interface Workspace {
  retriever: Retriever;
  /** An outline's text by its title, for a recipe whose backbone encodes outlines. */
  outlineText?: (title: string) => string;
  /** The folder for checkpoints. */
  runs: string;
}

export interface TrainingData {
  train: Example[];
  /** A list for each data set. */
  validation: Example[][];
}

/** The kinds of pair that can differ in what they are about. Reversals would cost the first stage its skill on other domains. */
const TOPICAL = ['rewording', 'neighbour', 'related', 'names'];

async function withTaught(
  labelled: Example[],
  { teaching, pairs }: NonNullable<Recipe['taught']>,
  runs: string,
): Promise<Example[]> {
  const suits = ({ kind = '', label }: Example): boolean => label === 1 || TOPICAL.includes(kind);
  const taught = shuffled((await taughtPairs(teaching, runs)).filter(suits), seededRandom(1)).slice(0, pairs);
  return messy([...labelled.filter(suits), ...taught], seededRandom(1));
}

/** Trains each of the recipe's seeds, or picks up where an earlier call stopped. */
export async function trainRecipe(recipe: Recipe, workspace: Workspace): Promise<Trained[]> {
  const labelled = [...(await loadMix(recipe.train, 'train')).values()].flat();
  const data = {
    train: recipe.taught ? await withTaught(labelled, recipe.taught, workspace.runs) : labelled,
    validation: [...(await loadMix(recipe.validate, 'validation')).values()],
  };
  const earlier = recipe.after && bestOf(await trainRecipe(recipe.after, workspace));
  const runs = [];
  for (const seed of recipe.seeds) {
    runs.push(await trainFrom(earlier ?? (await untrained(recipe, workspace, seed)), recipe, data, workspace, seed));
  }
  return runs;
}

export const bestOf = (runs: Trained[]): Trained =>
  runs.reduce((best, run) => (run.validation > best.validation ? run : best));

async function untrained(recipe: Recipe, { retriever, runs }: Workspace, seed: number): Promise<Trainable> {
  const pretrained = await loadBackbone(recipe.backbone, recipe.vocabulary);
  if (pretrained.config.family === 'deberta')
    throw new Error(`${recipe.backbone} is a DeBERTa. A recipe needs a BERT or an ALBERT.`);
  const {
    config: backbone,
    weights,
    tokenizer,
  } = recipe.distil ? await distil(pretrained, recipe.distil, runs) : pretrained;
  const dimensions = recipe.outlineVectors === 'pack' ? retriever.dimensions : backbone.width;
  const config: KnowingConfig = {
    backbone,
    encoder: recipe.encoder,
    mixing: recipe.mixing,
    outlines: recipe.languages ? 0 : OUTLINES,
    dimensions,
  };
  return {
    config,
    weights: new Map([...weights, ...initialHead(config, seededRandom(seed))]),
    tokenizer: createTokenizer(tokenizer),
    tokenizerFile: tokenizer,
    stages: [],
  };
}

export async function trainFrom(
  start: Trainable,
  { name, schedule, freezeWords, blend }: Pick<Recipe, 'name' | 'schedule' | 'freezeWords' | 'blend'>,
  data: TrainingData,
  { retriever, outlineText, runs }: Workspace,
  seed: number,
): Promise<Trained> {
  const prepare = (examples: Example[]): Promise<Item[]> => prepareItems(start, examples, retriever, outlineText);
  const validation = [];
  for (const set of data.validation) validation.push(await prepare(set));
  const task = knowingTask(`Training ${name}, seed ${seed}`, start, await prepare(data.train), validation);
  const { weights, history } = await fitTask(
    { ...task, frozen: freezeWords ? ['words'] : [] },
    { ...schedule, seed, checkpoint: join(runs, name, `seed-${seed}.safetensors`) },
  );
  console.error(`Validation AUC by epoch: ${history.map((figure) => figure.toFixed(4)).join(', ')}`);
  return {
    ...start,
    weights: blended(start.weights, weights, blend),
    stages: [...start.stages, stageOf(name, seed, schedule, data.train)],
    validation: Math.max(...history),
  };
}

export function blended(start: Weights, trained: Weights, share: number): Weights {
  const mix = (name: string, { shape, data }: Weight): Weight => {
    const from = (start.get(name) as Weight).data;
    return { shape, data: data.map((value, index) => from[index] + share * (value - from[index])) };
  };
  return new Map(
    [...trained].map(([name, weight]) => [name, isHead(name) || share === 1 ? weight : mix(name, weight)]),
  );
}
