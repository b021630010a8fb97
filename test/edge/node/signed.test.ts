import { describe, expect, test, vi } from 'vitest';
import type { GraphFiles, Host } from '../../../edge/core/host.ts';
import { seededRandom } from '../../../edge/core/random.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { multipliesSignedExactly, withSignedKernels } from '../../../edge/node/signed.ts';
import { onnxOps, type Products } from '../../../training/export/onnx-ops.ts';
import { FLOAT, graphWriter, layOut } from '../../../training/export/onnx-writer.ts';
import { quantize } from '../../../training/export/quantize.ts';

const SIDE = 64;
const random = seededRandom(1);
const [native, wasm] = await Promise.all([nodeHost({ threads: 1 }), nodeHost({ runtime: 'wasm' })]);

/** The first row and the first column are at the largest level throughout, where sums saturate first. */
const x = { data: new Float32Array(2 * SIDE).map((_, at) => (at < SIDE ? 1 : 2 * random() - 1)), dims: [2, SIDE] };
const kernel = new Float32Array(SIDE * SIDE).map((_, at) => (at % SIDE === 0 ? 1 : 2 * random() - 1));
const external = layOut(
  'dense',
  quantize(
    new Map([
      ['dense.kernel', { data: kernel, shape: [SIDE, SIDE] }],
      ['dense.bias', { data: new Float32Array(SIDE), shape: [SIDE] }],
    ]),
  ),
);

function filesOf(build: (g: ReturnType<typeof graphWriter>) => string): GraphFiles {
  const g = graphWriter(external);
  const graph = g.finish({ x: [FLOAT, x.dims] }, { y: [FLOAT, x.dims] }, { y: build(g) });
  return { graph, weights: Array.from(external.files, ([path, data]) => ({ path, data })) };
}

const dense = (products: Products): GraphFiles => filesOf((g) => onnxOps(g, external, products).dense('dense', 'x'));
const resultOf = async (host: Host, files: GraphFiles) => (await (await host.open(files)).run({ x })).y.data;

test('with seven bits, signed kernels give the same bits on any CPU, and nearly the float result', async () => {
  const isExact = vi.fn();
  const stored = dense('refined');
  const signed = await withSignedKernels(stored, isExact);
  expect(signed).not.toBe(stored);
  expect(isExact).not.toHaveBeenCalled();
  const result = await resultOf(native, signed);
  expect(result).toEqual(await resultOf(native, stored));
  for (const [at, exact] of (await resultOf(native, dense('float'))).entries())
    expect(result[at]).toBeCloseTo(exact, 2);
});

describe('with eight bits', () => {
  const stored = filesOf((g) => {
    const [step, zero] = [g.constant(Float32Array.of(1 / 127), []), g.constant(Uint8Array.of(128), [])];
    const [levels, scale] = ['dense.kernel', 'dense.kernel.scale'].map(g.weight);
    const rounded = g.node('QuantizeLinear', ['x', step, zero]);
    return g.node('com.microsoft.MatMulIntegerToFloat', [rounded, levels, step, scale, zero, zero]);
  });

  test('kernels are signed only where a runtime multiplies them exactly', async () => {
    expect(await withSignedKernels(stored, async () => false)).toBe(stored);
    const signed = await withSignedKernels(stored, () => multipliesSignedExactly(wasm.open));
    expect(signed).not.toBe(stored);
    expect(await resultOf(wasm, signed)).toEqual(await resultOf(wasm, stored));
  });

  test('this CPU gives what it gives for the files as they are stored', async () => {
    expect(await resultOf(native, { ...stored, unsigned: true })).toEqual(await resultOf(native, stored));
  });
});
