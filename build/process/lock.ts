import { DatabaseSync } from 'node:sqlite';

const SQLITE_BUSY = 5;
/** Of two that ask in the same instant, each can be in the other's way. A short wait lets one through. */
const BRIEFLY_MS = 250;

/**
 * Locks a file and gives the function that unlocks it, or undefined when another holds it. SQLite is Node's only way to
 * a lock of the operating system's, which ends with its process however that ends, and so is never stale.
 */
export function tryLock(file: string, waitMs = BRIEFLY_MS): (() => void) | undefined {
  const lock = new DatabaseSync(file, { timeout: waitMs });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return () => lock.close();
  } catch (error) {
    lock.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}
