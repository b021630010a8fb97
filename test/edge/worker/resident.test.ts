import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LOAD_DEADLINE_MS } from '../../../edge/worker/deadline.ts';
import { keepResident, SILENT_TICKS, TICK_MS } from '../../../edge/worker/resident.ts';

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
  expect(vi.getTimerCount()).toBe(0);
});

test('a load that died with its request is released, and those who wait for it begin it again, once', async () => {
  const read = vi
    .fn()
    .mockReturnValueOnce(new Promise(() => {}))
    .mockResolvedValue('bytes');
  const { load, graph } = residentOf(read);
  load();
  await vi.advanceTimersByTimeAsync(30_000);
  // The platform ends the request, whose timers and reads then never fire.
  vi.clearAllTimers();

  const answers = [];
  for (const waiter of [load(), load()]) waiter.then((answer) => answers.push(answer));
  await vi.advanceTimersByTimeAsync((SILENT_TICKS + 1) * TICK_MS);
  expect(answers).toEqual(['bytes', 'bytes']);
  expect(graph.release).toHaveBeenCalledTimes(1);
  expect(read).toHaveBeenCalledTimes(2);
});

test('a waiter that died does not end the load of a request that lives', async () => {
  const file = Promise.withResolvers();
  const { load, graph } = residentOf(() => file.promise);
  const owner = load();
  const ticking = vi.spyOn(globalThis, 'setInterval');
  load();
  clearInterval(ticking.mock.results[0].value);
  ticking.mockRestore();
  const later = load();
  await vi.advanceTimersByTimeAsync(10 * SILENT_TICKS * TICK_MS);
  file.resolve('bytes');
  expect(await Promise.all([owner, later])).toEqual(['bytes', 'bytes']);
  expect(graph.release).not.toHaveBeenCalled();
});
