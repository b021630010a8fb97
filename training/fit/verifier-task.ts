// The verifier as a task for the loop.

import { chunk } from 'es-toolkit/array';
import { asVerifierReads } from '../../edge/core/models/knowing/decide.ts';
import { inFirstText, markedSequence } from '../../edge/core/models/knowing/marks.ts';
import { sigmoid } from '../../edge/core/models/probability.ts';
import { acceptPair } from '../../edge/core/prepare.ts';
import type { Sequence } from '../../edge/core/runtime/batches.ts';
import { createTokenizer, joined } from '../../edge/core/text/tokenizer.ts';
import { fitWindow } from '../../edge/core/text/window.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import type { Example } from '../data/example.ts';
import type { Ops } from '../models/ops.ts';
import type { Pretrained } from '../models/pretrained.ts';
import { classify, MAX_TOKENS, type TransformerConfig, transformer } from '../models/transformer.ts';
import { pairLogits, readsMarks } from '../models/verifier.ts';
import { type Tensor, tf } from '../tf.ts';
import { inferRows } from './infer.ts';
import type { Task } from './loop.ts';
import type { Probe } from './prune.ts';
import { packTokens, withWeights } from './tf-ops.ts';

/** Softens the teacher's probabilities, so that its doubts teach too. */
const TEMPERATURE = 2;
/** The weight of each direction's loss beside that of "the same". */
const ENTAILMENT = 0.15;
/** Labels are sometimes wrong, and logits that grow without end would calibrate badly. */
const SMOOTHING = 0.01;

interface Item {
  sequence: Sequence;
  label: 0 | 1;
  target: number;
  /** In the order in which the texts are read. */
  inferences?: number[];
  turn: number;
}

/** With a turn of 3, the two directions change places. */
const turnedBy = (turn: number, logits: number[]): number[] =>
  logits.map((logit, at) => (at < 6 ? logits[(at + turn) % 6] : logit));

function itemsOf(model: Pretrained, examples: readonly Example[]): Item[] {
  const tokenizer = createTokenizer(model.tokenizer);
  return examples.map((example) => {
    const { label, target, inferences } = example;
    const accepted = acceptPair(example);
    const { text_a, text_b, turned } = asVerifierReads(accepted);
    const marked = readsMarks(model.config);
    const { a, b } = fitWindow(tokenizer.encode(text_a), tokenizer.encode(text_b), MAX_TOKENS - (marked ? 4 : 3));
    const turn = turned === accepted.swapped ? 0 : 3;
    return {
      sequence: marked ? markedSequence(tokenizer, a, b) : { ids: joined(tokenizer, a, b) },
      label,
      target,
      turn,
      inferences: inferences && turnedBy(turn, inferences),
    };
  });
}

/** Those of the two directions, and that of "the same". */
function logitsOf(o: Ops<Tensor>, config: TransformerConfig, batch: Item[]): Tensor[] {
  const tokens = packTokens(batch.map(({ sequence }) => sequence));
  if (!readsMarks(config)) return tf.split(classify(o, config, tokens), [6, 1], 1);
  const [states, mask] = [transformer(o, config, tokens), tokens.mask as Tensor];
  const first = tf.tensor(batch.flatMap(({ sequence }) => inFirstText(sequence))).reshape([-1, 1]);
  const inFirst = tokens.pad(first).reshape(mask.shape).mul(mask);
  return tf.split(pairLogits(o, { states, mask: inFirst }, { states, mask: mask.sub(inFirst) }), [6, 1], 1);
}

const crossEntropy = (logits: Tensor, targets: Tensor): Tensor => logits.softplus().sub(logits.mul(targets));

const sameOf = (o: Ops<Tensor>, config: TransformerConfig, items: Item[]): number[] =>
  chunk(items, 16).flatMap((batch) => [...tf.tidy(() => logitsOf(o, config, batch)[1].dataSync())]);

/** What the float weights say, for holding an export against. */
export const sameLogits = (model: Pretrained, examples: readonly Example[]): number[] =>
  withWeights(model.weights, (o) => sameOf(o, model.config, itemsOf(model, examples)));

/** The examples with the verifier's own seven logits, for another to learn from. */
export async function withOpinions<T extends Example>(
  title: string,
  verifier: Pretrained,
  examples: T[],
): Promise<(T & { inferences: number[] })[]> {
  const items = itemsOf(verifier, examples);
  const rows = await inferRows(
    title,
    verifier.weights,
    items.map(({ sequence }) => [...sequence.ids]),
    (o, tokens) => classify(o, verifier.config, tokens),
  );
  return examples.map((example, at) => ({ ...example, inferences: turnedBy(items[at].turn, [...rows[at]]) }));
}

/** For pruning. A logit counts for less where the verifier is sure, since no verdict turns on it there. */
export const verifierProbes = (model: Pretrained, examples: readonly Example[]): Probe[] =>
  chunk(itemsOf(model, examples), 4).map((batch) => (o) => {
    const [directions, same] = logitsOf(o, model.config, batch);
    return [same.div(2 * TEMPERATURE).tanh(), directions.mul(ENTAILMENT / 4)];
  });

/** `validation` has a list for each data set. An epoch is judged by their mean AUC. */
export function verifierTask(
  title: string,
  model: Pretrained,
  train: readonly Example[],
  validation: readonly Example[][],
): Task<Item> {
  const { config, weights } = model;
  const [items, ...held] = [train, ...validation].map((examples) => itemsOf(model, examples));
  return {
    title,
    initial: weights,
    frozen: [...weights.keys()].filter((name) => name === 'words' || name.includes('.position_')),
    items,
    lengthOf: ({ sequence }) => sequence.ids.length,
    maxArea: 4096,
    identity: [config, items.map(({ sequence, target }) => [sequence.ids, target.toFixed(3)])],
    loss(o, batch) {
      const [directions, same] = logitsOf(o, config, batch);
      const targets = tf.tensor(batch.map(({ target }) => [SMOOTHING / 2 + (1 - SMOOTHING) * target]));
      const softened = (logits: Tensor): Tensor => tf.logSoftmax(logits.reshape([-1, 2, 3]).div(TEMPERATURE));
      const wanted = softened(tf.tensor(batch.map(({ inferences }) => inferences?.slice(0, 6) ?? Array(6).fill(0))));
      const divergence = wanted
        .exp()
        .mul(wanted.sub(softened(directions)))
        .sum([1, 2]);
      const taught = tf.tensor(batch.map(({ inferences }) => (inferences ? ENTAILMENT * TEMPERATURE ** 2 : 0)));
      const copied = batch.map(({ inferences }) => inferences?.[6]);
      const copying = crossEntropy(
        same.div(TEMPERATURE),
        tf.tensor(copied.map((logit = 0) => [sigmoid(logit / TEMPERATURE)])),
      ).mul(tf.tensor(copied.map((logit) => [logit === undefined ? 0 : TEMPERATURE ** 2])));
      return crossEntropy(same, targets).add(copying).mean().add(divergence.mul(taught).mean());
    },
    validate(o) {
      const figures = held.map((set) =>
        auc(sameOf(o, config, set).map((score, index) => ({ score, label: set[index].label }))),
      );
      return figures.reduce((sum, figure) => sum + figure) / figures.length;
    },
  };
}
