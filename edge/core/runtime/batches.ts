import type { Graph, Host, Precision, Tensor, Tensors } from '../host.ts';
import type { Work } from '../work.ts';

/** Tokens a run. On a CPU more gains little, and WASM memory never shrinks. */
const TOKENS_A_RUN: Record<Precision, number> = { int8: 256, float: 8192 };

/** A graph's inputs by name, all of one length: `ids`, and `type_ids` and `position_ids` where it has them. */
export type Sequence = Record<string, readonly number[]> & { ids: readonly number[] };

/** Runs a graph on token sequences, and gives each its own outputs with a batch dimension of one. */
export type SequenceRunner = (sequences: readonly Sequence[], work?: Work) => Promise<Tensors[]>;

/**
 * Only sequences of one length share a run. Padding would reorder float sums, and int8 rounding magnifies the
 * smallest such change, so a score would depend on its neighbours.
 */
export function sequenceRunner(
  graph: Pick<Graph, 'run'>,
  { precision = 'int8', lanes = 1 }: Pick<Host, 'precision' | 'lanes'> = {},
): SequenceRunner {
  return async (sequences, work) => {
    const results = new Array<Tensors>(sequences.length);
    const batches = equalLengthBatches(sequences, TOKENS_A_RUN[precision]);
    async function runEach(): Promise<void> {
      for (let batch = batches.shift(); batch; batch = batches.shift()) {
        await work?.pause();
        const outputs = await graph.run(stack(batch.map((index) => tensorsOf(sequences[index]))));
        for (const [row, index] of batch.entries()) results[index] = rowsOf(outputs, row, 1);
      }
    }
    // After a failure the other lanes begin nothing more.
    await Promise.all(Array.from({ length: lanes }, runEach)).finally(() => batches.splice(0));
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

const mapTensors = <T>(named: Record<string, T>, change: (value: T, name: string) => Tensor): Tensors =>
  Object.fromEntries(Object.entries(named).map(([name, value]) => [name, change(value, name)]));

const tensorsOf = (sequence: Sequence): Tensors =>
  mapTensors(sequence, (values) => ({ data: Int32Array.from(values), dims: [1, values.length] }));

/** Joins inputs of one shape along their first dimension. */
export function stack(inputs: readonly Tensors[]): Tensors {
  return mapTensors(inputs[0], ({ data, dims }, name) => {
    const rows = inputs.reduce((sum, one) => sum + one[name].dims[0], 0);
    const stacked = new (data instanceof Int32Array ? Int32Array : Float32Array)((data.length / dims[0]) * rows);
    let offset = 0;
    for (const one of inputs) {
      stacked.set(one[name].data, offset);
      offset += one[name].data.length;
    }
    return { data: stacked, dims: [rows, ...dims.slice(1)] };
  });
}

/** A copy unless it is all of them, so that one caller does not keep the whole batch in memory. */
export function rowsOf(outputs: Tensors, first: number, count: number): Tensors {
  return mapTensors(outputs, ({ data, dims }) => {
    const size = data.length / dims[0];
    const rows = count === dims[0] ? data : data.slice(first * size, (first + count) * size);
    return { data: rows, dims: [count, ...dims.slice(1)] };
  });
}
