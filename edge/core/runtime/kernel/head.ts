// A head on the kernel: the steps that the exporter recorded are carried out again, for one pair.
import type { HeadNetwork } from '../../artifacts/network.ts';
import type { Tensor, Tensors } from '../../host.ts';
import { type Allocate, columnsOf, matrixOps, rowsIn } from './matrices.ts';
import { type Files, type Loaded, loadWeights } from './memory.ts';

/** Two rows of a product's left side and of its result, and all of its right side unless that is a weight. */
type Area = 'left' | 'right' | 'out';

const ON_KERNEL = ['weight', 'matMul', 'dense', 'gelu'] as const;

export const isOperation = (name: string): boolean =>
  ON_KERNEL.some((own) => own === name) || name in matrixOps(() => new Float32Array());

function kernelOps({ tensors }: HeadNetwork, loaded: Loaded<Area>, allocate: Allocate) {
  const { kernel, areas, floats, addressOf } = loaded;
  const [left, right, out] = [areas.left / 4, areas.right / 4, areas.out / 4];

  function weight(name: string): Tensor {
    const { shape } = tensors[name];
    return { data: new Float32Array(floats.buffer, addressOf(name), shape[0] * (shape[1] ?? 1)), dims: shape };
  }

  /** The address of a right side, which is copied in if it lies elsewhere. */
  function placed(b: Tensor, transpose: boolean): number {
    const { data } = b;
    if (!transpose && data.buffer === floats.buffer) return data.byteOffset;
    if (data.length > floats.length - right) throw new RangeError(`A head takes no matrix of ${b.dims.join(' by ')}.`);
    const [rows, columns] = [rowsIn(b), columnsOf(b)];
    if (!transpose) floats.set(data, right);
    for (let row = 0; transpose && row < rows; row++) {
      for (let column = 0; column < columns; column++)
        floats[right + column * rows + row] = data[row * columns + column];
    }
    return areas.right;
  }

  function matMul(a: Tensor, b: Tensor, transpose = false): Tensor {
    const [rows, depth, columns] = [rowsIn(a), columnsOf(a), transpose ? rowsIn(b) : columnsOf(b)];
    const [address, pitch, data] = [placed(b, transpose), columns + 16, allocate(rows * columns)];
    for (let row = 0; row < rows; row += 2) {
      const count = Math.min(2, rows - row);
      floats.set(a.data.subarray(row * depth, (row + count) * depth), left);
      kernel.floatProduct(
        areas.left,
        (count - 1) * depth * 4,
        address,
        columns * 4,
        depth,
        columns,
        areas.out,
        pitch * 4,
      );
      for (let one = 0; one < count; one++) {
        data.set(floats.subarray(out + one * pitch, out + one * pitch + columns), (row + one) * columns);
      }
    }
    return { data, dims: a.dims.with(-1, columns) };
  }

  function gelu(x: Tensor, approximate = false): Tensor {
    const data = allocate(x.data.length);
    for (let at = 0; at < data.length; at += columnsOf(x)) {
      floats.set(x.data.subarray(at, at + columnsOf(x)), left);
      kernel.gelu(areas.left, columnsOf(x), Number(approximate));
      data.set(floats.subarray(left, left + columnsOf(x)), at);
    }
    return { data, dims: x.dims };
  }

  const ops = matrixOps(allocate);
  const dense = (name: string, x: Tensor): Tensor =>
    ops.add(matMul(x, weight(`${name}.kernel`)), weight(`${name}.bias`));
  return { ...ops, weight, matMul, dense, gelu };
}

export async function openHead(
  module: WebAssembly.Module,
  network: HeadNetwork,
  files: Files,
): Promise<(inputs: Tensors) => Tensors> {
  const { tensors, steps, outputs, largest } = network;
  const twoRows = 8 * (16 + Math.max(...largest, ...Object.values(tensors).flatMap(({ shape }) => shape)));
  const sizes = { left: twoRows, out: twoRows, right: 4 * (largest[0] * largest[1] + 16) };
  const loaded = await loadWeights(module, network, files, sizes);

  // Every run uses the same floats again, since the collector of an isolate may come too late.
  let [pool, used] = [new Float32Array(), 0];
  const ops: Record<string, (...operands: never[]) => Tensor> = kernelOps(network, loaded, (size) => {
    used += size;
    return used <= pool.length ? pool.subarray(used - size, used) : new Float32Array(size);
  });

  return (inputs) => {
    if (used > pool.length) pool = new Float32Array(used);
    used = 0;
    const values = new Map<unknown, Tensor>(Object.entries(inputs));
    const given = (operand: unknown): unknown =>
      Array.isArray(operand) ? operand.map(given) : (values.get(operand) ?? operand);
    for (const [name, [operation, ...operands]] of Object.entries(steps)) {
      values.set(name, ops[operation](...(given(operands) as never[])));
    }
    return Object.fromEntries(
      Object.entries(outputs).map(([name, step]) => {
        const { data, dims } = values.get(step) as Tensor;
        return [name, { data: data.slice(), dims }];
      }),
    );
  };
}
