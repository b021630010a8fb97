import { isAscii, isUtf8 } from 'node:buffer';
import { type Bytes, displayName, fileError, openBytes } from './bytes.ts';
import { decodeLine, encodingOfHead, guessEncoding } from './encoding.ts';

const MAX_LINE_BYTES = 2 ** 24;

export interface Line {
  text: string;
  /** From 1. */
  number: number;
  /** The share of the file up to here, where its size is known. */
  progress?: number;
  problem?: string;
}

/** A file's lines, read as they are asked for. */
export interface Lines {
  /** The line that many places after the current one, or undefined past the end. */
  peek(ahead: number): Promise<Line | undefined>;
  skip(count: number): void;
  close(): Promise<void>;
}

function knownEncoding(path: string, label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch (cause) {
    throw fileError(path, `--encoding ${label} is unknown. Try utf-8, utf-16le, windows-1252 or gb18030.`, cause);
  }
}

/** In every other encoding that we read, a line end is its ASCII byte and is never part of a character. */
function utf16AsUtf8({ head, chunks, size }: Bytes, encoding: string): Bytes {
  async function* transcoded(): AsyncGenerator<Buffer> {
    const decoder = new TextDecoder(encoding);
    for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    yield Buffer.from(decoder.decode());
  }
  return { head, chunks: transcoded(), size: size && size / 2 };
}

/** The undecoded lines that each chunk completes. */
async function* splitLines(path: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer[]> {
  let unfinished = '';
  let afterReturn = false;
  for await (const chunk of chunks) {
    if (chunk.length === 0) continue;
    const lines = chunk.toString('latin1', afterReturn && chunk[0] === 0x0a ? 1 : 0).split(/\r\n?|\n/);
    afterReturn = chunk.at(-1) === 0x0d;
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    if (unfinished.length > MAX_LINE_BYTES) throw fileError(path, 'a line is over 16 MB. Put one row on each line.');
    yield lines.map((line) => Buffer.from(line, 'latin1'));
  }
  if (unfinished !== '') yield [Buffer.from(unfinished, 'latin1')];
}

function guessAndTell(path: string, lines: Buffer[], firstNumber: number): string | undefined {
  const telling = lines.filter((line) => !isAscii(line));
  if (telling.length === 0) return undefined;
  const encoding = guessEncoding(telling);
  if (encoding === undefined) {
    const cure = 'Name it with --encoding (windows-1252, gb18030, …) or save the file as UTF-8.';
    const line = firstNumber + lines.indexOf(telling[0]);
    throw fileError(path, `line ${line} is not UTF-8, and its encoding is not clear. ${cure}`);
  }
  if (encoding !== 'utf-8') {
    console.error(`${displayName(path)}: not UTF-8, so read as ${encoding}. If that is wrong, pass --encoding.`);
  }
  return encoding;
}

function decoded(bytes: Buffer, encoding: string): Pick<Line, 'text' | 'problem'> {
  const text = isAscii(bytes) ? bytes.toString('latin1') : decodeLine(bytes, encoding);
  if (text !== undefined) return { text: text.replace(/^\ufeff/, '') };
  const problem = `it has bytes that are not ${encoding}. Mend it, or name the file's encoding with --encoding.`;
  return { text: new TextDecoder(encoding).decode(bytes), problem };
}

async function* decodeLines(path: string, { chunks, size }: Bytes, declared?: string): AsyncGenerator<Line> {
  let encoding = declared;
  let number = 0;
  let offset = 0;
  for await (const lines of splitLines(path, chunks)) {
    // ASCII is the same in every candidate, so the guess waits for the first line that is not.
    encoding ??= guessAndTell(path, lines, number + 1);
    for (const bytes of lines) {
      offset += bytes.length + 1;
      // Files are joined from several sources, and Western text is hardly ever valid UTF-8 by chance.
      const stray = !declared && encoding === 'windows-1252' && isUtf8(bytes);
      const progress = size && Math.min(1, offset / size);
      yield { ...decoded(bytes, stray ? 'utf-8' : (encoding ?? 'utf-8')), number: ++number, progress };
    }
  }
}

/** Opens a text file of any line end, in the encoding named by `label` or else the one that it appears to have. */
export async function openLines(path: string, label?: string): Promise<Lines> {
  const named = label === undefined ? undefined : knownEncoding(path, label);
  const bytes = await openBytes(path);
  const marked = encodingOfHead(bytes.head);
  const encoding = marked?.startsWith('utf-16') && named?.startsWith('utf-16') ? marked : (named ?? marked);
  const source = encoding?.startsWith('utf-16')
    ? decodeLines(path, utf16AsUtf8(bytes, encoding), 'utf-8')
    : decodeLines(path, bytes, encoding);
  const waiting: Line[] = [];
  return {
    async peek(ahead) {
      while (waiting.length <= ahead) {
        const next = await source.next();
        if (next.done) return undefined;
        waiting.push(next.value);
      }
      return waiting[ahead];
    },
    skip: (count) => void waiting.splice(0, count),
    close: async () => void (await source.return(undefined)),
  };
}
