// ONNX Runtime and the kernel in a browser.
import type { Host, Precision } from '../core/host.ts';
import { openNetwork } from '../core/runtime/kernel/network.ts';
import { openGraph, WASM_OPTIONS } from '../core/runtime/onnx.ts';
import { forWebGpu } from './gpu-graph.ts';
import { BrowserError, type Runtime, type Setup } from './messages.ts';

/** WebGPU has no integer matrix product, and would hand each one to the CPU. */
export const PRECISIONS: Record<Runtime, Precision> = { webgpu: 'float', wasm: 'int8' };

async function startOnnx({ runtime, verbose }: Setup, binary: Uint8Array): Promise<Host['open']> {
  const ort = runtime === 'webgpu' ? await import('onnxruntime-web/webgpu') : await import('onnxruntime-web/wasm');
  // More threads would need a cross-origin isolated page, and a script with an address of its own.
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = binary;
  ort.env.logLevel = 'error';
  const options = {
    ...(runtime === 'wasm' && WASM_OPTIONS),
    executionProviders: [runtime],
    logSeverityLevel: verbose ? 0 : 3,
  } as const;
  return ({ graph, weights }) =>
    openGraph(ort, { graph: runtime === 'webgpu' ? forWebGpu(graph) : graph, weights }, options).catch((cause) => {
      throw new BrowserError('runtime_failed', `The ${runtime} runtime could not load the model: ${cause}`);
    });
}

export async function startRuntime(setup: Setup, binary: Uint8Array): Promise<Pick<Host, 'open' | 'openNetwork'>> {
  const open = await startOnnx(setup, binary);
  if (setup.runtime === 'webgpu') return { open };
  const kernel = await WebAssembly.compile(Uint8Array.from(atob(KERNEL), (byte) => byte.charCodeAt(0)));
  return { open, openNetwork: (network, read) => openNetwork(kernel, network, { read }) };
}
