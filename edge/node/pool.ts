// A run is too small to keep many cores busy, so runs that wait are shared among threads, each with its own copy of
// the graph. A copy takes time to load and much memory, so it is made only for long work and dropped after it.
import { availableParallelism, totalmem } from 'node:os';
import type { Graph, GraphFiles, Host, Tensors } from '../core/host.ts';

const MAX_HELPERS = 8;
/** The machine's memory for each, of which it takes under half. */
const BYTES_A_HELPER = 2 ** 29;
/** A helper has its next run at hand while the main thread is busy. */
const RUNS_A_HELPER = 2;

export interface Helper extends Pick<Host, 'open'> {
  close(): void;
}

export interface PoolOptions {
  helpers: number;
  start(): Promise<Helper>;
  /** How long a graph's runs must have held up others before it is copied. */
  patienceMs: number;
  /** How long the copies outlast the last run that they were needed for. */
  idleMs: number;
}

/** A thread with the graphs that it has. */
interface Lane {
  graphs: Map<Pooled, Graph>;
  running: number;
}

interface Pooled {
  again: GraphFiles['again'];
  heldUpMs: number;
  copying?: Promise<unknown>;
}

interface Waiting {
  graph: Pooled;
  inputs: Tensors;
  resolve(outputs: Tensors): void;
  reject(error: unknown): void;
}

/** Opens graphs by `open`, which also takes a run that comes alone, since it gives one run all the cores. */
export function pooled(open: Host['open'], { helpers, start, patienceMs, idleMs }: PoolOptions): Host['open'] {
  const first: Lane = { graphs: new Map(), running: 0 };
  const queue = new Set<Waiting>();
  let others: (Lane & { helper: Promise<Helper> })[] = [];
  let loading = 0;
  let idle: NodeJS.Timeout | undefined;

  /** A helper that fails to start or to load is given no runs, and the work goes on without it. */
  async function copy(graph: Pooled): Promise<void> {
    if (others.length === 0) {
      others = Array.from({ length: helpers }, () => ({ graphs: new Map(), running: 0, helper: start() }));
    }
    loading++;
    const files = graph.again?.() as Promise<GraphFiles>;
    await Promise.allSettled(
      others.map(async ({ helper, graphs }) => {
        const [own, read] = await Promise.all([helper, files]);
        graphs.set(graph, await own.open(read));
        dispatch();
      }),
    );
    loading--;
  }

  function dismiss(): void {
    if (loading > 0 || others.some(({ running }) => running > 0)) return void idle?.refresh();
    for (const { helper, graphs } of others.splice(0)) {
      const released = Promise.allSettled([...graphs.values()].map((graph) => graph.release()));
      void Promise.allSettled([helper.then(({ close }) => released.then(close))]);
    }
    for (const graph of first.graphs.keys()) Object.assign(graph, { heldUpMs: 0, copying: undefined });
    idle = undefined;
  }

  function laneFor({ graph }: Waiting): Lane | undefined {
    const isAlone = queue.size === 1 && others.every(({ running }) => running === 0);
    const able = isAlone ? [] : others.filter(({ graphs }) => graphs.has(graph));
    if (able.length === 0) return first.running === 0 ? first : undefined;
    idle?.refresh();
    return able.filter(({ running }) => running < RUNS_A_HELPER).sort((a, b) => a.running - b.running)[0];
  }

  async function run(lane: Lane, { graph, inputs, resolve, reject }: Waiting): Promise<void> {
    const started = performance.now();
    lane.running++;
    await (lane.graphs.get(graph) as Graph).run(inputs).then(resolve, reject);
    lane.running--;
    // The second text of a single check is no reason for a copy.
    if (queue.size > 1) graph.heldUpMs += performance.now() - started;
    if (graph.heldUpMs > patienceMs && graph.again && !graph.copying) {
      graph.copying = copy(graph);
      idle ??= setTimeout(dismiss, idleMs).unref();
    }
    dispatch();
  }

  function dispatch(): void {
    for (const waiting of queue) {
      const lane = laneFor(waiting);
      if (!lane) continue;
      queue.delete(waiting);
      void run(lane, waiting);
    }
  }

  return async (files) => {
    const graph: Pooled = { again: files.again, heldUpMs: 0 };
    first.graphs.set(graph, await open(files));
    return handleOf(graph);
  };

  // Apart from the function above, so that these closures do not keep the files in memory.
  function handleOf(graph: Pooled): Graph {
    const pending = new Set<Promise<unknown>>();
    return {
      run(inputs) {
        if (!first.graphs.has(graph)) return Promise.reject(new Error('The graph has been released.'));
        const outputs = new Promise<Tensors>((resolve, reject) => queue.add({ graph, inputs, resolve, reject }));
        // By then the runs that were asked for together have all come.
        setImmediate(dispatch);
        pending.add(outputs);
        return outputs.finally(() => pending.delete(outputs));
      },
      async release() {
        graph.again = undefined;
        await Promise.allSettled([graph.copying, ...pending]);
        const copies = [first, ...others].map(({ graphs }) => graphs.get(graph));
        for (const { graphs } of [first, ...others]) graphs.delete(graph);
        await Promise.all(copies.map((one) => one?.release()));
      },
    };
  }
}

/** A host of the native runtime, with helpers that share `threads` cores. */
export function onEveryCore<One extends Host>(host: One, threads = 0): One {
  const cores = threads || availableParallelism();
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const each = Math.ceil(cores / Math.min(MAX_HELPERS, Math.floor(memory / BYTES_A_HELPER)));
  const helpers = Math.floor(cores / each);
  if (helpers < 2) return host;
  const start = async (): Promise<Helper> =>
    (await import('./threads.ts')).startThread('node/pool-thread', { runtime: 'native', threads: each });
  const open = pooled(host.open, { helpers, start, patienceMs: 1000, idleMs: 30_000 });
  return { ...host, open, lanes: helpers * RUNS_A_HELPER };
}
