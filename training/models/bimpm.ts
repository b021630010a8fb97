// BiMPM with ELMo (Qi et al., 2018), layer by layer as in that paper's section 3.
import type { Random } from '../../edge/core/random.ts';
import { ELMO_LAYERS, type ElmoConfig } from './elmo.ts';
import { MATCHINGS, type Matching, opposite, sidesOf } from './matching.ts';
import type { Ops, Weights } from './ops.ts';
import { biLstm, DIRECTIONS, highway, initializer, lastStates, type Sequences, type Texts } from './sequences.ts';

export interface BimpmConfig {
  /** ELMo's shape, or the width of plain word vectors. */
  words: ElmoConfig | number;
  /** The width of a character's embedding, and the size of the LSTMs that read them. */
  characterEmbedding: number;
  characterSize: number;
  /** Of the context and aggregation LSTMs, in each direction. */
  size: number;
  perspectives: number;
  matchings: Matching[];
}

/** The layers whose output dropout may thin. */
export type Layer = 'words' | 'highway' | 'context' | 'matching' | 'aggregation' | 'prediction';
export type Dropout<T> = (layer: Layer, x: T) => T;
export const noDropout = <T>(_: Layer, x: T): T => x;

/** How many ids there are. */
export interface Sizes {
  characters: number;
  words: number;
}

export function initialBimpm(config: BimpmConfig, sizes: Sizes, random: Random): Weights {
  const { words, characterEmbedding, characterSize, size, perspectives, matchings } = config;
  const add = initializer(random);
  if (typeof words === 'number') {
    add.uniform('word_vectors', [sizes.words, words], 0.5);
  } else {
    add.uniform('head.mix', [ELMO_LAYERS], 0);
    add.uniform('head.gamma', [1], 0, 0.5);
  }
  const width = (typeof words === 'number' ? words : 2 * words.width) + 2 * characterSize;
  add.uniform('character_vectors', [sizes.characters, characterEmbedding], Math.sqrt(3));
  add.highway('highway', width);
  for (const direction of DIRECTIONS) {
    add.lstm(`spelling.lstm.${direction}`, characterEmbedding, characterSize);
    add.lstm(`context.lstm.${direction}`, width, size);
    for (const matching of matchings) add.uniform(`head.${matching}.${direction}`, [perspectives, size], 0.3);
    add.lstm(`aggregation.lstm.${direction}`, 2 * matchings.length * perspectives, size);
  }
  add.dense('hidden', 4 * size, 2 * size);
  add.dense('head.classes', 2 * size, 2);
  return add.weights;
}

/** ELMo's learned mix: `γ · Σ softmax(s)_j · layer_j`. */
function mixLayers<T>(o: Ops<T>, layers: T[]): T {
  const shares = o.split(o.mul(o.softmax(o.weight('head.mix')), o.weight('head.gamma')), layers.length, 0);
  return layers.map((layer, index) => o.mul(layer, o.reshape(shares[index], []))).reduce((a, b) => o.add(a, b));
}

/** 3.1 and 3.2: each direction's context states. Without `elmo`, which is its layers, words have plain vectors. */
export function encodeTexts<T>(o: Ops<T>, texts: Texts<T>, elmo: T[] | undefined, drop: Dropout<T> = noDropout): T[] {
  const { words, spellings, characters, wordIds, place } = texts;
  const vectors = elmo ? mixLayers(o, elmo) : place(o.lookup('word_vectors', wordIds));
  const spelled = place(lastStates(o, spellings, 'spelling.lstm', o.lookup('character_vectors', characters)));
  const represented = highway(o, 'highway', drop('words', o.concat([vectors, spelled], -1)));
  return biLstm(words, 'context.lstm', drop('highway', represented)).map((rows) => drop('context', rows));
}

/**
 * 3.3 to 3.5: the logit [pairs, 1] that a pair's texts mean the same. `words` holds all first texts, then all second
 * ones. The classifier reads a pair in both orders, so a swap changes nothing.
 */
export function matchTexts<T>(
  o: Ops<T>,
  { matchings }: BimpmConfig,
  words: Sequences<T>,
  context: T[],
  drop: Dropout<T> = noDropout,
): T {
  const matched = DIRECTIONS.flatMap((direction, index) => {
    const sides = sidesOf(o, words, context[index], direction);
    return matchings.map((matching) => MATCHINGS[matching](o, sides, o.weight(`head.${matching}.${direction}`)));
  });
  const aggregated = drop(
    'aggregation',
    lastStates(o, words, 'aggregation.lstm', drop('matching', o.concat(matched, -1))),
  );
  const hidden = o.tanh(o.dense('hidden', o.concat([aggregated, opposite(o, aggregated)], -1)));
  const [different, same] = o.split(o.dense('head.classes', drop('prediction', hidden)), 2, 1);
  const [oneOrder, otherOrder] = o.split(o.sub(same, different), 2, 0);
  return o.mul(o.add(oneOrder, otherOrder), 0.5);
}
