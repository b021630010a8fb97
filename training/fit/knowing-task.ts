// Knowing as a task for the loop. Texts are cleaned, read and looked up by the code that serves them.
import { chunk } from 'es-toolkit/array';
import type { Retriever } from '../../edge/core/knowledge/retriever.ts';
import { knowledgeInputs, retrieveFor } from '../../edge/core/models/knowing/first-stage.ts';
import { jointSequence, SPECIAL_TOKENS } from '../../edge/core/models/knowing/pair-encoder.ts';
import { acceptPair } from '../../edge/core/prepare.ts';
import type { Random } from '../../edge/core/random.ts';
import type { Sequence } from '../../edge/core/runtime/batches.ts';
import { cleanText } from '../../edge/core/text/clean.ts';
import { readPair } from '../../edge/core/text/reading.ts';
import { single, type Tokenizer, type TokenizerFile } from '../../edge/core/text/tokenizer.ts';
import { NO_MEMO } from '../../edge/core/work.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import type { Example } from '../data/example.ts';
import { type HeadOutputs, type KnowingConfig, knowingHead } from '../models/knowing.ts';
import { firstToken, type Ops, type States, unit, type Weights } from '../models/ops.ts';
import type { Knowledge } from '../models/sided.ts';
import { MAX_TOKENS, transformer } from '../models/transformer.ts';
import { stacked, type Tensor, tf } from '../tf.ts';
import type { Task } from './loop.ts';
import type { Stage } from './stage.ts';
import { packTokens, withWeights } from './tf-ops.ts';

/** How much of an outline the backbone reads. */
export const OUTLINE_TOKENS = 128;

/** An example as tensors will hold it. */
export interface Item {
  example: Example;
  a: number[];
  b: number[];
  relevance: Float32Array;
  /** For a sided head, those of each text. */
  sides: Float32Array[];
  /** The pack's vectors end to end, or each outline's tokens when the backbone encodes them. */
  outlines: Float32Array | number[][];
}

export interface KnowingModel {
  config: KnowingConfig;
  tokenizer: Tokenizer;
  weights: Weights;
}

/** A model with the tokenizer file that an export copies. */
export interface Trainable extends KnowingModel {
  tokenizerFile: TokenizerFile;
  /** How it has been trained so far. */
  stages: Stage[];
}

/** With `outlineText`, the backbone encodes outlines from their text (equation 3) instead of using the pack's vectors. */
export async function prepareItems(
  { config, tokenizer }: Omit<KnowingModel, 'weights'>,
  examples: readonly Example[],
  retriever: Retriever,
  outlineText?: (title: string) => string,
): Promise<Item[]> {
  const items: Item[] = [];
  for (const example of examples) {
    const { text_a, text_b } = acceptPair(example);
    const { ids_a, ids_b } = readPair(tokenizer, text_a, text_b, MAX_TOKENS - SPECIAL_TOKENS[config.encoder]);
    const retrieval = await retrieveFor(config, retriever, [text_a, text_b], NO_MEMO);
    const { relevance, outlines, ...sides } = knowledgeInputs(
      { ...config, dimensions: retriever.dimensions },
      retrieval,
    );
    const tokensOf = (rank: number): number[] => {
      const title = retrieval.outlines[rank]?.title;
      return outlineTokens(tokenizer, title === undefined ? '' : (outlineText?.(title) ?? ''));
    };
    items.push({
      example,
      a: ids_a,
      b: ids_b,
      relevance: relevance.data as Float32Array,
      sides: Object.values(sides).map(({ data }) => data as Float32Array),
      outlines: outlineText
        ? Array.from({ length: config.outlines }, (_, rank) => tokensOf(rank))
        : (outlines.data as Float32Array),
    });
  }
  return items;
}

export const outlineTokens = (tokenizer: Tokenizer, text: string): number[] =>
  single(tokenizer, tokenizer.encode(cleanText(text)).slice(0, OUTLINE_TOKENS - 2));

function encode(o: Ops<Tensor>, config: KnowingConfig, sequences: Sequence[]): Required<States<Tensor>> {
  const tokens = packTokens(sequences);
  return { states: transformer(o, config.backbone, tokens, config.encoder === 'joint'), mask: tokens.mask as Tensor };
}

