// The models' operations, carried out by TensorFlow.js.
import type { Sequence } from '../../edge/core/runtime/batches.ts';
import { isHead, type Ops, type Tokens, type Weights } from '../models/ops.ts';
import { type Tensor, tf, toTensor } from '../tf.ts';
import { hasKernels } from './fused.ts';
import { dense, fastDense, fusedLayer, gelu, layerNorm, packedAttention, rearrange } from './gradients.ts';

const integers = (values: readonly number[], shape = [values.length]): Tensor =>
  tf.tensor(Int32Array.from(values), shape, 'int32');

function hardmax(x: Tensor): Tensor {
  const width = x.shape[x.rank - 1];
  const values = x.dataSync();
  const marks = new Float32Array(values.length);
  for (let start = 0; start < values.length; start += width) {
    let best = start;
    for (let at = start + 1; at < start + width; at++) if (values[at] > values[best]) best = at;
    marks[best] = 1;
  }
  return tf.tensor(marks, x.shape);
}

/** With `mixedPrecision`, the backbone's dense layers, which are nearly all of the work, may multiply in 16 bits. */
export function tfOps(parameters: ReadonlyMap<string, Tensor>, mixedPrecision = false): Ops<Tensor> {
  const weight = (name: string): Tensor => {
    const found = parameters.get(name);
    if (!found) throw new Error(`The model has no weight ${name}.`);
    return found;
  };
  return {
    mixedPrecision,
    ...(hasKernels() && {
      highway: (...inputs) => fusedLayer('Highway', inputs),
      multiPerspective: (...inputs) => fusedLayer('Perspectives', inputs),
    }),
    weight,
    lookup: (name, rows) => tf.gather(weight(name), rows),
    dense: (name, x) =>
      (mixedPrecision && !isHead(name) ? fastDense : dense)(x, weight(`${name}.kernel`), weight(`${name}.bias`)),
    layerNorm: (name, x, epsilon) => layerNorm(x, weight(`${name}.gain`), weight(`${name}.bias`), epsilon),
    gelu,
    relu: tf.relu,
    sigmoid: tf.sigmoid,
    tanh: tf.tanh,
    sign: tf.sign,
    abs: tf.abs,
    sqrt: tf.sqrt,
    softmax: (x) => tf.softmax(x),
    hardmax,
    add: tf.add,
    sub: tf.sub,
    mul: tf.mul,
    div: tf.div,
    matMul: (a, b, transposeB) => tf.matMul(a, b, false, transposeB),
    reduce: (how, x, axis) => tf[how](x, (axis + x.rank) % x.rank, true),
    concat: (parts, axis) => tf.concat(parts, axis),
    split: (x, parts, axis) => tf.split(x, parts, axis),
    reshape: (x, shape) => x.reshape(shape.map((size, axis) => (size === 0 ? x.shape[axis] : size))),
    transpose: (x, order) => x.transpose(order),
    gather: (x, indices, axis) => tf.gather(x, indices, axis),
    integers,
  };
}

/** Packs sequences end to end, so that dense layers do no work on padding. */
export function packTokens(sequences: readonly Sequence[]): Tokens<Tensor> {
  const lengths = sequences.map(({ ids }) => ids.length);
  const length = Math.max(...lengths);
  const cells = sequences.flatMap(({ ids }, row) => ids.map((_, position) => row * length + position));
  const rows = new Array<number>(sequences.length * length).fill(0);
  const isToken = new Float32Array(rows.length);
  cells.forEach((cell, row) => {
    rows[cell] = row;
    isToken[cell] = 1;
  });
  const [cellOfRow, rowOfCell] = [integers(cells), integers(rows)];
  const live = tf.tensor(isToken, [rows.length, 1]);
  const span = 2 * length - 1;
  return {
    ids: integers(sequences.flatMap(({ ids }) => ids)),
    positions: integers(sequences.flatMap(({ ids, position_ids = [...ids.keys()] }) => position_ids)),
    types: sequences[0].type_ids && integers(sequences.flatMap(({ type_ids }) => type_ids)),
    mask: live.reshape([sequences.length, length]),
    pad: (x) => rearrange(x, rowOfCell, cellOfRow).reshape([sequences.length, length, -1]),
    unpad: (x) => rearrange(x.reshape([rows.length, -1]), cellOfRow, rowOfCell, live),
    attend: hasKernels()
      ? (projected, heads, positions) => packedAttention(projected, heads, lengths, positions)
      : undefined,
    distances: (centre) => integers(Array.from({ length: span }, (_, index) => centre + index - (length - 1))),
    atDistances(scores, row) {
      const cell = (query: number, key: number): number => ({ query, key })[row] * span + query - key + length - 1;
      const all = Array.from({ length: length ** 2 }, (_, index) => cell(Math.floor(index / length), index % length));
      return tf.gather(scores.reshape([...scores.shape.slice(0, 2), -1]), integers(all, [length, length]), 2);
    },
  };
}

/** Runs fixed weights in float32, and frees every tensor afterwards. */
export function withWeights<Result extends tf.TensorContainer>(
  weights: Weights,
  use: (o: Ops<Tensor>) => Result,
): Result {
  return tf.tidy(() => use(tfOps(new Map([...weights].map(([name, weight]) => [name, toTensor(weight)])))));
}
