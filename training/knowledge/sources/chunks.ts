import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import unbzip2 from 'unbzip2-stream';

export type Chunks = AsyncIterable<Uint8Array>;

/** A stream, with its first bytes for telling what it holds. `chunks` starts with them too. */
export interface Peeked {
  head: Buffer;
  chunks: Chunks;
  close(): Promise<unknown>;
}

const HEAD_BYTES = 4096;
const LONGEST_LINE = 2 ** 27;

async function peek(source: Chunks): Promise<Peeked> {
  const rest = source[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* chunks(): Chunks {
    yield head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { head: head.subarray(0, HEAD_BYTES), chunks: chunks(), close: async () => rest.return?.() };
}

/** The package's stream is of an old kind that ignores back-pressure, so it is driven by hand. */
async function* bunzip(chunks: Chunks): Chunks {
  const ready: Buffer[] = [];
  const stream = unbzip2()
    .on('data', (chunk) => ready.push(chunk))
    .on('error', (cause) => {
      throw new Error('its bzip2 data is damaged or cut short. Download it again.', { cause });
    });
  for await (const chunk of chunks) {
    stream.write(chunk);
    yield* ready.splice(0);
  }
  stream.end();
  yield* ready;
}

async function* gunzip(chunks: Chunks): Chunks {
  try {
    // The pipeline destroys its last stream with any error, which is where it is reported.
    yield* pipeline(Readable.from(chunks), createGunzip(), () => {});
  } catch (cause) {
    throw new Error('its gzip data is damaged or cut short. Download it again.', { cause });
  }
}

/** Unpacks gzip and bzip2, of one stream or many. */
export async function decompress(source: Chunks): Promise<Peeked> {
  const raw = await peek(source);
  const mark = raw.head.toString('latin1', 0, 10);
  const unpack = mark.startsWith('\x1f\x8b') ? gunzip : /^BZh[1-9]1AY&SY/.test(mark) && bunzip;
  return unpack ? { ...(await peek(unpack(raw.chunks))), close: raw.close } : raw;
}

/** UTF-16 where a byte-order mark or the zero half of a first ASCII character shows it, else UTF-8. */
export function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return 'utf-16be';
  return 'utf-8';
}

export const isEncodingError = (error: unknown): boolean =>
  (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';

export async function* decode({ head, chunks }: Peeked): AsyncGenerator<string> {
  const decoder = new TextDecoder(encodingOf(head), { fatal: true });
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

export async function* splitLines(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let unfinished = '';
  let afterReturn = false;
  for await (const text of texts) {
    const lines = text.slice(afterReturn && text[0] === '\n' ? 1 : 0).split(/\r\n?|\n/);
    afterReturn = text.endsWith('\r');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    if (unfinished.length > LONGEST_LINE) throw new Error('a line is over 128 MB. Put one article on each line.');
    yield* lines;
  }
  if (unfinished !== '') yield unfinished;
}
