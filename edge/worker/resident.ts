// In workerd, I/O belongs to the request that began it and dies with it, but a model's load is shared by all requests.
import { KnowingError } from '../core/errors.ts';
import type { Graph, Host } from '../core/host.ts';
import { LOAD_DEADLINE_MS, within } from './deadline.ts';

/** A read gives up by itself before this, so one that is older has died with its request and will never settle. */
const DEAD_AFTER_MS = 2 * LOAD_DEADLINE_MS;

/** Keeps one step of a load alive when its request ends. */
export type Hold = <T>(step: Promise<T>) => Promise<T>;

/** Runs `use` on what the isolate keeps, and waits for it no longer than a load may take. */
export type Resident<Kept> = <T>(use: (kept: Kept) => Promise<T>) => Promise<T>;

export interface ResidentParts<Kept> {
  host: Host;
  waitUntil(promise: Promise<unknown>): void;
  /** Makes what is kept. It must do its I/O through this host, or pass it to `hold`. */
  create(host: Host, hold: Hold): Kept;
}

interface Generation<Kept> {
  kept: Kept;
  steps: Set<{ since: number }>;
  graphs: Graph[];
}

function begin<Kept>({ host, waitUntil, create }: ResidentParts<Kept>): Generation<Kept> {
  const steps: Generation<Kept>['steps'] = new Set();
  const graphs: Graph[] = [];
  const hold: Hold = (promise) => {
    const step = { since: Date.now() };
    steps.add(step);
    waitUntil(Promise.allSettled([promise]).then(() => steps.delete(step)));
    return promise;
  };
  const held: Host = {
    read: (path, range) => hold(host.read(path, range)),
    async open(files) {
      const graph = await hold(host.open(files));
      graphs.push(graph);
      return graph;
    },
  };
  return { kept: create(held, hold), steps, graphs };
}

/**
 * Keeps models for the life of an isolate. A load goes on when the client that began it leaves, and is never begun
 * twice, unless the platform has ended it unannounced: then all that was loaded is released and the next call begins anew.
 */
export function keepResident<Kept>(parts: ResidentParts<Kept>): Resident<Kept> {
  let current: Generation<Kept> | undefined;

  function giveUp(): never {
    if (current && [...current.steps].some(({ since }) => Date.now() - since > DEAD_AFTER_MS)) {
      parts.waitUntil(Promise.allSettled(current.graphs.map((graph) => graph.release())));
      current = undefined;
    }
    throw new KnowingError('artifact_unavailable', 'The model is still loading. Try again in a moment.');
  }

  return (use) => {
    current ??= begin(parts);
    return within(LOAD_DEADLINE_MS, use(current.kept), giveUp);
  };
}
