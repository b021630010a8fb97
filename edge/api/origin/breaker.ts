const FAILURES_TO_OPEN = 3;
/** How long the breaker stays open before it lets one call through. */
export const BREAKER_PAUSE_MS = 5000;

/** A circuit breaker: after a run of failures it admits one call in each pause, until one succeeds. */
export interface Breaker {
  isOpen(): boolean;
  admit(): boolean;
  record(succeeded: boolean): void;
}

export function createBreaker(): Breaker {
  let failures = 0;
  let nextTrial = 0;
  const isOpen = (): boolean => failures >= FAILURES_TO_OPEN;
  return {
    isOpen,
    admit() {
      if (!isOpen()) return true;
      if (Date.now() < nextTrial) return false;
      // Moved now and not when the trial ends, so that a trial which never reports cannot keep the breaker open.
      nextTrial = Date.now() + BREAKER_PAUSE_MS;
      return true;
    },
    record(succeeded) {
      failures = succeeded ? 0 : failures + 1;
      if (failures === FAILURES_TO_OPEN) nextTrial = Date.now() + BREAKER_PAUSE_MS;
    },
  };
}
