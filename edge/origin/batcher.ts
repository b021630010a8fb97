import { setImmediate } from 'node:timers/promises';
import type { Graph, Tensor, Tensors } from '../core/host.ts';

interface Waiting {
  inputs: Tensors;
  rows: number;
  length: number;
  resolve(outputs: Tensors): void;
  reject(error: unknown): void;
}

export interface BatchOptions {
  /** The most tokens in one run, unless one call alone has more. */
  maxTokens: number;
  /** Told of each run: how many calls and how many tokens it held. */
  onBatch(calls: number, tokens: number): void;
}

function stack(batch: Waiting[], rows: number): Tensors {
  function column(name: string, { data, dims }: Tensor): Tensor {
    const size = (data.length / dims[0]) * rows;
    const stacked = data instanceof Int32Array ? new Int32Array(size) : new Float32Array(size);
    let offset = 0;
    for (const { inputs } of batch) {
      stacked.set(inputs[name].data, offset);
      offset += inputs[name].data.length;
    }
    return { data: stacked, dims: [rows, ...dims.slice(1)] };
  }
  return Object.fromEntries(Object.entries(batch[0].inputs).map(([name, first]) => [name, column(name, first)]));
}

/** A copy, so that one caller does not keep the whole batch in memory. */
function rowsOf({ data, dims }: Tensor, first: number, count: number): Tensor {
  const size = data.length / dims[0];
  return { data: data.slice(first * size, (first + count) * size), dims: [count, ...dims.slice(1)] };
}

/** Removes the oldest call from the queue, with as many later ones of its length as the budget holds. */
function takeBatch(queue: Set<Waiting>, maxTokens: number): Waiting[] {
  const batch: Waiting[] = [];
  let tokens = 0;
  for (const call of queue) {
    const size = call.rows * call.length;
    if (batch.length > 0 && (call.length !== batch[0].length || tokens + size > maxTokens)) continue;
    queue.delete(call);
    batch.push(call);
    tokens += size;
  }
  return batch;
}

/**
 * Joins concurrent runs of a graph, whichever requests they belong to. Only sequences of one length are joined:
 * padding would make a score depend on its neighbours. Nothing waits for a batch to fill, since calls gather by
 * themselves while the graph is busy.
 */
export function batchedGraph(graph: Graph, { maxTokens, onBatch }: BatchOptions): Graph {
  const queue = new Set<Waiting>();
  let isDraining = false;

  async function runBatch(batch: Waiting[]): Promise<void> {
    const rows = batch.reduce((sum, call) => sum + call.rows, 0);
    onBatch(batch.length, rows * batch[0].length);
    if (batch.length === 1) return batch[0].resolve(await graph.run(batch[0].inputs));
    const outputs = Object.entries(await graph.run(stack(batch, rows)));
    let first = 0;
    for (const call of batch) {
      call.resolve(Object.fromEntries(outputs.map(([name, tensor]) => [name, rowsOf(tensor, first, call.rows)])));
      first += call.rows;
    }
  }

  async function drain(): Promise<void> {
    isDraining = true;
    while (queue.size > 0) {
      // A run blocks the event loop, so this is when new requests are read and departures are noticed.
      await setImmediate();
      const batch = takeBatch(queue, maxTokens);
      await runBatch(batch).catch((error) => {
        for (const call of batch) call.reject(error);
      });
    }
    isDraining = false;
  }

  return {
    release: () => graph.release(),
    run(inputs) {
      // Graphs that read token ids have a batch dimension in every input and output. A head scores one pair.
      if (!inputs.ids) return graph.run(inputs);
      const [rows, length] = inputs.ids.dims;
      return new Promise((resolve, reject) => {
        queue.add({ inputs, rows, length, resolve, reject });
        if (!isDraining) void drain();
      });
    },
  };
}
