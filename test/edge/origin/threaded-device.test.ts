import { setImmediate } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { createEngine } from '../../../edge/core/engine.ts';
import { openThreadedDevice } from '../../../edge/origin/threaded-device.ts';

const { host, close } = await openThreadedDevice({ device: 'cpu', threads: 1 });
afterAll(close);

test('the event loop goes on turning while a graph runs', async () => {
  const session = await createEngine({ ...host, yieldTurn: undefined }).session({ verify: false });
  let vectors: Float32Array[] | undefined;
  session.embed(['word '.repeat(250)]).then((embedded) => {
    vectors = embedded;
  });
  let turns = 0;
  for (; !vectors; turns++) await setImmediate();
  // A run in this thread would take one or two.
  expect(turns).toBeGreaterThan(10);
  expect(Math.hypot(...vectors[0])).toBeCloseTo(1);
});

test("the thread's failures reach the caller", async () => {
  await expect(host.open({ graph: Uint8Array.of(1, 2, 3), weights: [] })).rejects.toThrow(/protobuf/i);
});
