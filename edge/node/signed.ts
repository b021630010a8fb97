// ONNX Runtime multiplies by signed int8 kernels faster than by unsigned ones, but on a CPU without VNNI their sums can
// saturate, unless the activations have only seven bits. Where they cannot, a graph's kernels are shifted as it loads,
// which changes no result.
import proto from 'onnx-proto';
import type { GraphFiles, Host } from '../core/host.ts';
import { SEVEN_BIT_ZERO } from '../core/runtime/onnx.ts';

const { ModelProto, TensorProto } = proto.onnx;
const { FLOAT, UINT8, INT8 } = TensorProto.DataType;
const PRODUCT = 'MatMulIntegerToFloat';
/** The places of the kernel and of the two zero points among a product's inputs. */
const [KERNEL, ACTIVATIONS_ZERO, ZERO] = [1, 4, 5];
const SIDE = 64;

/** The product of the largest levels, whose sums are the first to saturate. */
function probeGraph(): Uint8Array {
  const square = (name: string, dataType: number, level: number): proto.onnx.ITensorProto => ({
    name,
    dataType,
    dims: [SIDE, SIDE],
    rawData: new Uint8Array(SIDE * SIDE).fill(level),
  });
  const graph = {
    name: 'probe',
    initializer: [square('a', UINT8, 255), square('b', INT8, 127)],
    node: [{ opType: PRODUCT, domain: 'com.microsoft', input: ['a', 'b', 'scale', 'scale'], output: ['y'] }],
    input: [{ name: 'scale', type: { tensorType: { elemType: FLOAT, shape: { dim: [{ dimValue: 1 }] } } } }],
    output: [{ name: 'y', type: { tensorType: { elemType: FLOAT } } }],
  };
  const opsetImport = [{ version: 17 }, { domain: 'com.microsoft', version: 1 }];
  return ModelProto.encode({ irVersion: 8, opsetImport, graph }).finish();
}

export async function multipliesSignedExactly(open: Host['open']): Promise<boolean> {
  const probe = await open({ graph: probeGraph(), weights: [] });
  const { y } = await probe.run({ scale: { data: Float32Array.of(1), dims: [1] } });
  await probe.release();
  return y.data.every((sum) => sum === 255 * 127 * SIDE);
}

/**
 * The same graph with its unsigned kernels, which are stored around 128, around 0. `files` is left as it is.
 * `isExact` is asked only about a graph with eight bits an activation, as earlier formats have.
 */
export async function withSignedKernels(files: GraphFiles, isExact: () => Promise<boolean>): Promise<GraphFiles> {
  const model = ModelProto.decode(files.graph);
  const { node, initializer } = model.graph as proto.onnx.GraphProto;
  const unsigned = new Map(initializer.filter(({ dataType }) => dataType === UINT8).map((one) => [one.name, one]));
  const products = node.flatMap(({ opType, input }) =>
    opType === PRODUCT && input && unsigned.has(input[KERNEL]) ? [input] : [],
  );
  const hasSevenBits = (inputs: string[]): boolean =>
    unsigned.get(inputs[ACTIVATIONS_ZERO])?.rawData?.[0] === SEVEN_BIT_ZERO;
  if (products.length === 0 || !(products.every(hasSevenBits) || (await isExact()))) return files;

  const weights = new Map(files.weights.map(({ path, data }) => [path, new Uint8Array(data)]));
  initializer.push({ name: 'signed_zero', dataType: INT8, rawData: Uint8Array.of(0) });
  for (const inputs of products) inputs[ZERO] = 'signed_zero';
  for (const name of new Set(products.map((inputs) => inputs[KERNEL]))) {
    const kernel = unsigned.get(name) as proto.onnx.TensorProto;
    const { location, offset, length } = Object.fromEntries(kernel.externalData.map(({ key, value }) => [key, value]));
    const levels = (weights.get(location) as Uint8Array).subarray(Number(offset), Number(offset) + Number(length));
    for (let at = 0; at < levels.length; at++) levels[at] ^= 128;
    kernel.dataType = INT8;
  }
  return { graph: ModelProto.encode(model).finish(), weights: Array.from(weights, ([path, data]) => ({ path, data })) };
}
