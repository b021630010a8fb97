// The verifier as a task for the loop. Its seven logits are an entailment model's three for each direction, then "the same".

import { chunk } from 'es-toolkit/array';
import { asVerifierReads } from '../../edge/core/models/knowing/decide.ts';
import { sigmoid } from '../../edge/core/models/probability.ts';
import { acceptPair } from '../../edge/core/prepare.ts';
import { createTokenizer, joined, type Tokenizer } from '../../edge/core/text/tokenizer.ts';
import { fitWindow } from '../../edge/core/text/window.ts';
import { auc } from '../../edge/evaluation/thresholds.ts';
import type { Example } from '../data/example.ts';
import type { Ops, Weight } from '../models/ops.ts';
import type { Pretrained } from '../models/pretrained.ts';
import { classify, MAX_TOKENS, type TransformerConfig } from '../models/transformer.ts';
import { type Tensor, tf } from '../tf.ts';
import { inferRows } from './infer.ts';
import type { Task } from './loop.ts';
import type { Probe } from './prune.ts';
import { packTokens, withWeights } from './tf-ops.ts';

/** The class of an entailment model that each logit starts as. "The same" starts as entailment. */
const STARTS_AS = [0, 1, 2, 0, 1, 2, 1];
/** Softens the teacher's probabilities, so that its doubts teach too. */
const TEMPERATURE = 2;
/** The weight of each direction's loss beside that of "the same". */
const ENTAILMENT = 0.15;
/** Labels are sometimes wrong, and logits that grow without end would calibrate badly. */
const SMOOTHING = 0.01;

interface Item {
  ids: number[];
  label: 0 | 1;
  target: number;
  /** In the order in which the texts are read. */
  inferences?: number[];
  turn: number;
}

export function withSevenLogits(model: Pretrained): Pretrained {
  const weights = new Map(model.weights);
  for (const name of ['head.classifier.kernel', 'head.classifier.bias']) {
    const { data, shape } = weights.get(name) as Weight;
    const rows = chunk([...data], 3).flatMap((row) => STARTS_AS.map((column) => row[column]));
    weights.set(name, { data: Float32Array.from(rows), shape: [...shape.slice(0, -1), STARTS_AS.length] });
  }
  return { ...model, weights };
}

/** With a turn of 3, the two directions change places. */
const turnedBy = (turn: number, logits: number[]): number[] =>
  logits.map((logit, at) => (at < 6 ? logits[(at + turn) % 6] : logit));

function itemsOf(tokenizer: Tokenizer, examples: readonly Example[]): Item[] {
  return examples.map((example) => {
    const { label, target, inferences } = example;
    const accepted = acceptPair(example);
    const { text_a, text_b, turned } = asVerifierReads(accepted);
    const { a, b } = fitWindow(tokenizer.encode(text_a), tokenizer.encode(text_b), MAX_TOKENS - 3);
    const turn = turned === accepted.swapped ? 0 : 3;
    return {
      ids: joined(tokenizer, a, b),
      label,
      target,
      turn,
      inferences: inferences && turnedBy(turn, inferences),
    };
  });
}

/** Those of the two directions, and that of "the same". */
const logitsOf = (o: Ops<Tensor>, config: TransformerConfig, batch: Item[]): Tensor[] =>
  tf.split(classify(o, config, packTokens(batch.map(({ ids }) => ({ ids })))), [6, 1], 1);

const crossEntropy = (logits: Tensor, targets: Tensor): Tensor => logits.softplus().sub(logits.mul(targets));

const sameOf = (o: Ops<Tensor>, config: TransformerConfig, items: Item[]): number[] =>
  chunk(items, 16).flatMap((batch) => [...tf.tidy(() => logitsOf(o, config, batch)[1].dataSync())]);

/** What the float weights say, for holding an export against. */
export const sameLogits = ({ config, weights, tokenizer }: Pretrained, examples: readonly Example[]): number[] =>
  withWeights(weights, (o) => sameOf(o, config, itemsOf(createTokenizer(tokenizer), examples)));

/** The examples with the verifier's own seven logits, for another to learn from. */
export async function withOpinions<T extends Example>(
  title: string,
  verifier: Pretrained,
  examples: T[],
): Promise<(T & { inferences: number[] })[]> {
  const items = itemsOf(createTokenizer(verifier.tokenizer), examples);
  const rows = await inferRows(
    title,
    verifier.weights,
    items.map(({ ids }) => ids),
    (o, tokens) => classify(o, verifier.config, tokens),
  );
  return examples.map((example, at) => ({ ...example, inferences: turnedBy(items[at].turn, [...rows[at]]) }));
}

/** For pruning. A logit counts for less where the verifier is sure, since no verdict turns on it there. */
export const verifierProbes = ({ config, tokenizer }: Pretrained, examples: readonly Example[]): Probe[] =>
  chunk(itemsOf(createTokenizer(tokenizer), examples), 4).map((batch) => (o) => {
    const [directions, same] = logitsOf(o, config, batch);
    return [same.div(2 * TEMPERATURE).tanh(), directions.mul(ENTAILMENT / 4)];
  });

/** `validation` has a list for each data set. An epoch is judged by their mean AUC. */
export function verifierTask(
  title: string,
  { config, weights, tokenizer: file }: Pretrained,
  train: readonly Example[],
  validation: readonly Example[][],
): Task<Item> {
  const tokenizer = createTokenizer(file);
  const [items, ...held] = [train, ...validation].map((examples) => itemsOf(tokenizer, examples));
  return {
    title,
    initial: weights,
    frozen: [...weights.keys()].filter((name) => name === 'words' || name.includes('.position_')),
    items,
    lengthOf: ({ ids }) => ids.length,
    maxArea: 4096,
    identity: [config, items.map(({ ids, target }) => [ids, target.toFixed(3)])],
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
