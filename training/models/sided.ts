// The knowledge head of the aligned encoder. It reads how each outline bears on each text, and never what the outline is
// about, so what it learns holds for articles that it has not seen.
import { SIDE_FEATURES } from '../../edge/core/knowledge/sides.ts';
import type { Random } from '../../edge/core/random.ts';
import { denseWeights, filled, masked, type Ops, uniform, unit, type Weights } from './ops.ts';

const WIDTH = 32;
/** For each text its features and its cosine with the outline, and then the outline's relevance. */
const ROW = 2 * (SIDE_FEATURES + 1) + 1;

export interface Knowledge<T> {
  /** `E`, [batch, outlines, dimensions] */
  outlines: T;
  /** `s`, [batch, outlines]: BM25 scores over the query's best possible one, and 0 where there is no outline. */
  relevance: T;
  /** For each text, [batch, outlines, SIDE_FEATURES]. */
  sides?: T[];
}

/** What a knowledge head makes of a pair: the logits of its prediction and of the gate. */
export interface Opinion<T> {
  logit: T;
  gate(): T;
  attention: T;
}

export const isSided = (name: string): boolean => name.startsWith('head.sided.');

/** `text` is the text head's logit, and `vectors` are the texts' own, each [batch, 1, width]. Symmetric in the texts. */
export function sidedOpinion<T>(
  o: Ops<T>,
  text: T,
  vectors: T[],
  knowledge: Knowledge<T>,
  places: number[],
): Opinion<T> {
  const { outlines, relevance, sides = [] } = knowledge;
  const column = (x: T): T => o.reshape(x, [0, -1, 1]);
  const layer = (name: string, x: T): T => o.dense(`head.sided.${name}`, x);
  const [a, b] = vectors.map((vector, side) => {
    const inPackSpace = unit(o, o.reshape(o.gather(column(vector), o.integers(places), 1), [0, 1, -1]));
    return o.concat([sides[side], o.mul(o.matMul(outlines, inPackSpace, true), 2)], -1);
  });
  const likeness = layer('text', o.mul(column(text), 0.3));
  const read = (one: T, other: T): T =>
    o.gelu(o.add(layer('row', o.concat([one, other, column(relevance)], -1)), likeness));
  const found = o.sign(relevance);
  const rows = o.mul(o.gelu(layer('both', o.add(read(a, b), read(b, a)))), column(found));

  const attention = o.softmax(masked(o, o.reshape(layer('attention', rows), [0, 1, -1]), found, [0, 1, -1]));
  const pooled = o.concat([o.matMul(attention, rows), o.reduce('max', rows, 1)], -1);
  const seen = o.gelu(layer('seen', o.reshape(pooled, [0, -1])));
  const added = o.mul(layer('adds', seen), o.reduce('max', found, -1));
  return { logit: o.add(text, added), gate: () => layer('gate', seen), attention };
}

/** It begins by adding nothing. */
export function initialSided(random: Random): Weights {
  const shapes = {
    text: [1, WIDTH],
    row: [ROW, WIDTH],
    both: [WIDTH, WIDTH],
    attention: [WIDTH, 1],
    seen: [2 * WIDTH, WIDTH],
    gate: [WIDTH, 1],
  };
  return new Map([
    ...Object.entries(shapes).flatMap(([name, shape]) => denseWeights(`head.sided.${name}`, uniform(shape, random))),
    ...denseWeights(
      'head.sided.adds',
      filled([WIDTH, 1], () => 0),
    ),
  ]);
}
