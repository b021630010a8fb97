import { open } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { KnowingError } from '../../core/errors.ts';

/** A file's content in chunks. `head` is the start of the first, for telling what kind of file it is. */
export interface Bytes {
  head: Buffer;
  chunks: AsyncIterable<Buffer>;
  /** Unknown for a pipe or a compressed file. */
  size?: number;
}

const HEAD_BYTES = 4;
const GZIP = '\x1f\x8b';
const BINARY_FORMATS = [
  ['PK\x03\x04', 'a spreadsheet or a zip archive'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook'],
  ['PAR1', 'a Parquet file'],
  ['%PDF', 'a PDF'],
];
const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

export const displayName = (path: string): string => (path === '-' ? 'standard input' : path);

/** An error about an input file as a whole. */
export function fileError(path: string, message: string, cause?: unknown): KnowingError {
  return new KnowingError('invalid_field', `${displayName(path)}: ${message}`, { cause });
}

function unreadable(path: string, cause: unknown): KnowingError {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  return cause instanceof KnowingError ? cause : fileError(path, `cannot be read: ${REASONS[code] ?? message}.`, cause);
}

export const startsWith = (head: Buffer, mark: string): boolean => head.toString('latin1', 0, mark.length) === mark;

async function withHead(path: string, stream: Readable, size?: number): Promise<Bytes> {
  const rest = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      yield head;
      yield* rest;
    } catch (cause) {
      throw unreadable(path, cause);
    } finally {
      stream.destroy();
    }
  }
  return { head, chunks: chunks(), size };
}

async function openRaw(path: string): Promise<Bytes> {
  if (path === '-') return withHead(path, process.stdin);
  const file = await open(path);
  const stats = await file.stat();
  return withHead(path, file.createReadStream(), stats.isFile() ? stats.size : undefined);
}

/** Opens a file, or standard input for `-`, and unpacks it if it is gzipped. */
export async function openBytes(path: string): Promise<Bytes> {
  try {
    const raw = await openRaw(path);
    const [, kind] = BINARY_FORMATS.find(([mark]) => startsWith(raw.head, mark)) ?? [];
    if (kind) throw fileError(path, `this is ${kind}. Save it as CSV, TSV or JSON Lines.`);
    if (!startsWith(raw.head, GZIP)) return raw;
    // The pipeline destroys its last stream with any error, which is where it is reported.
    return await withHead(
      path,
      pipeline(Readable.from(raw.chunks), createGunzip(), () => {}),
    );
  } catch (cause) {
    throw unreadable(path, cause);
  }
}
