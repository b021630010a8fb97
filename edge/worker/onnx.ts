// ONNX Runtime in workerd. This leans on the internals of one exact version of onnxruntime-web.
import * as ort from 'onnxruntime-web/wasm';
import type { Graph, GraphFiles } from '../core/host.ts';
import { openGraph, WASM_OPTIONS } from '../core/runtime/onnx.ts';
import { discard } from './discard.ts';

ort.env.wasm.numThreads = 1;

// A Worker may not compile WASM from bytes, and ONNX Runtime has no option for a compiled module. Given bytes, it
// skips its download and passes them to `WebAssembly.instantiate`, where we recognise them and use ours.
ort.env.wasm.wasmBinary = new Uint8Array(1);
const { instantiate } = WebAssembly;
WebAssembly.instantiate = (async (source: Uint8Array<ArrayBuffer>, imports?: WebAssembly.Imports) => {
  if (!(source instanceof Uint8Array && source.length === 1)) return instantiate(source, imports);
  WebAssembly.instantiate = instantiate;
  // A static import would be hoisted to the top of the bundle, and compiled at every start.
  const { default: compiled } = await import('onnxruntime-web/ort-wasm-simd-threaded.wasm');
  return { module: compiled, instance: new WebAssembly.Instance(compiled, imports) };
}) as typeof instantiate;

export async function openWasmGraph(files: GraphFiles): Promise<Graph> {
  try {
    return await openGraph(ort, files, WASM_OPTIONS);
  } finally {
    for (const { data } of files.weights) discard(data);
  }
}
