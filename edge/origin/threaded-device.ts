import { nodeHost } from '../node/host.ts';
import { onEveryCore } from '../node/pool.ts';
import { startThread } from '../node/threads.ts';
import type { Device, DeviceOptions } from './device.ts';

export interface ThreadedDevice extends Device {
  /** Lets the thread end. */
  close(): void;
}

/**
 * Runs the graphs in other threads. A run can take a second, and the server must go on reading requests and answering
 * /health meanwhile.
 */
export async function openThreadedDevice({ artifacts, device, threads }: DeviceOptions): Promise<ThreadedDevice> {
  const [{ started, open, openNetwork, close }, local] = await Promise.all([
    startThread<Device>('origin/graph-thread', { device, threads }),
    // It only reads files, so it needs no native runtime.
    nodeHost({ artifacts, runtime: 'wasm' }),
  ]);
  const { precision, ...chosen } = started;
  const host = { ...local, open, openNetwork: chosen.name === 'wasm' ? openNetwork : undefined, precision };
  return { ...chosen, host: chosen.name === 'cpu' ? onEveryCore(host, threads) : host, close };
}
