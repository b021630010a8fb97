// An origin follows the pointer of a releases folder, and changes models between requests.
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Playground } from '../api/deployment.ts';
import { type ClosableEngine, warmUp } from './engine.ts';
import { readPointer, verifyRelease } from './releases.ts';

/** Polled, because a network file system tells no watcher of another machine's writes. */
const POLL_MS = 500;
const LONGEST_RETRY_MS = 60_000;

/** All that requests get from one artifacts folder. */
export interface Served extends ClosableEngine {
  playground: Playground;
  /** Absent for an artifacts folder that is no release. */
  release?: string;
}

export interface Serving {
  /** Runs one request on one release, which stays loaded until the request ends. */
  use<T>(work: (served: Served) => Promise<T>): Promise<T>;
  current(): Served;
  /** Serves `next` from now on. */
  replace(next: Served): void;
}

export interface FollowOptions {
  releases: string;
  open(folder: string): Served;
  onRelease(release: string): void;
  /** Told once of each failure, however often the release is tried again. */
  onFailure(message: string): void;
  signal: AbortSignal;
}

export function createServing(first: Served): Serving {
  let current: Served & { requests: number } = { ...first, requests: 0 };
  const closeIfDone = (one: typeof current): void => {
    if (one !== current && one.requests === 0) void one.close();
  };
  return {
    current: () => current,
    async use(work) {
      const used = current;
      used.requests++;
      try {
        return await work(used);
      } finally {
        used.requests--;
        closeIfDone(used);
      }
    },
    replace(next) {
      const old = current;
      current = { ...next, requests: 0 };
      closeIfDone(old);
    },
  };
}

async function takeUp(serving: Serving, release: string, { releases, open, onRelease }: FollowOptions): Promise<void> {
  await verifyRelease(releases, release);
  const next = open(join(releases, release));
  try {
    await warmUp(next.engine);
  } catch (error) {
    await next.close();
    throw error;
  }
  serving.replace({ ...next, release });
  onRelease(release);
}

/** Gives a function that looks at the pointer once. A release that failed is tried again, since it may still be on its way. */
function createFollower(serving: Serving, options: FollowOptions): () => Promise<void> {
  const failures = new Map<string, { waitMs: number; retryAt: number }>();
  const told = new Set<string>();

  function tell(what: string, error: unknown): void {
    const message = `${what}: ${(error as Error).message}`;
    if (!told.has(message)) options.onFailure(message);
    told.add(message);
  }

  async function isServed(release: string): Promise<boolean> {
    if (release === serving.current().release) return true;
    const { waitMs, retryAt } = failures.get(release) ?? { waitMs: POLL_MS, retryAt: 0 };
    if (Date.now() < retryAt) return false;
    try {
      await takeUp(serving, release, options);
      failures.delete(release);
      if (failures.size === 0) told.clear();
      return true;
    } catch (error) {
      failures.set(release, { waitMs: Math.min(2 * waitMs, LONGEST_RETRY_MS), retryAt: Date.now() + waitMs });
      tell(`Release ${release} did not load`, error);
      return false;
    }
  }

  return async () => {
    const pointer = await readPointer(options.releases).catch((error) => tell('The pointer cannot be read', error));
    if (!pointer) return;
    // An origin that starts on a damaged release has no old one to keep, so it takes the latest that loads.
    const wanted = serving.current().release ? [pointer.release] : [pointer.release, ...pointer.earlier];
    for (const release of wanted) if (await isServed(release)) return;
  };
}

/** Takes up the live release, and then each later one until the signal. */
export async function followReleases(serving: Serving, options: FollowOptions): Promise<void> {
  const look = createFollower(serving, options);
  await look();
  void (async () => {
    while (!options.signal.aborted) await setTimeout(POLL_MS, undefined, { ref: false }).then(look);
  })();
}
