// The one adapter between core and ONNX Runtime. Hosts import and configure the runtime that suits them.
import type { InferenceSession, Tensor as OrtTensor } from 'onnxruntime-web';
import type { Graph, GraphFiles, Tensor, Tensors } from '../host.ts';

/** What onnxruntime-web and onnxruntime-node have in common. */
export interface OnnxRuntime {
  InferenceSession: typeof InferenceSession;
  Tensor: typeof OrtTensor;
}

/**
 * For the WASM runtime on one thread, where nothing runs in parallel. In this mode it does not search for buffers to
 * reuse, which is most of the time that a deep graph takes to load. The native runtime would keep a second core busy.
 */
export const WASM_OPTIONS: InferenceSession.SessionOptions = { executionMode: 'parallel' };

/** The zero point by which an integer product shows that its activations have only seven bits. */
export const SEVEN_BIT_ZERO = 64;

export async function openGraph(
  ort: OnnxRuntime,
  files: GraphFiles,
  options: InferenceSession.SessionOptions = {},
): Promise<Graph> {
  const session = await ort.InferenceSession.create(files.graph, {
    logSeverityLevel: 3,
    ...options,
    externalData: files.weights,
  });
  return asGraph(ort, session);
}

// Apart from `openGraph`, so that these closures do not keep the files in memory.
function asGraph(ort: OnnxRuntime, session: InferenceSession): Graph {
  const toOrt = ({ data, dims }: Tensor): OrtTensor =>
    data instanceof Int32Array ? new ort.Tensor('int32', data, dims) : new ort.Tensor('float32', data, dims);
  return {
    async run(inputs: Tensors): Promise<Tensors> {
      const feeds = Object.fromEntries(Object.entries(inputs).map(([name, tensor]) => [name, toOrt(tensor)]));
      const outputs = Object.entries(await session.run(feeds));
      return Object.fromEntries(outputs.map(([name, { data, dims }]) => [name, { data: data as Float32Array, dims }]));
    },
    release: () => session.release(),
  };
}
