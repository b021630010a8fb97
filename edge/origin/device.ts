import { existsSync } from 'node:fs';
import type { Host } from '../core/host.ts';
import { openGraph } from '../core/runtime/onnx.ts';
import { unpooledHost } from '../node/host.ts';

export interface DeviceOptions {
  artifacts?: string;
  /** `auto` takes CUDA when it works, and `cuda` fails when it does not. @default 'auto' */
  device?: 'auto' | 'cuda' | 'cpu';
  /** How many of the CPU's cores the graphs may use. */
  threads?: number;
}

export interface Device {
  host: Host;
  /** `wasm` is the CPU without onnxruntime-node. */
  name: 'cuda' | 'cpu' | 'wasm';
  /** Why CUDA is not used on a machine that has a GPU. */
  whyNotCuda?: string;
}

/** The ONNX graph `y = Relu(x)`. Trying CUDA on a model would take a damaged file for a missing GPU. */
const PROBE = 'CAg6MwoMCgF4EgF5IgRSZWx1EgFnWg8KAXgSCgoICAESBAoCCAFiDwoBeRIKCggIARIECgIIAUICEBE=';

/** NVIDIA's driver on Linux and under WSL. Without one, trying CUDA only fills the log with the runtime's errors. */
const GPU_DEVICES = ['/dev/nvidiactl', '/dev/dxg'];

async function cudaOpener(): Promise<Host['open']> {
  const ort = await import('onnxruntime-node');
  const open: Host['open'] = (files) => openGraph(ort, files, { executionProviders: ['cuda'] });
  const probe = await open({ graph: Buffer.from(PROBE, 'base64'), weights: [] });
  await probe.run({ x: { data: new Float32Array(1), dims: [1] } });
  await probe.release();
  return open;
}

/** The float graphs on CUDA, where integer products would fall back to the CPU; else the int8 graphs on the CPU. */
export async function chooseDevice({ artifacts, device = 'auto', threads }: DeviceOptions): Promise<Device> {
  const host = await unpooledHost({ artifacts, threads });
  const cpu: Device = { host, name: host.runtime === 'native' ? 'cpu' : 'wasm' };
  if (device === 'cpu' || (device === 'auto' && !GPU_DEVICES.some((path) => existsSync(path)))) return cpu;
  try {
    return { name: 'cuda', host: { ...host, open: await cudaOpener(), precision: 'float' } };
  } catch (cause) {
    const whyNotCuda = String((cause as Error).message)
      .trim()
      .split('\n')[0];
    if (device === 'auto') return { ...cpu, whyNotCuda };
    const cure = "Install the driver, CUDA, cuDNN and onnxruntime-node's CUDA files, or use --device cpu.";
    throw new Error(`CUDA is not available (${whyNotCuda}). ${cure}`, { cause });
  }
}
