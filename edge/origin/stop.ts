const PARENT_POLL_MS = 100;
const FIRST_PARENT = process.ppid;

/**
 * Resolves when this process is asked to stop. Its listeners replace any others and stay, since a terminal and npm
 * may each send the same signal, and the second must not cut the shutdown short.
 */
export function stopRequested(signals: readonly NodeJS.Signals[]): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of signals) process.removeAllListeners(signal).on(signal, () => resolve());
    if (process.env.npm_lifecycle_event === undefined) return;
    // npm passes a signal to the shell between us, and some shells die of it without passing it on.
    setInterval(() => process.ppid !== FIRST_PARENT && resolve(), PARENT_POLL_MS).unref();
  });
}
