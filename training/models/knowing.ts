// Knowing's head, with the equation numbers of Wang et al., "Knowledge-Guided Paraphrase Identification" (2021).

import type { EncoderKind } from '../../edge/core/models/knowing/pair-encoder.ts';
import type { Random } from '../../edge/core/random.ts';
import { alignedLayers, alignedPair, alignedParts } from './aligned.ts';
import { firstToken, masked, type Ops, type States, type Weight, type Weights } from './ops.ts';
import type { TransformerConfig } from './transformer.ts';

const GATE_WIDTH = 16;

/** How the two predictions are mixed: by the gate, or by one of the paper's ablations. */
export type Mixing = 'gate' | 'average' | 'text' | 'knowledge';

export interface KnowingConfig {
  backbone: TransformerConfig;
  encoder: EncoderKind;
  mixing: Mixing;
  /** How many outlines are retrieved, and the length of each one's vector. */
  outlines: number;
  dimensions: number;
}

export interface Knowledge<T> {
  /** `E`, [batch, outlines, dimensions] */
  outlines: T;
  /** `s`, [batch, outlines]: BM25 scores over the query's best possible one, and 0 where there is no outline. */
  relevance: T;
}

export type HeadOutputs<T> = {
  text_score: T;
  knowledge_score: T;
  gate: T;
  raw_score: T;
  attention: T;
  cosine?: T;
};

/** `texts` is two texts' states for the aligned encoder, and the joined sequence's for the joint one. */
export function knowingHead<T>(
  o: Ops<T>,
  config: KnowingConfig,
  texts: States<T>[],
  { outlines, relevance }: Knowledge<T>,
): HeadOutputs<T> {
  // (1)
  const { pair, ...extras } =
    config.encoder === 'aligned'
      ? alignedPair(o, texts[0], texts[1])
      : { pair: o.reshape(firstToken(o, texts[0].states), [0, -1]) };
  // (2)
  const text_score = o.sigmoid(o.dense('head.text', pair));

  // (4), (5), (6)
  const found = o.sign(relevance);
  const query = o.reshape(o.matMul(pair, o.weight('head.M')), [0, 1, -1]);
  const attention = o.softmax(masked(o, o.matMul(query, outlines, true), found, [0, 1, -1]));
  const fused = o.reshape(o.matMul(attention, outlines), [0, -1]);
  const knowledge_score = o.sigmoid(o.dense('head.knowledge', o.concat([pair, fused], -1)));

  // (7), and closed when nothing was found
  const anyFound = o.reduce('max', found, -1);
  const learned = (): T => o.sigmoid(o.matMul(o.relu(o.matMul(relevance, o.weight('head.W1'))), o.weight('head.W2')));
  const gate = o.mul(anyFound, config.mixing === 'gate' ? learned() : FIXED_GATES[config.mixing]);
  // (8)
  const raw_score = o.add(text_score, o.mul(gate, o.sub(knowledge_score, text_score)));
  return { text_score, knowledge_score, gate, raw_score, attention: o.reshape(attention, [0, -1]), ...extras };
}

const FIXED_GATES = { text: 0, average: 0.5, knowledge: 1 };

/**
 * A head that begins harmless. The knowledge head is a copy of the text head; on the aligned encoder both start as
 * the embedding baseline, and attention starts on the outlines whose vectors are nearest to the pair's, which means
 * something when the pack was made by the same sentence encoder.
 */
export function initialHead(
  { backbone: { width }, encoder, outlines, dimensions }: KnowingConfig,
  random: Random,
): Weights {
  const filled = (shape: number[], value: (index: number) => number): Weight => ({
    shape,
    data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => value(index)),
  });
  const uniform = (shape: number[]): Weight => filled(shape, () => (2 * random() - 1) / Math.sqrt(shape[0]));
  const head: Weights = new Map();
  const addDense = (name: string, kernel: Weight): void => {
    head.set(`${name}.kernel`, kernel).set(
      `${name}.bias`,
      filled([kernel.shape[1]], () => 0),
    );
  };

  const aligned = encoder === 'aligned';
  const { size, topicStart } = aligned ? alignedParts(width) : { size: width, topicStart: 0 };
  if (aligned) for (const [name, shape] of Object.entries(alignedLayers(width))) addDense(name, uniform(shape));
  const text = aligned ? filled([size, 1], (row) => (row === 0 ? 1 : 0)) : uniform([size, 1]);
  addDense('head.text', text);
  addDense(
    'head.knowledge',
    filled([size + dimensions, 1], (row) => text.data[row] ?? 0),
  );

  const onDiagonal = (index: number): boolean => Math.floor(index / dimensions) === topicStart + (index % dimensions);
  head.set(
    'head.M',
    filled([size, dimensions], (index) => (aligned && onDiagonal(index) ? 20 : 0)),
  );
  head.set('head.W1', uniform([outlines, GATE_WIDTH]));
  head.set('head.W2', uniform([GATE_WIDTH, 1]));
  return head;
}
