import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LOAD_DEADLINE_MS } from '../../../edge/worker/deadline.ts';
import { keepResident } from '../../../edge/worker/resident.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Keeps one load, which opens a graph and then reads a file. */
function residentOf(read) {
  const graph = { release: vi.fn() };
  const waitUntil = vi.fn();
  const create = (host) => host.open({}).then(() => host.read('weights'));
  const resident = keepResident({ host: { read, open: async () => graph }, waitUntil, create });
  return { graph, waitUntil, load: () => resident((loading) => loading).catch((error) => error.code) };
}

test('a slow load is held and never begun twice, and its waiters give up', async () => {
  const file = Promise.withResolvers();
  const read = vi.fn(() => file.promise);
  const { load, waitUntil } = residentOf(read);
  const waiters = [load(), load()];
  await vi.advanceTimersByTimeAsync(LOAD_DEADLINE_MS);
  expect(await Promise.all(waiters)).toEqual(['artifact_unavailable', 'artifact_unavailable']);
  expect(waitUntil).toHaveBeenCalledTimes(2);
  file.resolve('bytes');
  expect(await load()).toBe('bytes');
  expect(read).toHaveBeenCalledTimes(1);
});

test('a load that died with its request is released and begun again', async () => {
  const read = vi
    .fn()
    .mockReturnValueOnce(new Promise(() => {}))
    .mockResolvedValue('bytes');
  const { load, graph } = residentOf(read);
  for (let i = 0; i < 3; i++) {
    const waiter = load();
    await vi.advanceTimersByTimeAsync(LOAD_DEADLINE_MS);
    expect(await waiter).toBe('artifact_unavailable');
  }
  expect(graph.release).toHaveBeenCalledTimes(1);
  expect(await load()).toBe('bytes');
});
