// Keeps the local database between runs of `npm start`.

import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { temporaryFolder } from '../../edge/node/outputs.ts';
import { tryLock } from '../process/lock.ts';
import { ROOT } from '../process/root.ts';

/** Where wrangler keeps local state too, so that `wrangler d1 execute DB --local` reads what `npm start` wrote. */
export const LOCAL_STATE = join(ROOT, '.wrangler/state');

export const databaseFolder = (state: string): string => resolve(state, 'v3/d1');

/**
 * A folder for Miniflare in which only the database outlives this process: the rate limiters' counts and the R2 copy of
 * the packs should not. Gives undefined, for a temporary database, when `state` is in use or cannot be written.
 */
export function persistDatabase(state: string): string | undefined {
  try {
    mkdirSync(databaseFolder(state), { recursive: true });
    // Two workerd processes that open one database can crash each other.
    const unlock = tryLock(resolve(state, 'knowing.lock'));
    if (!unlock) throw new Error(`another server is using ${state}`);
    const folder = temporaryFolder('state');
    process.once('exit', unlock);
    symlinkSync(databaseFolder(state), join(folder, 'd1'), 'junction');
    return folder;
  } catch (error) {
    console.error(`Feedback will be lost when this server stops: ${(error as Error).message}. See --state.`);
    return undefined;
  }
}
