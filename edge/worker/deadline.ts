/** How long a request waits for a model to load. */
export const LOAD_DEADLINE_MS = 60_000;
/** How long any request may take. */
export const REQUEST_DEADLINE_MS = 120_000;

/**
 * Settles as `work` does, or as `onLate` does after `ms`. The timer has a second job: workerd cancels a request that
 * has no I/O of its own pending, as one that waits for another request's load has not.
 */
export async function within<T>(ms: number, work: Promise<T>, onLate: () => T): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  try {
    return await Promise.race([work, late.then(onLate)]);
  } finally {
    clearTimeout(timer);
  }
}
