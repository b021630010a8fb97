// Shares Node's one thread between long work and the event loop, so that a server goes on answering.
import { setImmediate } from 'node:timers/promises';

/** How long work may run before the event loop has a turn. It is shared, so many requests wait no longer than one. */
const SLICE_MS = 10;

let sliceStart = 0;
let queue = Promise.resolve();

const isSliceOver = (): boolean => performance.now() - sliceStart > SLICE_MS;

async function admitNext(): Promise<void> {
  // A tick comes after all pending promise jobs, so by then the one who was admitted before has done what it could.
  await new Promise((resolve) => process.nextTick(resolve));
  if (!isSliceOver()) return;
  await setImmediate();
  sliceStart = performance.now();
}

/** Nothing while the slice lasts. After that, callers go on in the order in which they came. */
export function yieldTurn(): Promise<void> | undefined {
  if (!isSliceOver()) return undefined;
  queue = queue.then(admitNext);
  return queue;
}