/** (3): the unit `[CLS]` vector of each outline, [outlines, 1, width]. */
export function encodeOutlines(o: Ops<Tensor>, config: KnowingConfig, outlines: number[][]): Tensor {
  return unit(
    o,
    firstToken(
      o,
      encode(
        o,
        config,
        outlines.map((ids) => ({ ids })),
      ).states,
    ),
  );
}

/** With `random`, the joint encoder sees each pair in either order. Serving always uses the canonical one. */
export function encodeTexts(
  o: Ops<Tensor>,
  { config, tokenizer }: KnowingModel,
  batch: Item[],
  random?: Random,
): States<Tensor>[] {
  if (config.encoder === 'joint') {
    const sequenceOf = ({ a, b }: Item): Sequence =>
      random && random() < 0.5 ? jointSequence(tokenizer, b, a) : jointSequence(tokenizer, a, b);
    return [encode(o, config, batch.map(sequenceOf))];
  }
  const both = [...batch.map(({ a }) => a), ...batch.map(({ b }) => b)];
  const { states, mask } = encode(
    o,
    config,
    both.map((ids) => ({ ids: single(tokenizer, ids) })),
  );
  const masks = tf.split(mask, 2);
  return tf.split(states, 2).map((half, index) => ({ states: half, mask: masks[index] }));
}

export function knowledgeOf(o: Ops<Tensor>, config: KnowingConfig, batch: Item[]): Knowledge<Tensor> | undefined {
  if (config.outlines === 0) return undefined;
  const outlines = batch.map((item) => item.outlines);
  const vectors = Array.isArray(outlines[0])
    ? encodeOutlines(o, config, (outlines as number[][][]).flat())
    : stacked(outlines as Float32Array[]);
  const shape = [batch.length, config.outlines, -1];
  return {
    outlines: vectors.reshape(shape),
    relevance: stacked(batch.map(({ relevance }) => relevance)),
    sides: batch[0].sides.map((_, side) => stacked(batch.map(({ sides }) => sides[side])).reshape(shape)),
  };
}

const forward = (o: Ops<Tensor>, model: KnowingModel, batch: Item[], random?: Random): HeadOutputs<Tensor> =>
  knowingHead(o, model.config, encodeTexts(o, model, batch, random), knowledgeOf(o, model.config, batch));

export const lengthOf = ({ a, b }: Item): number => Math.max(a.length, b.length);

/** The gated probability of each item, in order. */
function rawScores(o: Ops<Tensor>, model: KnowingModel, items: Item[]): number[] {
  const scores = new Map<Item, number>();
  for (const batch of chunk(
    items.toSorted((a, b) => lengthOf(a) - lengthOf(b)),
    32,
  )) {
    const values = tf.tidy(() => forward(o, model, batch).raw_score.dataSync());
    for (const [index, item] of batch.entries()) scores.set(item, values[index]);
  }
  return items.map((item) => scores.get(item) as number);
}

/** What the float weights say, for holding an export against. */
export function checkpointScores(model: KnowingModel, items: Item[]): number[] {
  return withWeights(model.weights, (o) => rawScores(o, model, items));
}

/** `validation` has a list for each data set. An epoch is judged by their mean AUC. */
export function knowingTask(
  title: string,
  model: KnowingModel,
  items: Item[],
  validation: Item[][],
): Omit<Task<Item>, 'frozen'> {
  return {
    title,
    initial: model.weights,
    items,
    lengthOf,
    identity: [model.config, items.map(({ a, b, relevance, example }) => [a, b, relevance[0], example.target])],
    loss(o, batch, random) {
      // (9), against soft labels
      const targets = tf.tensor(batch.map(({ example }) => [example.target]));
      return tf.losses.logLoss(targets, forward(o, model, batch, random).raw_score, undefined, 1e-6);
    },
    validate(o) {
      const figures = validation.map((set) =>
        auc(rawScores(o, model, set).map((score, index) => ({ score, label: set[index].example.label }))),
      );
      return figures.reduce((sum, figure) => sum + figure) / figures.length;
    },
  };
}
