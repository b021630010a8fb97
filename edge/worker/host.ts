import { env, waitUntil } from 'cloudflare:workers';
import type { ByteRange } from '../core/host.ts';
import { type Fetcher, readAsset } from './assets.ts';
import { keepResident, type Resident, type ResidentParts } from './resident.ts';
import { openWasmGraph } from './runtime.ts';

/** Keeps models that are read from the Worker's assets and run on WASM. */
export function keepInIsolate<Kept>(create: ResidentParts<Kept>['create']): Resident<Kept> {
  const read = (path: string, range?: ByteRange): Promise<Uint8Array> => readAsset(env.ASSETS as Fetcher, path, range);
  return keepResident({ host: { read, open: openWasmGraph }, waitUntil, create });
}
