import type { Graph, Precision, Tensor, Tensors } from '../host.ts';
import type { Work } from '../work.ts';

/** Tokens a run. On a CPU more gains little, and WASM memory never shrinks. */
const TOKENS_A_RUN: Record<Precision, number> = { int8: 256, float: 8192 };

/** One input of a graph by name, all of one length. */
export type Sequence = Record<string, readonly number[]> & { ids: readonly number[] };

/** Runs a graph on token sequences, and gives each its own outputs with a batch dimension of one. */
export type SequenceRunner = (sequences: readonly Sequence[], work?: Work) => Promise<Tensors[]>;

/**
 * Only sequences of one length share a run. Padding would reorder float sums, and int8 rounding magnifies the
 * smallest such change, so a score would depend on its neighbours.
 */
export function sequenceRunner(graph: Pick<Graph, 'run'>, precision: Precision = 'int8'): SequenceRunner {
  return async (sequences, work) => {
    const results = new Array<Tensors>(sequences.length);
    for (const batch of equalLengthBatches(sequences, TOKENS_A_RUN[precision])) {
      await work?.pause();
      const outputs = Object.entries(await graph.run(stack(batch.map((index) => sequences[index]))));
      batch.forEach((index, row) => {
        results[index] = Object.fromEntries(outputs.map(([name, tensor]) => [name, rowOf(tensor, row)]));
      });
    }
    return results;
  };
}

function equalLengthBatches(sequences: readonly Sequence[], maxTokens: number): number[][] {
  const batches: number[][] = [];
  const filling = new Map<number, number[]>();
  sequences.forEach(({ ids: { length } }, index) => {
    const batch = filling.get(length);
    if (batch && (batch.length + 1) * length <= maxTokens) {
      batch.push(index);
    } else {
      batches.push([index]);
      filling.set(length, batches[batches.length - 1]);
    }
  });
  return batches;
}

function stack(sequences: Sequence[]): Tensors {
  const dims = [sequences.length, sequences[0].ids.length];
  const column = (name: string): Tensor => ({ data: Int32Array.from(sequences.flatMap((one) => one[name])), dims });
  return Object.fromEntries(Object.keys(sequences[0]).map((name) => [name, column(name)]));
}

function rowOf({ data, dims }: Tensor, row: number): Tensor {
  const size = data.length / dims[0];
  return { data: dims[0] === 1 ? data : data.slice(row * size, (row + 1) * size), dims: [1, ...dims.slice(1)] };
}
