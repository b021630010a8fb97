// Writes files and folders whole. After a failure or a kill, what was there before is still there.

import { existsSync, fstatSync, mkdtempSync, rmSync, type Stats } from 'node:fs';
import { chmod, mkdir, readlink, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import writeFileAtomic from 'write-file-atomic';
import { KnowingError } from '../core/errors.ts';
import { reasonOf } from './inputs.ts';

type Content = string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

// Node ignores this signal, so that a write past `ulimit -f` fails with an error. write-file-atomic would die of it.
process.on('SIGXFSZ', () => {});

export const unwritable = (path: string, cause: unknown): KnowingError =>
  new KnowingError('invalid_field', `${path} cannot be written: ${reasonOf(cause, 'writing')}.`, { cause });

/** The file that a write to `path` makes or replaces, past every link, even one whose file is not there yet. */
export async function destinationOf(path: string): Promise<string> {
  return realpath(path).catch(async (error) => {
    if (error.code !== 'ENOENT') throw error;
    const folder = await realpath(dirname(path));
    const target = await readlink(path).catch(() => undefined);
    return target === undefined ? join(folder, basename(path)) : destinationOf(resolve(folder, target));
  });
}

/** A pipe, a device or a descriptor that the shell opened takes bytes as they come, and cannot be replaced. */
export const isStream = (path: string, stats: Stats): boolean =>
  !(stats.isFile() || stats.isDirectory()) || /^\/(dev\/std(out|err)|(dev|proc\/self)\/fd\/\d+)$/.test(resolve(path));

/** Standard output is written through its own descriptor, so that what is printed afterwards follows on. */
function writeStream(path: string, { dev, ino }: Stats, content: Content): Promise<void> {
  const own = [process.stdout, process.stderr].find(({ fd }) => fstatSync(fd).dev === dev && fstatSync(fd).ino === ino);
  if (!own) return writeFile(path, content, { flag: 'a' });
  return pipeline(typeof content === 'string' || content instanceof Uint8Array ? [content] : content, own, {
    end: false,
  });
}

/** Makes or replaces a file in one step. An earlier file keeps its links, its owner and, without `mode`, its mode. */
export async function replaceFile(path: string, content: Content, { mode }: { mode?: number } = {}): Promise<void> {
  try {
    const stats = await stat(path).catch(() => undefined);
    if (stats && isStream(path, stats)) return await writeStream(path, stats, content);
    // The library's own write takes no stream, and does not notice when a full disk cuts it short.
    async function tmpfileCreated(draft: string): Promise<void> {
      if (stats) await chmod(draft, 0o600);
      await writeFile(draft, content);
    }
    await writeFileAtomic(await destinationOf(path), '', { mode, tmpfileCreated });
  } catch (cause) {
    throw unwritable(path, cause);
  }
}

/** Where {@link replaceFolder} works. What a kill leaves there goes at the next try. */
export const draftFolderOf = (path: string): string => `${resolve(path)}.partial`;

/** Fills an empty folder beside `path`, and then swaps it in. */
export async function replaceFolder<T>(path: string, fill: (folder: string) => Promise<T>): Promise<T> {
  const drafts = draftFolderOf(path);
  const [fresh, old] = [join(drafts, 'new'), join(drafts, 'old')];
  const clear = (): Promise<void> => rm(drafts, { recursive: true, force: true });
  await clear();
  await mkdir(fresh, { recursive: true });
  const result = await fill(fresh).catch(async (error) => {
    await clear();
    throw error;
  });
  if (existsSync(path)) await rename(resolve(path), old);
  await rename(fresh, resolve(path));
  await clear();
  return result;
}

/** A new folder that lasts as long as this process. */
export function temporaryFolder(name: string): string {
  const folder = mkdtempSync(join(tmpdir(), `knowing-${name}-`));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
