// Knowing's head, with the equation numbers of Wang et al., "Knowledge-Guided Paraphrase Identification" (2021).

import type { EncoderKind } from '../../edge/core/models/knowing/pair-encoder.ts';
import type { Random } from '../../edge/core/random.ts';
import { alignedLayers, alignedPair, alignedParts } from './aligned.ts';
import { denseWeights, filled, firstToken, masked, type Ops, type States, uniform, type Weights } from './ops.ts';
import { type Knowledge, type Opinion, sidedOpinion } from './sided.ts';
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
  /** Whether ./sided.ts takes the place of the paper's knowledge head. */
  sided?: boolean;
}

export type HeadOutputs<T> = {
  text_score: T;
  knowledge_score: T;
  gate: T;
  raw_score: T;
  attention: T;
  cosine?: T;
};

/** What the encoder makes of a pair: `e_s`, and from the aligned one the texts' vectors and their cosine. */
export interface Read<T> {
  pair: T;
  vectors?: T[];
  cosine?: T;
}

/** (1). `texts` is two texts' states for the aligned encoder, and the joined sequence's for the joint one. */
export const readTexts = <T>(o: Ops<T>, { encoder }: KnowingConfig, texts: States<T>[]): Read<T> =>
  encoder === 'aligned'
    ? alignedPair(o, texts[0], texts[1])
    : { pair: o.reshape(firstToken(o, texts[0].states), [0, -1]) };

/** The weights of the paper's knowledge head. */
export const OF_THE_PAPER = /^head\.(?:knowledge\.|M$|W\d$)/;

/** (4) to (7) */
function papersOpinion<T>(o: Ops<T>, pair: T, { outlines, relevance }: Knowledge<T>): Opinion<T> {
  const query = o.reshape(o.matMul(pair, o.weight('head.M')), [0, 1, -1]);
  const attention = o.softmax(masked(o, o.matMul(query, outlines, true), o.sign(relevance), [0, 1, -1]));
  const fused = o.reshape(o.matMul(attention, outlines), [0, -1]);
  const gate = (): T => o.matMul(o.relu(o.matMul(relevance, o.weight('head.W1'))), o.weight('head.W2'));
  return { logit: o.dense('head.knowledge', o.concat([pair, fused], -1)), gate, attention };
}

export function predict<T>(o: Ops<T>, config: KnowingConfig, read: Read<T>, knowledge?: Knowledge<T>): HeadOutputs<T> {
  const { pair, vectors = [], ...extras } = read;
  // (2)
  const text = o.dense('head.text', pair);
  const text_score = o.sigmoid(text);
  if (!knowledge) {
    const [closed, copy] = [() => o.mul(text_score, 0), () => o.mul(text_score, 1)];
    return { text_score, knowledge_score: copy(), gate: closed(), raw_score: copy(), attention: closed(), ...extras };
  }
  // A pack's vectors are the first numbers of the encoder's that the backbone started from.
  const places = Array.from({ length: config.dimensions }, (_, place) => place % config.backbone.width);
  const opinion = config.sided ? sidedOpinion(o, text, vectors, knowledge, places) : papersOpinion(o, pair, knowledge);
  const knowledge_score = o.sigmoid(opinion.logit);
  // The gate is closed when nothing was found.
  const anyFound = o.reduce('max', o.sign(knowledge.relevance), -1);
  const gate = o.mul(anyFound, config.mixing === 'gate' ? o.sigmoid(opinion.gate()) : FIXED_GATES[config.mixing]);
  // (8)
  const raw_score = o.add(text_score, o.mul(gate, o.sub(knowledge_score, text_score)));
  return { text_score, knowledge_score, gate, raw_score, attention: o.reshape(opinion.attention, [0, -1]), ...extras };
}

export const knowingHead = <T>(
  o: Ops<T>,
  config: KnowingConfig,
  texts: States<T>[],
  knowledge?: Knowledge<T>,
): HeadOutputs<T> => predict(o, config, readTexts(o, config, texts), knowledge);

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
