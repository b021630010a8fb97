import { fstatSync, type Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { KnowingError } from '../core/errors.ts';
import { textLines } from '../tables/encoding.ts';
import { fileError, type Source, startsWith, withHead } from '../tables/source.ts';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ENOTDIR: 'a part of its path is not a folder',
  ELOOP: 'its links lead in a circle',
  ENOSPC: 'the disk is full',
  EFBIG: 'it would pass the limit on the size of a file',
  EROFS: 'its disk is read-only',
  Z_BUF_ERROR: 'its gzip data is damaged or cut short',
  Z_DATA_ERROR: 'its gzip data is damaged or cut short',
};

export const displayName = (path: string): string => (path === '-' ? 'standard input' : path);

/** A failure of the file system in plain words. */
export function reasonOf(error: unknown, doing: 'reading' | 'writing'): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' && doing === 'writing' ? 'its folder does not exist' : (REASONS[code] ?? message);
}

export function unreadable(name: string, cause: unknown): KnowingError {
  if (cause instanceof KnowingError) return cause;
  const { code, message } = cause as NodeJS.ErrnoException;
  return fileError(name, code ? `cannot be read: ${reasonOf(cause, 'reading')}.` : message, cause);
}

async function* withPlainErrors(name: string, chunks: Source['chunks']): AsyncGenerator<Uint8Array> {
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

/** The pipeline destroys its last stream with any error, which is where it is reported. */
export const gunzip = (chunks: Source['chunks']): Source['chunks'] => pipeline(chunks, createGunzip(), () => {});

export const isGzip = (head: Uint8Array): boolean => startsWith(head, '\x1f\x8b');

/** Bytes as a source whose notices go to standard error. */
export function sourceOf(name: string, chunks: Source['chunks'], size?: number): Source {
  return { name, size, chunks: withPlainErrors(name, chunks), tell: (notice) => console.error(`${name}: ${notice}`) };
}

/** Opens a file, or standard input for `-`, and unpacks it if it is gzipped. */
export async function openSource(path: string): Promise<Source> {
  const name = displayName(path);
  try {
    const raw = await openRaw(path);
    const { head, chunks } = await withHead(raw.chunks);
    return isGzip(head) ? sourceOf(name, gunzip(chunks)) : sourceOf(name, chunks, raw.size);
  } catch (cause) {
    throw unreadable(name, cause);
  }
}

/** A whole file that a user wrote, in any encoding, with `\n` between its lines. */
export async function readText(path: string): Promise<string> {
  const lines: string[] = [];
  for await (const line of textLines(await openSource(path))) lines.push(line);
  return lines.join('\n');
}
