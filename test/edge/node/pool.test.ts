import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { createEngine } from '../../../edge/core/engine.ts';
import { unpooledHost } from '../../../edge/node/host.ts';
import { pooled } from '../../../edge/node/pool.ts';
import { startThread } from '../../../edge/node/threads.ts';

const EAGER = { helpers: 2, patienceMs: 0, idleMs: 60_000 };

/** Stand-ins for threads, whose graphs answer with their input and the place where they ran. */
async function openPool(options = {}) {
  const held = new Set();
  const closed = [];
  const opener = (place) => async () => {
    held.add(place);
    return { run: async ({ n }) => setImmediate({ n, place }), release: async () => void held.delete(place) };
  };
  let started = 0;
  async function start() {
    const place = `helper ${++started}`;
    return { open: opener(place), close: () => void closed.push(place) };
  }
  const graph = await pooled(opener('first'), { ...EAGER, start, ...options })({ again: async () => ({}) });
  async function placesOf(count) {
    const numbers = Array.from({ length: count }, (_, n) => n);
    const outputs = await Promise.all(numbers.map((n) => graph.run({ n })));
    expect(outputs.map(({ n }) => n)).toEqual(numbers);
    return [...new Set(outputs.map(({ place }) => place))].sort();
  }
  return { graph, held, closed, placesOf };
}

test('runs that wait are shared out, single checks start no thread, and a release frees every copy', async () => {
  const { graph, held, placesOf } = await openPool();
  for (let round = 0; round < 3; round++) expect(await placesOf(2)).toEqual(['first']);
  expect([...held]).toEqual(['first']);
  await placesOf(8);
  expect(await placesOf(8)).toEqual(['helper 1', 'helper 2']);
  expect(await placesOf(1)).toEqual(['first']);
  await graph.release();
  expect([...held]).toEqual([]);
  await expect(graph.run({})).rejects.toThrow(/released/);
});

test('idle helpers end, and others start for the next long work', async () => {
  const { held, closed, placesOf } = await openPool({ idleMs: 20 });
  await placesOf(8);
  await vi.waitFor(() => expect(closed).toHaveLength(2));
  expect([...held]).toEqual(['first']);
  expect(await placesOf(8)).toEqual(['first', 'helper 3', 'helper 4']);
});

test('the work goes on when no helper starts', async () => {
  const start = () => startThread('node/no-such-entry', {});
  await expect(start()).rejects.toThrow(/no-such-entry/);
  const { graph, placesOf } = await openPool({ start });
  expect(await placesOf(8)).toEqual(['first']);
  await graph.release();
});

test('a real thread gives the vectors of the first, to the last bit', async () => {
  const host = await unpooledHost({ threads: 1 });
  const thread = await startThread('node/pool-thread', { runtime: 'native', threads: 1 });
  let runsThere = 0;
  async function open(files) {
    const { run, release } = await thread.open(files);
    return { release, run: (inputs) => run(inputs).finally(() => runsThere++) };
  }
  const start = async () => ({ open, close: thread.close });
  const engine = createEngine({ ...host, lanes: 4, open: pooled(host.open, { ...EAGER, helpers: 1, start }) });
  const texts = [1, 2, 3, 4].map((count) => 'very '.repeat(count));
  const embed = async () => (await engine.session({ verify: false })).embed(texts);
  const first = await embed();
  while (runsThere === 0) {
    await new Promise((resolve) => setTimeout(resolve, 200));
    expect(await embed()).toEqual(first);
  }
  thread.close();
});
