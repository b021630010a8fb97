// Each model is written once, against these operations. TensorFlow.js carries them out to train it
// (../fit/tf-ops.ts), and the exporter records them as an ONNX graph (../export/onnx-ops.ts).

/** A float tensor at rest. */
export interface Weight {
  data: Float32Array;
  shape: number[];
}

/** A dense layer `name` has `name.kernel` [inputs, outputs] and `name.bias`; a layer norm has `.gain` and `.bias`. */
export type Weights = Map<string, Weight>;

/** A head is small and new: it trains at its own rate, and stays float in an export. */
export const isHead = (name: string): boolean => name.startsWith('head.');

export const filled = (shape: number[], value: (index: number) => number): Weight => ({
  shape,
  data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => value(index)),
});

export const uniform = (shape: number[], random: () => number): Weight =>
  filled(shape, () => (2 * random() - 1) / Math.sqrt(shape[0]));

/** A new dense layer, whose bias is zero. */
export const denseWeights = (name: string, kernel: Weight): [string, Weight][] => [
  [`${name}.kernel`, kernel],
  [`${name}.bias`, filled([kernel.shape[1]], () => 0)],
];

/** `T` is a tensor. An operand that is a number is a scalar, and operands broadcast. */
export interface Ops<T> {
  /** Whether large products may round their factors to 16 bits, as in training. */
  mixedPrecision?: boolean;
  /** Layers of ./sequences.ts and ./matching.ts as one operation each, where the back end has that. */
  highway?(x: T, gate: T, transform: T): T;
  multiPerspective?(v1: T, v2: T, perspectives: T): T;
  weight(name: string): T;
  /** The rows of the table `name`. */
  lookup(name: string, rows: T): T;
  dense(name: string, x: T): T;
  layerNorm(name: string, x: T, epsilon: number): T;
  gelu(x: T, approximate?: boolean): T;
  relu(x: T): T;
  sigmoid(x: T): T;
  tanh(x: T): T;
  sign(x: T): T;
  abs(x: T): T;
  sqrt(x: T): T;
  /** Over the last axis. */
  softmax(x: T): T;
  /** 1 at the first maximum along the last axis, and 0 elsewhere. It has no gradient. */
  hardmax(x: T): T;
  add(a: T, b: T | number): T;
  sub(a: T, b: T): T;
  mul(a: T, b: T | number): T;
  div(a: T, b: T): T;
  matMul(a: T, b: T, transposeB?: boolean): T;
  /** Keeps the axis, with size one. */
  reduce(how: 'sum' | 'mean' | 'max', x: T, axis: number): T;
  concat(parts: T[], axis: number): T;
  split(x: T, parts: number, axis: number): T[];
  /** A size of 0 is copied from `x`, and one of -1 is worked out. */
  reshape(x: T, shape: number[]): T;
  transpose(x: T, order: number[]): T;
  gather(x: T, indices: T, axis: number): T;
  integers(values: number[], shape?: number[]): T;
}

/** A batch of token sequences. Dense layers see one row a token; only attention needs the rectangle. */
export interface Tokens<T> {
  ids: T;
  positions: T;
  /** Which text of a pair each token belongs to. Absent when all belong to the first. */
  types?: T;
  /** From one row a token to [batch, length, width]. */
  pad(rows: T): T;
  unpad(padded: T): T;
  /**
   * Self-attention in one operation, where the back end has one: from rows of queries, keys and values to rows.
   * `positions` has DeBERTa's key and query for each of the `distances`.
   */
  attend?(projected: T, heads: number, positions?: T): T;
  /** [batch, length]: 1 for a token, 0 for padding. Absent when nothing is padded. */
  mask?: T;
  /**
   * [2·length − 1]: `centre` plus each distance from 1 − length to length − 1. They are worked out from the layer's
   * input `rows`, or a runtime would look up every layer's positions at the start and hold them all in memory.
   */
  distances(centre: number, rows: T): T;
  /**
   * From `scores` [batch, heads, length, 2·length − 1], which have a row for each query or each key and a column for
   * each of the `distances`, to [batch, heads, query, key].
   */
  atDistances(scores: T, row: 'query' | 'key'): T;
}

/** Token states [batch, length, width] with their mask. */
export interface States<T> {
  states: T;
  mask?: T;
}

/** Scaled to length one along the last axis. */
export function unit<T>(o: Ops<T>, x: T): T {
  return o.div(x, o.sqrt(o.add(o.reduce('sum', o.mul(x, x), -1), 1e-12)));
}

/** Sinks the scores where `mask`, reshaped to `shape`, is 0, so that a softmax or a maximum passes them over. */
export function masked<T>(o: Ops<T>, scores: T, mask: T | undefined, shape: number[]): T {
  return mask === undefined ? scores : o.add(scores, o.reshape(o.mul(o.add(mask, -1), 1e4), shape));
}

/** [batch, 1, width] */
export function meanOverTokens<T>(o: Ops<T>, { states, mask }: States<T>): T {
  if (mask === undefined) return o.reduce('mean', states, 1);
  return o.matMul(o.reshape(o.div(mask, o.reduce('sum', mask, 1)), [0, 1, -1]), states);
}

/** [batch, 1, width]: the state of `[CLS]`. */
export function firstToken<T>(o: Ops<T>, states: T): T {
  return o.gather(states, o.integers([0]), 1);
}
