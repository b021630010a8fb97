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
};

export const displayName = (path: string): string => (path === '-' ? 'standard input' : path);

function unreadable(name: string, cause: unknown): KnowingError {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  return cause instanceof KnowingError ? cause : fileError(name, `cannot be read: ${REASONS[code] ?? message}.`, cause);
}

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
