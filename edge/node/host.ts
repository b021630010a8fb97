import { readFileSync } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { KnowingError } from '../core/errors.ts';
import type { ByteRange, Host, ReadFile } from '../core/host.ts';
import { openNetwork } from '../core/runtime/kernel/network.ts';
import { openGraph, WASM_OPTIONS } from '../core/runtime/onnx.ts';
import { onEveryCore } from './pool.ts';
import { yieldTurn } from './turns.ts';

/** This file, compiled or bundled, lies two folders below the package's root. */
export const PACKAGE_ARTIFACTS = fileURLToPath(new URL('../../artifacts', import.meta.url));
const KERNEL = new URL('../../dist/kernels/kernel.wasm', import.meta.url);

export type Runtime = 'wasm' | 'native';

export interface NodeHostOptions {
  /** The folder that holds `manifest.json`, `models/` and `knowledge/`. Defaults to the package's own. */
  artifacts?: string;
  /** `wasm` is what the edge runs, on one thread; `native` is onnxruntime-node. Defaults to the fastest installed. */
  runtime?: Runtime;
  /** How many cores the native runtime may use. Defaults to all. */
  threads?: number;
}

export interface NodeHost extends Host {
  /** The runtime that was chosen. */
  runtime: Runtime;
}

async function readRange(path: string, { offset, length }: ByteRange): Promise<Uint8Array> {
  const file = await open(path);
  try {
    const bytes = new Uint8Array(length);
    const { bytesRead } = await file.read(bytes, 0, length, offset);
    return bytes.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/** Reads files below a folder. A range that passes the end of a file gives the bytes that there are. */
export function folderReader(folder: string): ReadFile {
  const root = resolve(folder);
  return async (path, range) => {
    if (range) return readRange(join(root, path), range);
    // A check reads a few small files, and the thread pool's round trips would take longer than the reading.
    // A plain array, because a Buffer's `slice` shares memory where callers expect a copy.
    const { buffer, byteOffset, length } = readFileSync(join(root, path));
    return new Uint8Array(buffer, byteOffset, length);
  };
}

async function wasmRuntime(): Promise<Omit<NodeHost, 'read'>> {
  let kernel: WebAssembly.Module | undefined;
  return {
    runtime: 'wasm',
    async open(files) {
      const ort = await import('onnxruntime-web');
      ort.env.wasm.numThreads = 1;
      return openGraph(ort, files, WASM_OPTIONS);
    },
    async openNetwork(network, read) {
      kernel ??= await WebAssembly.compile(await readFile(KERNEL));
      return openNetwork(kernel, network, { read });
    },
  };
}

async function nativeRuntime(threads?: number): Promise<Omit<NodeHost, 'read'>> {
  const ort = await import('onnxruntime-node').catch((cause) => {
    const message = `The native runtime did not load (${cause.message}). Install onnxruntime-node, or use wasm.`;
    throw new KnowingError('invalid_field', message, { cause });
  });
  const options = {
    ...(threads !== undefined && { intraOpNumThreads: threads }),
    // Each graph has its own threads. A check takes four graphs in turn, and idle ones must not spin on the cores.
    extra: { session: { force_spinning_stop: '1' } },
  };
  const open: Host['open'] = (files) => openGraph(ort, files, options);
  let isExact: Promise<boolean> | undefined;
  return {
    runtime: 'native',
    pairsAtOnce: 256,
    async open(files) {
      if (!files.unsigned) return open(files);
      const { multipliesSignedExactly, withSignedKernels } = await import('./signed.ts');
      return open(await withSignedKernels(files, () => (isExact ??= multipliesSignedExactly(open))));
    },
  };
}

let hasWarned = false;

/** npm drops onnxruntime-node without a word when its install script cannot download the files for CUDA. */
function slowRuntime(): Promise<Omit<NodeHost, 'read'>> {
  if (!hasWarned) {
    process.emitWarning(
      'onnxruntime-node did not load, so the models run on WASM, which is several times slower. ' +
        'Install again with ONNXRUNTIME_NODE_INSTALL=skip set, or choose the runtime "wasm" to hear no more of it.',
    );
  }
  hasWarned = true;
  return wasmRuntime();
}

function chooseRuntime({ runtime, threads }: NodeHostOptions): Promise<Omit<NodeHost, 'read'>> {
  if (runtime === undefined) return nativeRuntime(threads).catch(slowRuntime);
  if (runtime === 'native') return nativeRuntime(threads);
  if (runtime === 'wasm') return wasmRuntime();
  throw new KnowingError('invalid_field', `runtime must be "wasm" or "native", not ${JSON.stringify(runtime)}.`);
}

/** A host that runs one graph at a time, in the caller's thread. */
export async function unpooledHost(options: NodeHostOptions = {}): Promise<NodeHost> {
  return {
    read: folderReader(options.artifacts ?? PACKAGE_ARTIFACTS),
    yieldTurn,
    spareBytes: 16 * 2 ** 20,
    segmenter: async () => (await import('jieba-wasm')).cut,
    ...(await chooseRuntime(options)),
  };
}

/** A host that reads artifacts from a folder and runs their int8 graphs on the CPU. */
export async function nodeHost(options: NodeHostOptions = {}): Promise<NodeHost> {
  const host = await unpooledHost(options);
  return host.runtime === 'native' ? onEveryCore(host, options.threads) : host;
}
