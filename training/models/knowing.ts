// Knowing's head, with the equation numbers of Wang et al., "Knowledge-Guided Paraphrase Identification" (2021).

import type { EncoderKind } from '../../edge/core/models/knowing/pair-encoder.ts';
import type { Random } from '../../edge/core/random.ts';
import { alignedLayers, alignedPair, alignedParts } from './aligned.ts';
import { denseWeights, filled, firstToken, masked, type Ops, type States, uniform, type Weights } from './ops.ts';
import type { TransformerConfig } from './transformer.ts';

const GATE_WIDTH = 16;

/** How the two predictions are mixed: by the gate, or by one of the paper's ablations. */
export type Mixing = 'gate' | 'average' | 'text' | 'knowledge';

export interface KnowingConfig {
  backbone: TransformerConfig;
  encoder: EncoderKind;
  mixing: Mixing;
  /** How many outlines are retrieved, and the length of each one's vector. With none, the text head answers alone. */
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
  knowledge?: Knowledge<T>,
): HeadOutputs<T> {
  // (1)
  const { pair, ...extras } =
    config.encoder === 'aligned'
      ? alignedPair(o, texts[0], texts[1])
      : { pair: o.reshape(firstToken(o, texts[0].states), [0, -1]) };
  // (2)
  const text_score = o.sigmoid(o.dense('head.text', pair));
  if (!knowledge) {
    const [closed, copy] = [() => o.mul(text_score, 0), () => o.mul(text_score, 1)];
    return { text_score, knowledge_score: copy(), gate: closed(), raw_score: copy(), attention: closed(), ...extras };
  }

  // (4), (5), (6)
  const { outlines, relevance } = knowledge;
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
  const aligned = encoder === 'aligned';
  const { size, topicStart } = aligned ? alignedParts(width) : { size: width, topicStart: 0 };
  const layers = Object.entries(aligned ? alignedLayers(width) : {});
  const comparing = layers.flatMap(([name, shape]) => denseWeights(name, uniform(shape, random)));
  const text = aligned ? filled([size, 1], (row) => (row === 0 ? 1 : 0)) : uniform([size, 1], random);
  const ofText = [...comparing, ...denseWeights('head.text', text)];
  if (outlines === 0) return new Map(ofText);

  const onDiagonal = (index: number): boolean => Math.floor(index / dimensions) === topicStart + (index % dimensions);
  return new Map([
    ...ofText,
    ...denseWeights(
      'head.knowledge',
      filled([size + dimensions, 1], (row) => text.data[row] ?? 0),
    ),
    ['head.M', filled([size, dimensions], (index) => (aligned && onDiagonal(index) ? 20 : 0))],
    ['head.W1', uniform([outlines, GATE_WIDTH], random)],
    ['head.W2', uniform([GATE_WIDTH, 1], random)],
  ]);
}
