import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { tryLock } from '../process/lock.ts';

export class Locked extends Error {}

/** Runs `work` unless another process is at work on the same releases. */
export async function withLock<T>(releases: string, work: () => Promise<T>): Promise<T> {
  mkdirSync(releases, { recursive: true });
  const holder = join(releases, '.lock-holder');
  const unlock = tryLock(join(releases, '.lock'));
  if (!unlock) {
    const who = readFileSync(holder, { encoding: 'utf8', flag: 'a+' }) || 'it has only just begun';
    throw new Locked(`Another release holds the lock on ${releases} (${who}). Wait for it, or stop it: it resumes.`);
  }
  try {
    writeFileSync(holder, `process ${process.pid} on ${hostname()}, since ${new Date().toISOString()}`);
    return await work();
  } finally {
    unlock();
  }
}
