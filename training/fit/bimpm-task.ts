// BiMPM as a task for the loop. Texts are cleaned and cut into words by the code that serves them.
import { chunk } from 'es-toolkit/array';
import { cut } from 'jieba-wasm';
import { type Simplified, type Speller, wordsOf } from '../../edge/core/models/bimpm/words.ts';
import { sigmoid } from '../../edge/core/models/probability.ts';
import { acceptPair } from '../../edge/core/prepare.ts';
import { seededRandom } from '../../edge/core/random.ts';
import { fitWindow } from '../../edge/core/text/window.ts';
import { bestF1Threshold } from '../../edge/evaluation/thresholds.ts';
import { startProgress } from '../../edge/node/progress.ts';
import type { Example } from '../data/example.ts';
import { impliedPairs } from '../data/implied.ts';
import { type BimpmConfig, type Dropout, encodeTexts, type Layer, matchTexts } from '../models/bimpm.ts';
import { ELMO_LAYERS, elmoLayers } from '../models/elmo.ts';
import type { Ops, Weights } from '../models/ops.ts';
import { MAX_TOKENS } from '../models/transformer.ts';
import { type Tensor, tf } from '../tf.ts';
import { createDropout } from './dropout.ts';
import type { Stream, Task } from './loop.ts';
import { withWeights } from './tf-ops.ts';
import { packTexts } from './tf-sequences.ts';

/** A text as the model reads it. Pairs that have the same text share one. */
export interface Sentence {
  words: string[];
  /** ELMo's layers, each [words, width]. ELMo is frozen, so they are worked out once. */
  elmo?: Float32Array[];
}

export interface SentencePair {
  a: Sentence;
  b: Sentence;
  example: Example;
}

export interface Bimpm {
  config: BimpmConfig;
  speller: Speller;
}

export function sentencePairs(examples: readonly Example[], simplified: Simplified): SentencePair[] {
  const cuts = new Map<string, string[]>();
  const sentences = new Map<string, Sentence>();
  const wordsIn = (text: string): string[] => {
    if (!cuts.has(text)) cuts.set(text, wordsOf(text, cut, simplified));
    return cuts.get(text) as string[];
  };
  const sentenceOf = (words: string[]): Sentence => {
    const key = words.join(' ');
    if (!sentences.has(key)) sentences.set(key, { words });
    return sentences.get(key) as Sentence;
  };
  return examples.map((example) => {
    const { text_a, text_b } = acceptPair(example);
    const { a, b } = fitWindow(wordsIn(text_a), wordsIn(text_b), MAX_TOKENS);
    return { a: sentenceOf(a), b: sentenceOf(b), example };
  });
}

export const sentencesIn = (pairs: readonly SentencePair[]): Sentence[] => [
  ...new Set(pairs.flatMap(({ a, b }) => [a, b])),
];

/** Gives each sentence its ELMo layers. */
export function addElmo(sentences: Sentence[], elmo: Weights, speller: Speller): void {
  const batches = chunk(
    sentences.toSorted((a, b) => a.words.length - b.words.length),
    256,
  );
  const progress = startProgress('Running ELMo', batches.length);
  withWeights(elmo, (o) => {
    for (const [index, batch] of batches.entries()) {
      const texts = batch.map(({ words }) => words);
      // The values are read outside `tidy`, which would search each of them for a tensor.
      const tensors = tf.tidy(() => elmoLayers(o, packTexts(o, texts, speller)));
      const layers = tensors.map((rows) => rows.dataSync<'float32'>());
      tf.dispose(tensors);
      const width = layers[0].length / texts.flat().length;
      let end = 0;
      for (const sentence of batch) {
        const start = end;
        end += sentence.words.length * width;
        sentence.elmo = layers.map((layer) => layer.subarray(start, end));
      }
      progress.update(index + 1);
    }
  });
  progress.stop();
}

function elmoRows(sentences: Sentence[], layer: number): Tensor {
  const parts = sentences.map(({ elmo }) => elmo?.[layer] as Float32Array);
  const rows = new Float32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const part of parts) {
    rows.set(part, offset);
    offset += part.length;
  }
  const width = parts[0].length / sentences[0].words.length;
  return tf.tensor(rows, [rows.length / width, width]);
}

function forward(o: Ops<Tensor>, { config, speller }: Bimpm, batch: SentencePair[], drop?: Dropout<Tensor>): Tensor {
  const sentences = [...batch.map(({ a }) => a), ...batch.map(({ b }) => b)];
  const texts = packTexts(
    o,
    sentences.map(({ words }) => words),
    speller,
  );
  const elmo = sentences[0].elmo && Array.from({ length: ELMO_LAYERS }, (_, layer) => elmoRows(sentences, layer));
  return matchTexts(o, config, texts.words, encodeTexts(o, texts, elmo, drop), drop);
}

const lengthOf = ({ a, b }: SentencePair): number => Math.max(a.words.length, b.words.length);

/** Each pair's logit, in order. */
export function bimpmLogits(o: Ops<Tensor>, model: Bimpm, pairs: SentencePair[]): number[] {
  const logits = new Map<SentencePair, number>();
  for (const batch of chunk(
    pairs.toSorted((a, b) => lengthOf(a) - lengthOf(b)),
    256,
  )) {
    const values = tf.tidy(() => forward(o, model, batch).dataSync());
    for (const [index, pair] of batch.entries()) logits.set(pair, values[index]);
  }
  return pairs.map((pair) => logits.get(pair) as number);
}

interface Implying {
  share: number;
  seed: number;
}

export interface BimpmTraining {
  title: string;
  initial: Weights;
  dropout: { rate: number; after: Layer[] };
  train: SentencePair[];
  /** With one, each epoch draws its own pairs from those that `train` holds and implies. */
  implying?: Implying;
  validation: SentencePair[];
  /** What else decides the result: the vocabulary and ELMo. */
  identity: string;
}

function drawnFrom(pairs: SentencePair[], { share, seed }: Implying): Stream<SentencePair> {
  const draw = impliedPairs(pairs, ({ words }: Sentence) => words.join(' '), share);
  return { length: pairs.length, draw: async (epoch) => draw(seededRandom(seed * 1013 + epoch)) };
}

/** An epoch is judged by its best F1 on the validation pairs. */
export function bimpmTask(model: Bimpm, training: BimpmTraining): Task<SentencePair> {
  const { title, initial, dropout, train, implying, validation } = training;
  const drop = createDropout(dropout.rate);
  return {
    title,
    initial,
    frozen: [],
    items: implying ? drawnFrom(train, implying) : train,
    lengthOf,
    bucket: 16,
    maxArea: 16_384,
    identity: [
      model.config,
      dropout,
      training.identity,
      train.map(({ a, b, example }) => [a.words, b.words, example.target]),
      ...(implying ? [implying] : []),
    ],
    loss(o, batch, random) {
      const logits = forward(o, model, batch, (layer, x) => (dropout.after.includes(layer) ? drop(x, random) : x));
      const targets = tf.tensor(batch.map(({ example }) => [example.target]));
      return logits.softplus().sub(logits.mul(targets)).mean();
    },
    validate(o) {
      const scored = bimpmLogits(o, model, validation).map((logit, index) => ({
        score: sigmoid(logit),
        label: validation[index].example.label,
      }));
      return bestF1Threshold(scored)?.f1 ?? 0;
    },
  };
}
