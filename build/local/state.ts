// Keeps the local database between runs of `npm start`.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { ROOT } from '../process/root.ts';

/** Where wrangler keeps local state too, so that `wrangler d1 execute DB --local` reads what `npm start` wrote. */
export const LOCAL_STATE = join(ROOT, '.wrangler/state');

export const databaseFolder = (state: string): string => resolve(state, 'v3/d1');

/** Two workerd processes that open one database can crash each other. SQLite's lock ends with us, however we end. */
function takeLock(state: string): DatabaseSync {
  const lock = new DatabaseSync(resolve(state, 'knowing.lock'), { timeout: 250 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (cause) {
    lock.close();
    throw new Error(`another server is using ${state}`, { cause });
  }
}

/**
 * A folder for Miniflare in which only the database outlives this process: the rate limiters' counts and the R2 copy of
 * the packs should not. Gives undefined, for a temporary database, when `state` is in use or cannot be written.
 */
export function persistDatabase(state: string): string | undefined {
  try {
    mkdirSync(databaseFolder(state), { recursive: true });
    const lock = takeLock(state);
    const folder = mkdtempSync(join(tmpdir(), 'knowing-state-'));
    process.once('exit', () => {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
      lock.close();
    });
    symlinkSync(databaseFolder(state), join(folder, 'd1'), 'junction');
    return folder;
  } catch (error) {
    console.error(`Feedback will be lost when this server stops: ${(error as Error).message}. See --state.`);
    return undefined;
  }
}
