// ELMo's pre-training as a task for the loop: each direction predicts the next word, or the end of the sentence.
import { chunk } from 'es-toolkit/array';
import { createSpeller, FIRST_ID, type Speller, UNKNOWN } from '../../edge/core/models/bimpm/words.ts';
import type { Random } from '../../edge/core/random.ts';
import type { Corpus } from '../data/chinese/corpus.ts';
import { biLm, type ElmoConfig, initialElmo } from '../models/elmo.ts';
import type { Ops } from '../models/ops.ts';
import { DIRECTIONS, initializer } from '../models/sequences.ts';
import { type Tensor, tf } from '../tf.ts';
import { fused, hasKernels } from './fused.ts';
import { copyRows, fastDense, withGradient } from './gradients.ts';
import type { Stream, Task } from './loop.ts';
import { packTexts } from './tf-sequences.ts';

/** Nothing is padded here, so the id of padding is free to stand for a sentence's end. */
const END = 0;

export interface LanguageModel {
  config: ElmoConfig;
  characters: string[];
  /** How many of the commonest words are predicted. All others count as one. */
  predicted: number;
  /** How many of them stand in for the whole softmax at each step. */
  sampled: number;
}

/** Each id's share of what is to be predicted in the training text. */
function unigramOf({ wordCounts, words, sentences }: Corpus, predicted: number): Float64Array {
  const counts = wordCounts.slice(0, predicted).map(([, count]) => count);
  const all = new Float64Array(FIRST_ID + counts.length);
  all.set(counts, FIRST_ID);
  all[END] = sentences;
  all[UNKNOWN] = Math.max(1, words - counts.reduce((sum, count) => sum + count));
  // A sentence's first word is given, not predicted, which leaves these shares all but the same.
  return all.map((count) => count / (words + sentences));
}

/** The forward direction's targets, then the backward one's. */
function targetsOf(sentences: string[][], { idOf }: Speller): number[] {
  const ids = sentences.map((sentence) => sentence.map(idOf));
  return [...ids.flatMap((one) => [...one.slice(1), END]), ...ids.flatMap((one) => [END, ...one.slice(0, -1)])];
}

function topStates(o: Ops<Tensor>, sentences: string[][], speller: Speller): Tensor {
  const layers = biLm(o, packTexts(o, sentences, speller));
  return tf.concat(DIRECTIONS.map((direction) => layers[direction].at(-1) as Tensor));
}

/** Draws ids by a flattened unigram, which reaches rare words sooner. */
function createSampler(unigram: Float64Array): { draw(random: Random): number; logShares: Float64Array } {
  const weights = unigram.map((share) => share ** 0.75);
  let total = 0;
  const cumulative = weights.map((weight) => {
    total += weight;
    return total;
  });
  function draw(random: Random): number {
    const point = random() * total;
    let [low, high] = [0, cumulative.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (cumulative[middle] < point) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  return { draw, logShares: weights.map((weight) => Math.log(weight / total)) };
}

/** The mean cross-entropy of rows whose right answer has the logit `right` [rows, 1], against `wrong` [rows, n]. */
export function crossEntropy(right: Tensor, wrong: Tensor): Tensor {
  return withGradient([right, wrong], () => {
    const [won, lost] = hasKernels()
      ? fused('SplitSoftmax', right, wrong)
      : tf.split(tf.softmax(tf.concat([right, wrong], 1)), [1, wrong.shape[1] as number], 1);
    return {
      value: won.add(1e-30).log().mean().neg(),
      saved: [won, lost],
      gradients: (dy, [won, lost]) => [won.sub(1), lost].map((part) => part.mul(dy.div(right.size))),
    };
  });
}

export interface ElmoTask extends Task<string[]> {
  /** On the held-out sentences, over the same words as the model's. */
  unigramPerplexity: number;
}

/** The validation figure is the held-out perplexity, by the whole softmax, negated. */
export function elmoTask(model: LanguageModel, corpus: Corpus, items: Stream<string[]>, random: Random): ElmoTask {
  const { config, characters, predicted, sampled } = model;
  const speller = createSpeller({ characters, words: corpus.wordCounts.slice(0, predicted).map(([word]) => word) });
  const unigram = unigramOf(corpus, predicted);
  const sampler = createSampler(unigram);
  const heldOutTargets = targetsOf(corpus.heldOut, speller);
  const perplexityOf = (logLikelihood: number): number => Math.exp(-logLikelihood / heldOutTargets.length);

  const output = initializer(random);
  output.uniform('softmax.words', [unigram.length, config.width], 0.05);
  output.uniform('softmax.bias', [unigram.length], 0).data.set(unigram.map(Math.log));

  /** The vectors and biases of some words. Taking off the log of their chance to be drawn makes up for the sampling. */
  const candidates = (o: Ops<Tensor>, ids: number[]): Tensor[] => {
    const rows = o.integers(ids);
    const correction = tf.tensor(Float32Array.from(ids, (id) => sampler.logShares[id]));
    return [copyRows(o.weight('softmax.words'), rows), copyRows(o.weight('softmax.bias'), rows).sub(correction)];
  };

  function logLikelihood(o: Ops<Tensor>, sentences: string[][]): number {
    const logits = topStates(o, sentences, speller).matMul(o.weight('softmax.words'), false, true);
    const cells = targetsOf(sentences, speller).map((id, row) => row * unigram.length + id);
    const chances = tf.softmax(logits.add(o.weight('softmax.bias'))).reshape([-1]);
    return tf.gather(chances, o.integers(cells)).log().sum().dataSync()[0];
  }

  return {
    title: 'Training ELMo',
    initial: new Map([...initialElmo(config, FIRST_ID + characters.length, random), ...output.weights]),
    frozen: [],
    items,
    lengthOf: ({ length }) => length,
    // Lanes waste nothing on mixed lengths, and a batch of one length would come from one source.
    bucket: 1,
    maxArea: Number.POSITIVE_INFINITY,
    identity: [model, corpus.identity],
    unigramPerplexity: perplexityOf(heldOutTargets.reduce((sum, id) => sum + Math.log(unigram[id]), 0)),
    loss(o, batch, random) {
      const states = topStates(o, batch, speller);
      const drawn = Array.from({ length: sampled }, () => sampler.draw(random));
      const parts = [states.shape[0], sampled];
      const [vectors, biases] = candidates(o, [...targetsOf(batch, speller), ...drawn]).map((x) => tf.split(x, parts));
      const right = states.mul(vectors[0]).sum(1).add(biases[0]).reshape([-1, 1]);
      return crossEntropy(right, fastDense(states, vectors[1].transpose(), biases[1]));
    },
    validate: (o) =>
      -perplexityOf(chunk(corpus.heldOut, 16).reduce((sum, some) => sum + tf.tidy(() => logLikelihood(o, some)), 0)),
  };
}
