import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

const SQLITE_BUSY = 5;

export class Locked extends Error {}

/**
 * Runs `work` unless another process is at work on the same releases. SQLite is Node's only way to a lock of the
 * operating system's, which ends with its process however that ends: no lock is ever stale, or has to be broken.
 */
export async function withLock<T>(releases: string, work: () => Promise<T>): Promise<T> {
  mkdirSync(releases, { recursive: true });
  const holder = join(releases, '.lock-holder');
  // Of two that ask in the same instant, each can be in the other's way. A short wait lets one through.
  const lock = new DatabaseSync(join(releases, '.lock'), { timeout: 250 });
  try {
    try {
      lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    } catch (error) {
      if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
      const who = readFileSync(holder, { encoding: 'utf8', flag: 'a+' }) || 'it has only just begun';
      throw new Locked(`Another release holds the lock on ${releases} (${who}). Wait for it, or stop it: it resumes.`);
    }
    writeFileSync(holder, `process ${process.pid} on ${hostname()}, since ${new Date().toISOString()}`);
    return await work();
  } finally {
    lock.close();
  }
}
