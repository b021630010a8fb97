// The aligned encoder's pair vector: two texts, each encoded alone, compared as wholes and token by token.
import { masked, meanOverTokens, type Ops, type States, unit } from './ops.ts';

const WHOLE = 128;
const COMPARED = 128;
const ALIGNED = 64;

/** The pair vector's parts in order. Its first number is the logit of the embedding baseline. */
export const alignedParts = (width: number): { size: number; topicStart: number } => ({
  size: 1 + WHOLE + ALIGNED + width,
  topicStart: 1 + WHOLE + ALIGNED,
});

/** The inputs and outputs of each dense layer. */
export const alignedLayers = (width: number): Record<string, [number, number]> => ({
  'head.whole': [3 * width, WHOLE],
  'head.compare': [2 * width + 1, COMPARED],
  'head.aligned': [2 * COMPARED, ALIGNED],
});

/** A text's unit vector, [batch, 1, width]. */
export const textVector = <T>(o: Ops<T>, text: States<T>): T => unit(o, meanOverTokens(o, text));

/** `e_s` [batch, size], the texts' vectors, and their cosine [batch, 1]. `e_s` is symmetric in `a` and `b`. */
export function alignedPair<T>(o: Ops<T>, a: States<T>, b: States<T>): { pair: T; vectors: T[]; cosine: T } {
  const [u, v] = [textVector(o, a), textVector(o, b)];
  const product = o.mul(u, v);
  const cosine = o.reduce('sum', product, -1);
  const topic = o.add(u, v);
  // The factors bring each part to about unit size.
  const wholes = o.concat([o.mul(o.abs(o.sub(u, v)), 20), o.mul(product, 200), o.mul(topic, 5)], -1);

  const [unitA, unitB] = [a, b].map(({ states, mask }) => ({ states: unit(o, states), mask }));
  const pooled = o.add(align(o, unitA, unitB), align(o, unitB, unitA));

  const parts = [
    o.mul(o.add(cosine, -0.72), 10),
    o.gelu(o.dense('head.whole', wholes)),
    o.gelu(o.dense('head.aligned', pooled)),
    o.mul(topic, 0.5),
  ];
  return { pair: o.reshape(o.concat(parts, -1), [0, -1]), vectors: [u, v], cosine: o.reshape(cosine, [0, 1]) };
}

/** Each token attends to the other text and is compared with what it found; the mean and the maximum are kept. */
function align<T>(o: Ops<T>, text: States<T>, other: States<T>): T {
  const cosines = o.matMul(text.states, other.states, true);
  const found = o.matMul(o.softmax(masked(o, o.mul(cosines, 20), other.mask, [0, 1, -1])), other.states);
  const product = o.mul(text.states, found);
  const features = [o.mul(o.abs(o.sub(text.states, found)), 20), o.mul(product, 200), o.reduce('sum', product, -1)];
  const compared = o.gelu(o.dense('head.compare', o.concat(features, -1)));
  const mean = meanOverTokens(o, { states: compared, mask: text.mask });
  return o.concat([mean, o.reduce('max', masked(o, compared, text.mask, [0, -1, 1]), 1)], -1);
}
