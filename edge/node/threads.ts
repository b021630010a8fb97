// Both ends of a thread that runs graphs. ONNX Runtime holds its caller's thread for a whole run.
import { extname } from 'node:path';
import { MessageChannel, Worker, workerData } from 'node:worker_threads';
import { type Endpoint, expose, proxy, type Remote, releaseProxy, wrap } from 'comlink';
import type { Network } from '../core/artifacts/network.ts';
import type { Graph, GraphFiles, Host, ReadFile, Tensors } from '../core/host.ts';

interface GraphCalls {
  /** Gives all that the thread's `start` gave, with the host's precision in place of the host. */
  start(options: unknown): Promise<unknown>;
  open(files: GraphFiles): Promise<number>;
  openNetwork(network: Network, read: ReadFile): Promise<number>;
  run(id: number, inputs: Tensors): Promise<Tensors>;
  release(id: number): Promise<void>;
}

export interface GraphThread<Started> extends Required<Pick<Host, 'open' | 'openNetwork'>> {
  started: Omit<Started, 'host'> & Pick<Host, 'precision'>;
  /** Lets the thread end. */
  close(): void;
}

/** What a thread's entry calls. */
export function serveGraphs(start: (options: never) => Promise<{ host: Host }>): void {
  const graphs = new Map<number, Graph>();
  let opened = 0;
  let host: Host;
  function idOf(graph: Graph): number {
    graphs.set(opened, graph);
    return opened++;
  }
  const calls: GraphCalls = {
    async start(options) {
      const { host: chosen, ...rest } = await start(options as never);
      host = chosen;
      return { ...rest, precision: host.precision };
    },
    open: async (files) => idOf(await host.open(files)),
    async openNetwork(network, read) {
      try {
        return idOf((await host.openNetwork?.(network, read)) as Graph);
      } finally {
        // Its channel would keep the process alive.
        (read as Remote<ReadFile>)[releaseProxy]();
      }
    },
    run: (id, inputs) => (graphs.get(id) as Graph).run(inputs),
    async release(id) {
      await graphs.get(id)?.release();
      graphs.delete(id);
    },
  };
  expose(calls, workerData as Endpoint);
}

/** `entry` is a path below `edge/`, with no extension. This file, compiled or bundled, lies one folder below that. */
export async function startThread<Started>(entry: string, options: object): Promise<GraphThread<Started>> {
  const { port1: here, port2: there } = new MessageChannel();
  const url = new URL(`../${entry}${extname(import.meta.url)}`, import.meta.url);
  const worker = new Worker(url, { workerData: there, transferList: [there], execArgv: [] });
  const thread = wrap<GraphCalls>(here as unknown as Endpoint);
  const owed = new Set<(error: unknown) => void>();
  let failure: unknown;
  worker.on('error', (error) => {
    failure = error;
    for (const reject of owed) reject(error);
  });

  /** The thread keeps the process alive only while it owes an answer. */
  function answerOf<T>(call: Promise<T>): Promise<T> {
    if (failure) return Promise.reject(failure);
    let fail: (error: unknown) => void;
    return new Promise<T>((resolve, reject) => {
      fail = reject;
      owed.add(fail);
      worker.ref();
      call.then(resolve, reject);
    }).finally(() => owed.delete(fail) && owed.size === 0 && worker.unref());
  }

  async function graphOf(opening: Promise<number>): Promise<Graph> {
    const id = await answerOf(opening);
    return { run: (inputs) => answerOf(thread.run(id, inputs)), release: () => answerOf(thread.release(id)) };
  }

  const starting = answerOf(thread.start(options));
  here.unref();
  return {
    started: (await starting) as GraphThread<Started>['started'],
    open: ({ again: _, ...files }) => graphOf(thread.open(files)),
    openNetwork: (network, read) => graphOf(thread.openNetwork(network, proxy(read))),
    close: () => here.close(),
  };
}
