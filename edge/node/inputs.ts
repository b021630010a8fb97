import { fstatSync, type Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { KnowingError } from '../core/errors.ts';
import { fileError, type Source, startsWith, withHead } from '../tables/source.ts';

const GZIP = '\x1f\x8b';
const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ENOTDIR: 'a part of its path is not a folder',
  ELOOP: 'its links lead in a circle',
  ENOSPC: 'the disk is full',
  EFBIG: 'it would pass the limit on the size of a file',
  EROFS: 'its disk is read-only',
};

export const displayName = (path: string): string => (path === '-' ? 'standard input' : path);

/** A failure of the file system in plain words. */
export function reasonOf(error: unknown, doing: 'reading' | 'writing'): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' && doing === 'writing' ? 'its folder does not exist' : (REASONS[code] ?? message);
}

const unreadable = (name: string, cause: unknown): KnowingError =>
  cause instanceof KnowingError ? cause : fileError(name, `cannot be read: ${reasonOf(cause, 'reading')}.`, cause);

async function* explained(name: string, chunks: Source['chunks']): AsyncGenerator<Uint8Array> {
  try {
    yield* chunks;
  } catch (cause) {
    throw unreadable(name, cause);
  }
}

const sizeOf = (stats: Stats): number | undefined => (stats.isFile() ? stats.size : undefined);

async function openRaw(path: string): Promise<Pick<Source, 'chunks' | 'size'>> {
  if (path === '-') return { chunks: process.stdin, size: sizeOf(fstatSync(0)) };
  const file = await open(path);
  return { size: sizeOf(await file.stat()), chunks: file.createReadStream() };
}

/** Opens a file, or standard input for `-`, and unpacks it if it is gzipped. */
export async function openSource(path: string): Promise<Source> {
  const name = displayName(path);
  const tell = (notice: string): void => console.error(`${name}: ${notice}`);
  try {
    const raw = await openRaw(path);
    const { head, chunks } = await withHead(raw.chunks);
    if (!startsWith(head, GZIP)) return { name, tell, size: raw.size, chunks: explained(name, chunks) };
    // The pipeline destroys its last stream with any error, which is where it is reported.
    const unpacked = pipeline(Readable.from(chunks), createGunzip(), () => {});
    return { name, tell, chunks: explained(name, unpacked) };
  } catch (cause) {
    throw unreadable(name, cause);
  }
}
