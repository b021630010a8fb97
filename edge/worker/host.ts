import { env, waitUntil } from 'cloudflare:workers';
import type { ByteRange, Host } from '../core/host.ts';
import { type Fetcher, readAsset } from './assets.ts';
import { BUCKET_BINDING, BUCKET_PREFIX, type Bucket, readObject } from './bucket.ts';
import { keepResident, type Resident, type ResidentParts } from './resident.ts';
import { runtime } from './runtime.ts';

function read(path: string, range?: ByteRange): Promise<Uint8Array> {
  const bucket = env[BUCKET_BINDING] as Bucket | undefined;
  return bucket && path.startsWith(BUCKET_PREFIX)
    ? readObject(bucket, path, range)
    : readAsset(env.ASSETS as Fetcher, path, range);
}

/** Steps are counted, since an isolate's clock stands still while it computes. */
const STEPS_A_TURN = 32;
let steps = 0;

/** Without this a long request would never learn that its caller has left, nor let a short one pass. */
const yieldTurn = (): Promise<void> | undefined =>
  ++steps % STEPS_A_TURN === 0 ? new Promise((resolve) => setTimeout(resolve)) : undefined;

/** Keeps models that are read from the Worker's bindings and run on WASM. */
export function keepInIsolate<Kept>(create: ResidentParts<Kept>['create'], own?: Partial<Host>): Resident<Kept> {
  const lacksRanges = env[BUCKET_BINDING] === undefined;
  return keepResident({ host: { read, lacksRanges, ...runtime, yieldTurn, ...own }, waitUntil, create });
}
