// In workerd, I/O belongs to the request that began it and dies with it, but a model's load is shared by all requests.
// `waitUntil` keeps a request for only 30 seconds after its client has left, and nothing announces its end. Its timers
// stop, though, so each caller keeps one ticking, and those who wait watch the ticks of the earliest.

import { KnowingError } from '../core/errors.ts';
import type { Graph, Host } from '../core/host.ts';
import { aroundOpening, trackGraphs } from '../core/runtime/tracked.ts';
import { LOAD_DEADLINE_MS, within } from './deadline.ts';

export const TICK_MS = 1000;
/** Counted in a waiter's own ticks and not by the clock, since a busy isolate delays all timers alike. */
export const SILENT_TICKS = 3;

/** Runs `use` on what the isolate keeps, and waits for it no longer than a load may take. It may run `use` again. */
export type Resident<Kept> = <T>(use: (kept: Kept) => Promise<T>) => Promise<T>;

export interface ResidentParts<Kept> {
  host: Host;
  waitUntil(promise: Promise<unknown>): void;
  /** Makes what is kept. It must open its graphs through this host. */
  create(host: Host): Kept;
}

interface Caller {
  ticks: number;
}

interface Generation<Kept> {
  kept: Kept;
  /** Those whose `use` has not settled, the earliest first. A load belongs to the earliest who needed it. */
  callers: Set<Caller>;
  release(): Promise<unknown>;
}

function begin<Kept>({ host, create }: ResidentParts<Kept>): Generation<Kept> {
  const graphs = trackGraphs(host);
  let isReleased = false;
  async function unlessReleased(open: () => Promise<Graph>): Promise<Graph> {
    if (isReleased) throw new Error('The load was begun anew.');
    return open();
  }
  function release(): Promise<unknown> {
    isReleased = true;
    return graphs.release();
  }
  return { kept: create(aroundOpening(graphs.host, unlessReleased)), callers: new Set(), release };
}

/** Gives a function to call at each tick, which tells whether the earliest caller has stopped ticking. */
function watchEarliest(callers: Set<Caller>): () => boolean {
  let last: { caller?: Caller; ticks: number; silence: number } = { ticks: 0, silence: 0 };
  return () => {
    const [caller] = callers;
    const isSilent = caller === last.caller && caller.ticks === last.ticks;
    last = { caller, ticks: caller.ticks, silence: isSilent ? last.silence + 1 : 0 };
    return last.silence >= SILENT_TICKS;
  };
}

function stillLoading(): never {
  throw new KnowingError('artifact_unavailable', 'The model is still loading. Try again in a moment.');
}

/**
 * Keeps models for the life of an isolate. A load goes on when the client that began it leaves, and is never begun
 * twice, unless its request has died: then all that was loaded is released, and those who waited begin anew.
 */
export function keepResident<Kept>(parts: ResidentParts<Kept>): Resident<Kept> {
  let current: Generation<Kept> | undefined;

  async function run<T>(use: (kept: Kept) => Promise<T>): Promise<T> {
    current ??= begin(parts);
    const generation = current;
    const caller = { ticks: 0 };
    generation.callers.add(caller);
    const hasDied = watchEarliest(generation.callers);
    const { promise: replaced, resolve: onReplaced } = Promise.withResolvers<void>();
    const timer = setInterval(() => {
      caller.ticks++;
      if (generation === current && hasDied()) {
        current = undefined;
        parts.waitUntil(generation.release());
      }
      if (generation !== current) onReplaced();
    }, TICK_MS);

    const using = use(generation.kept);
    await Promise.race([Promise.allSettled([using]), replaced]);
    clearInterval(timer);
    generation.callers.delete(caller);
    return generation === current ? using : run(use);
  }

  return (use) => {
    const running = run(use);
    parts.waitUntil(Promise.allSettled([running]));
    return within(LOAD_DEADLINE_MS, running, stillLoading);
  };
}
