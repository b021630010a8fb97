import { extname } from 'node:path';
import { MessageChannel, Worker } from 'node:worker_threads';
import { type Endpoint, proxy, wrap } from 'comlink';
import type { Graph, Host } from '../core/host.ts';
import { nodeHost } from '../node/host.ts';
import type { Device, DeviceOptions } from './device.ts';
import type { GraphCalls } from './graph-thread.ts';

const ENTRY = new URL(`./graph-thread${extname(import.meta.url)}`, import.meta.url);

export interface ThreadedDevice extends Device {
  /** Lets the thread end. */
  close(): void;
}

/**
 * Runs the graphs in a thread of their own. ONNX Runtime holds its caller's thread for a whole run, which can take a
 * second, and the server must go on reading requests and answering /health meanwhile.
 */
export async function openThreadedDevice({ artifacts, device, threads }: DeviceOptions): Promise<ThreadedDevice> {
  const { port1: here, port2: there } = new MessageChannel();
  new Worker(ENTRY, { workerData: there, transferList: [there], execArgv: [] }).unref();
  const thread = wrap<GraphCalls>(here as unknown as Endpoint);

  let pending = 0;
  /** The thread keeps the process alive only while it owes an answer. */
  function answerOf<T>(call: Promise<T>): Promise<T> {
    if (pending++ === 0) here.ref();
    return call.finally(() => --pending === 0 && here.unref());
  }

  async function graphOf(opening: Promise<number>): Promise<Graph> {
    const id = await answerOf(opening);
    return { run: (inputs) => answerOf(thread.run(id, inputs)), release: () => answerOf(thread.release(id)) };
  }

  const [{ precision, ...chosen }, local] = await Promise.all([
    answerOf(thread.start({ device, threads })),
    // It only reads files, so it needs no native runtime.
    nodeHost({ artifacts, runtime: 'wasm' }),
  ]);
  const open: Host['open'] = (files) => graphOf(thread.open(files));
  const openNetwork: Host['openNetwork'] =
    chosen.name === 'wasm' ? (network, read) => graphOf(thread.openNetwork(network, proxy(read))) : undefined;
  return { ...chosen, host: { ...local, open, openNetwork, precision }, close: () => here.close() };
}
