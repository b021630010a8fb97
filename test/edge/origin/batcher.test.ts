import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchedGraph } from '../../../edge/origin/batcher.ts';

const tokens = (rows, length, first = 0) => ({
  ids: { data: Int32Array.from({ length: rows * length }, (_, i) => first + i), dims: [rows, length] },
});

/** A graph that gives back its ids, and fails on a negative one. */
function echo(maxTokens) {
  const runs = [];
  async function run({ ids }) {
    runs.push(ids.dims);
    if (ids.data[0] < 0) throw new Error('bad id');
    return { states: { data: Float32Array.from(ids.data), dims: [...ids.dims, 1] } };
  }
  return { runs, graph: batchedGraph({ run }, { maxTokens, onBatch() {} }) };
}

test('calls of one length share a run, oldest first, within the budget', async () => {
  const { graph, runs } = echo(12);
  await Promise.all(
    [tokens(1, 4), tokens(1, 3), tokens(2, 4), tokens(1, 4), tokens(1, 3), tokens(1, 20)].map(graph.run),
  );
  expect(runs).toEqual([
    [3, 4],
    [2, 3],
    [1, 4],
    [1, 20],
  ]);
});

test('every call gets its own rows', async () => {
  const shapes = fc.array(fc.tuple(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 4 })));
  const property = fc.property(shapes, fc.integer({ min: 1, max: 40 }), async (calls, maxTokens) => {
    const inputs = calls.map(([rows, length], i) => tokens(rows, length, 100 * i));
    const outputs = await Promise.all(inputs.map(echo(maxTokens).graph.run));
    const flat = ({ data, dims }) => [...data, ...dims.slice(0, 2)];
    expect(outputs.map(({ states }) => flat(states))).toEqual(inputs.map(({ ids }) => flat(ids)));
  });
  await fc.assert(property, { seed: 1 });
});

test('a run that fails harms no other', async () => {
  const outcomes = await Promise.allSettled([tokens(1, 2, -1), tokens(1, 3)].map(echo(12).graph.run));
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
});

test('float inputs beside the ids are joined too', async () => {
  const runs = [];
  const run = async ({ embedded }) => runs.push(embedded.dims) && { embedded };
  const graph = batchedGraph({ run }, { maxTokens: 12, onBatch() {} });
  const embedded = (first) => ({ data: Float32Array.of(first, 0.25, 0.5, 0.75), dims: [1, 2, 2] });
  const outputs = await Promise.all([1, 2].map((first) => graph.run({ ...tokens(1, 2), embedded: embedded(first) })));
  expect(runs).toEqual([[2, 2, 2]]);
  expect(outputs).toEqual([{ embedded: embedded(1) }, { embedded: embedded(2) }]);
});
