const PATIENCE_MS = 50;

async function settlesSoon(promise: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, PATIENCE_MS, false);
  });
  const settled = (): boolean => true;
  return Promise.race([promise.then(settled, settled), late]).finally(() => clearTimeout(timer));
}

/** Up to `size` items at a time. Unlike a library's `chunk`, a batch ends when a slow pipe pauses, to answer it at once. */
export async function* inBatches<T>(source: AsyncIterable<T>, size: number): AsyncGenerator<T[]> {
  const items = source[Symbol.asyncIterator]();
  let batch: T[] = [];
  for (;;) {
    const pending = items.next();
    if (batch.length >= size || (batch.length > 0 && !(await settlesSoon(pending)))) {
      // Its failure is met below, once the rows before it have been dealt with.
      pending.catch(() => {});
      yield batch;
      batch = [];
    }
    const next = await pending;
    if (next.done) break;
    batch.push(next.value);
  }
  if (batch.length > 0) yield batch;
}
