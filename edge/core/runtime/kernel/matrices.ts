// The light operations of training/models/ops.ts, for a batch of one, where every tensor is a matrix.
import type { Tensor } from '../../host.ts';
import { sigmoid, softmax } from '../../models/probability.ts';

/** Gives floats that may hold anything. */
export type Allocate = (size: number) => Float32Array;

export const columnsOf = ({ dims }: Tensor): number => dims[dims.length - 1];
export const rowsIn = ({ dims }: Tensor): number => dims[dims.length - 2] ?? 1;

type Arithmetic = 'add' | 'sub' | 'mul' | 'div' | 'abs' | 'max';

/** One function and not six, since a loop that calls several is many times slower. */
function apply(how: Arithmetic, x: number, y: number): number {
  if (how === 'mul') return x * y;
  if (how === 'add') return x + y;
  if (how === 'sub') return x - y;
  if (how === 'div') return x / y;
  return how === 'abs' ? Math.abs(x) : Math.max(x, y);
}

export function matrixOps(allocate: Allocate) {
  /** A side with one row or one column is repeated. */
  const combine =
    (how: Arithmetic) =>
    (a: Tensor, other: Tensor | number = 0): Tensor => {
      const b = typeof other === 'number' ? { data: Float32Array.of(other), dims: [1] } : other;
      const [rows, columns] = [Math.max(rowsIn(a), rowsIn(b)), Math.max(columnsOf(a), columnsOf(b))];
      const [x, y, data] = [a.data, b.data, allocate(rows * columns)];
      const [xStep, yStep] = [Number(columnsOf(a) > 1), Number(columnsOf(b) > 1)];
      for (let row = 0, at = 0; row < rows; row++) {
        let [i, j] = [(row % rowsIn(a)) * columnsOf(a), (row % rowsIn(b)) * columnsOf(b)];
        for (const end = at + columns; at < end; at++, i += xStep, j += yStep) data[at] = apply(how, x[i], y[j]);
      }
      return { data, dims: [1, rows, columns].slice(-Math.max(a.dims.length, b.dims.length)) };
    };

  function reduce(how: 'sum' | 'mean' | 'max', x: Tensor, axis: number): Tensor {
    const [dims, size] = [x.dims.with(axis, 1), x.dims.at(axis) as number];
    const isLast = axis === -1 || axis === dims.length - 1;
    const [step, next] = isLast ? [1, size] : [columnsOf(x), 1];
    const [from, data] = [x.data, allocate(dims.reduce((a, b) => a * b))];
    const join = how === 'max' ? 'max' : 'add';
    for (let at = 0; at < data.length; at++) {
      let total = how === 'max' ? Number.NEGATIVE_INFINITY : 0;
      for (let index = 0; index < size; index++) total = apply(join, total, from[at * next + index * step]);
      data[at] = how === 'mean' ? total / size : total;
    }
    return { data, dims };
  }

  const rowOf = (x: Tensor, row: number): Tensor['data'] =>
    x.data.subarray(row * columnsOf(x), (row + 1) * columnsOf(x));

  /** Makes each row of its parts, side by side. */
  function byRows(dims: readonly number[], partsOf: (row: number) => ArrayLike<number>[]): Tensor {
    const data = allocate(dims.reduce((a, b) => a * b));
    for (let row = 0, at = 0; at < data.length; row++) {
      for (const part of partsOf(row)) {
        data.set(part, at);
        at += part.length;
      }
    }
    return { data, dims };
  }

  const each = (change: (value: number) => number) => (x: Tensor) => ({ ...x, data: x.data.map(change) });

  return {
    add: combine('add'),
    sub: combine('sub'),
    mul: combine('mul'),
    div: combine('div'),
    abs: combine('abs'),
    relu: combine('max'),
    sqrt: each(Math.sqrt),
    sign: each(Math.sign),
    sigmoid: each(sigmoid),
    reduce,
    softmax: (x: Tensor) => byRows(x.dims, (row) => [softmax([...rowOf(x, row)])]),
    /** Along the last axis. */
    concat(parts: Tensor[]): Tensor {
      const columns = parts.reduce((sum, part) => sum + columnsOf(part), 0);
      return byRows(parts[0].dims.with(-1, columns), (row) => parts.map((part) => rowOf(part, row)));
    },
    /** Rows. */
    gather: (x: Tensor, { data }: Tensor) => byRows(x.dims.with(-2, data.length), (row) => [rowOf(x, data[row])]),
    integers: (values: number[]): Tensor => ({ data: Int32Array.from(values), dims: [values.length] }),
    reshape({ data, dims }: Tensor, shape: number[]): Tensor {
      const sizes = shape.map((size, axis) => size || dims[axis]);
      const rest = data.length / Math.abs(sizes.reduce((a, b) => a * b));
      return { data, dims: sizes.map((size) => (size < 0 ? rest : size)) };
    },
  };
}
