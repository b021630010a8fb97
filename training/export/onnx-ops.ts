// The models' operations, recorded as an ONNX graph.
import { SEVEN_BIT_ZERO } from '../../edge/core/runtime/onnx.ts';
import type { Ops, Tokens } from '../models/ops.ts';
import { type ExternalWeights, FLOAT, type GraphWriter, type Signature } from './onnx-writer.ts';
import { ZERO_POINT } from './quantize.ts';

/**
 * How a graph multiplies by an int8 kernel. All read the same weights.
 * - `refined`: activations are rounded to seven bits, with a scale for each token, and a second integer product adds seven
 *   more. One product alone moves some scores by more than 0.02. With seven bits no CPU's sums saturate, so a host may
 *   make the kernel signed, which is faster.
 * - `float`: the runtime turns every kernel into float as it loads. For GPUs.
 */
export type Products = 'refined' | 'float';

/** The steps of the two roundings, as shares of a token's largest activation. */
const COARSE = 1 / (SEVEN_BIT_ZERO - 1);
const FINE = COARSE ** 2 / 2;

export const int64 = (g: GraphWriter, values: number[], shape?: number[]): string =>
  g.constant(BigInt64Array.from(values, BigInt), shape);
const scalar = (g: GraphWriter, value: number): string => g.constant(Float32Array.of(value), []);

const centred = (g: GraphWriter, levels: string): string =>
  g.node('Add', [g.node('Cast', [levels], { to: FLOAT }), scalar(g, -ZERO_POINT)]);

export function onnxOps(g: GraphWriter, { tensors }: ExternalWeights, products: Products): Ops<string> {
  const unary = (operator: string) => (x: string) => g.node(operator, [x]);
  const binary = (operator: string) => (a: string, b: string | number) =>
    g.node(operator, [a, typeof b === 'number' ? scalar(g, b) : b]);
  const [add, mul, div] = [binary('Add'), binary('Mul'), binary('Div')];
  const isQuantized = (name: string): boolean => tensors.has(`${name}.scale`);
  const byte = (value: number): string => g.constant(Uint8Array.of(value), []);

  function product(x: string, kernel: string): string {
    const levels = g.weight(kernel);
    if (!isQuantized(kernel)) return g.node('MatMul', [x, levels]);
    const scale = g.weight(`${kernel}.scale`);
    if (products === 'float') {
      return g.node('MatMul', [x, mul(centred(g, levels), scale)]);
    }
    const largest = add(g.node('ReduceMax', [g.node('Abs', [x])], { axes: [-1] }), 1e-12);
    const shares = div(x, largest);
    const round = (values: string, step: number): string =>
      g.node('QuantizeLinear', [values, scalar(g, step), byte(SEVEN_BIT_ZERO)]);
    const zeros = [byte(SEVEN_BIT_ZERO), byte(ZERO_POINT)];
    const times = (rounded: string, step: number): string =>
      g.node('com.microsoft.MatMulIntegerToFloat', [rounded, levels, scalar(g, step), scale, ...zeros]);
    const high = round(shares, COARSE);
    const rest = g.node('Sub', [shares, g.node('DequantizeLinear', [high, scalar(g, COARSE), byte(SEVEN_BIT_ZERO)])]);
    return mul(add(times(high, COARSE), times(round(rest, FINE), FINE)), largest);
  }

  return {
    weight: g.weight,
    lookup(name, rows) {
      const pick = (table: string): string => g.node('Gather', [g.weight(table), rows]);
      return isQuantized(name) ? mul(centred(g, pick(name)), pick(`${name}.scale`)) : pick(name);
    },
    dense: (name, x) => add(product(x, `${name}.kernel`), g.weight(`${name}.bias`)),
    layerNorm: (name, x, epsilon) =>
      g.node('LayerNormalization', [x, g.weight(`${name}.gain`), g.weight(`${name}.bias`)], {
        epsilon: { float: epsilon },
      }),
    gelu: (x, approximate) => g.node(approximate ? 'com.microsoft.FastGelu' : 'com.microsoft.Gelu', [x]),
    relu: unary('Relu'),
    sigmoid: unary('Sigmoid'),
    tanh: unary('Tanh'),
    sign: unary('Sign'),
    abs: unary('Abs'),
    sqrt: unary('Sqrt'),
    softmax: unary('Softmax'),
    hardmax: unary('Hardmax'),
    add,
    sub: binary('Sub'),
    mul,
    div,
    matMul: (a, b, transposeB) =>
      transposeB ? g.node('com.microsoft.FusedMatMul', [a, b], { transB: 1 }) : g.node('MatMul', [a, b]),
    reduce: (how, x, axis) =>
      how === 'sum'
        ? g.node('ReduceSum', [x, int64(g, [axis])])
        : g.node(how === 'max' ? 'ReduceMax' : 'ReduceMean', [x], { axes: [axis] }),
    concat: (parts, axis) => g.node('Concat', parts, { axis }),
    split: (x, parts, axis) => g.nodeWithOutputs('Split', [x], parts, { axis }),
    reshape: (x, shape) => g.node('Reshape', [x, int64(g, shape)]),
    transpose: (x, perm) => g.node('Transpose', [x], { perm }),
    gather: (x, indices, axis) => g.node('Gather', [x, indices], { axis }),
    integers: (values, shape) => g.constant(Int32Array.from(values), shape),
  };
}

/** The graph's input `ids` [batch, length], which is never padded, and `type_ids` and `position_ids` if they are among its `inputs`. */
export function onnxTokens(g: GraphWriter, inputs: Signature): Tokens<string> {
  const whole = (value: number): string => int64(g, [value], []);
  const [add, sub, mul] = ['Add', 'Sub', 'Mul'].map((operator) => (a: string, b: string) => g.node(operator, [a, b]));
  const lengthOf = (tensor: string): string => g.node('Gather', [g.node('Shape', [tensor]), whole(1)]);
  const length = lengthOf('ids');
  const positions = g.node('Range', [whole(0), length, whole(1)]);
  return {
    ids: 'ids',
    positions: inputs.position_ids ? 'position_ids' : positions,
    types: inputs.type_ids && 'type_ids',
    pad: (rows) => rows,
    unpad: (padded) => padded,
    distances: (centre, rows) =>
      g.node('Range', [sub(whole(centre + 1), lengthOf(rows)), add(whole(centre), lengthOf(rows)), whole(1)]),
    atDistances(scores, row) {
      const query = g.node('Unsqueeze', [positions, int64(g, [1])]);
      const last = sub(length, whole(1));
      const cells = add(mul(row === 'query' ? query : positions, add(length, last)), add(sub(query, positions), last));
      // `Gather` would need no copy of the cells for each head, but it takes several times as long for single numbers.
      const flat = g.node('Reshape', [scores, int64(g, [0, 0, -1])]);
      const heads = g.node('Shape', [scores], { end: 2 });
      const shape = (last: string): string => g.node('Concat', [heads, last], { axis: 0 });
      const everyHead = g.node('Expand', [g.node('Reshape', [cells, int64(g, [-1])]), shape(int64(g, [1]))]);
      const picked = g.node('GatherElements', [flat, everyHead], { axis: 2 });
      return g.node('Reshape', [picked, shape(g.node('Shape', [cells]))]);
    },
  };
}
