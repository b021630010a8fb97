import { setImmediate } from 'node:timers/promises';
import type { Graph, Tensors } from '../core/host.ts';
import { rowsOf, stack } from '../core/runtime/batches.ts';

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
  /** How many runs may go on at once. @default 1 */
  lanes?: number;
  /** Told of each run: how many calls and how many tokens it held. */
  onBatch(calls: number, tokens: number): void;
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
 * themselves while the graph is busy. DataLoader does not fit: it counts calls, not tokens, and overlaps its batches.
 */
export function batchedGraph(graph: Graph, { maxTokens, lanes = 1, onBatch }: BatchOptions): Graph {
  const queue = new Set<Waiting>();
  let draining = 0;

  async function runBatch(batch: Waiting[]): Promise<void> {
    const rows = batch.reduce((sum, call) => sum + call.rows, 0);
    onBatch(batch.length, rows * batch[0].length);
    const outputs = await graph.run(stack(batch.map(({ inputs }) => inputs)));
    let first = 0;
    for (const call of batch) {
      call.resolve(rowsOf(outputs, first, call.rows));
      first += call.rows;
    }
  }

  async function drain(): Promise<void> {
    draining++;
    while (queue.size > 0) {
      // Those whom the last run answered, and requests that have just come in, join the queue meanwhile.
      await setImmediate();
      const batch = takeBatch(queue, maxTokens);
      if (batch.length === 0) break;
      await runBatch(batch).catch((error) => {
        for (const call of batch) call.reject(error);
      });
    }
    draining--;
  }

  return {
    release: () => graph.release(),
    run(inputs) {
      // Graphs that read token ids have a batch dimension in every input and output. A head scores one pair.
      if (!inputs.ids) return graph.run(inputs);
      const [rows, length] = inputs.ids.dims;
      return new Promise((resolve, reject) => {
        queue.add({ inputs, rows, length, resolve, reject });
        if (draining < lanes) void drain();
      });
    },
  };
}
