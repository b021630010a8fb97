// The entry of the thread in which an origin runs its graphs. `threaded-device.ts` is the other end.
import { workerData } from 'node:worker_threads';
import { type Endpoint, expose, type Remote, releaseProxy } from 'comlink';
import type { Network } from '../core/artifacts/network.ts';
import type { Graph, GraphFiles, Host, ReadFile, Tensors } from '../core/host.ts';
import { chooseDevice, type Device, type DeviceOptions } from './device.ts';

const graphs = new Map<number, Graph>();
let opened = 0;
let host: Host;

const calls = {
  async start(options: DeviceOptions): Promise<Omit<Device, 'host'> & Pick<Host, 'precision'>> {
    const { host: chosen, ...device } = await chooseDevice(options);
    host = chosen;
    return { ...device, precision: host.precision };
  },
  async open(files: GraphFiles): Promise<number> {
    const id = opened++;
    graphs.set(id, await host.open(files));
    return id;
  },
  async openNetwork(network: Network, read: ReadFile): Promise<number> {
    const id = opened++;
    try {
      graphs.set(id, (await host.openNetwork?.(network, read)) as Graph);
      return id;
    } finally {
      // Its channel would keep the process alive.
      (read as Remote<ReadFile>)[releaseProxy]();
    }
  },
  run: (id: number, inputs: Tensors): Promise<Tensors> => (graphs.get(id) as Graph).run(inputs),
  async release(id: number): Promise<void> {
    await graphs.get(id)?.release();
    graphs.delete(id);
  },
};

export type GraphCalls = typeof calls;

expose(calls, workerData as Endpoint);
