import { decodeLine, encodingOfHead, guessEncoding, isAscii, isUtf8 } from './encoding.ts';
import { concat, fileError, type Source, startsWith, withHead } from './source.ts';

const MAX_LINE_BYTES = 2 ** 24;
const [LINE_FEED, RETURN] = [0x0a, 0x0d];
const ASCII = new TextDecoder();
const BINARY_FORMATS = [
  ['PK\x03\x04', 'a spreadsheet or a zip archive'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook'],
  ['PAR1', 'a Parquet file'],
  ['%PDF', 'a PDF'],
  ['\x1f\x8b', 'a compressed file'],
];

export interface Line {
  text: string;
  /** From 1. */
  number: number;
  /** The share of the file up to here, where its size is known. */
  progress?: number;
  problem?: string;
}

/** A file's lines, read as they are asked for. */
export interface Lines extends Pick<Source, 'name' | 'tell'> {
  /** The line that many places after the current one, or undefined past the end. */
  peek(ahead: number): Promise<Line | undefined>;
  skip(count: number): void;
  close(): Promise<void>;
}

function knownEncoding(name: string, label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch (cause) {
    throw fileError(name, `--encoding ${label} is unknown. Try utf-8, utf-16le, windows-1252 or gb18030.`, cause);
  }
}

/** In every other encoding that we read, a line end is its ASCII byte and is never part of a character. */
function utf16AsUtf8(source: Source, encoding: string): Source {
  async function* transcoded(): AsyncGenerator<Uint8Array> {
    const [decoder, encoder] = [new TextDecoder(encoding), new TextEncoder()];
    for await (const chunk of source.chunks) yield encoder.encode(decoder.decode(chunk, { stream: true }));
    yield encoder.encode(decoder.decode());
  }
  return { ...source, chunks: transcoded(), size: source.size && source.size / 2 };
}

/** The undecoded lines that each chunk completes. */
async function* splitLines({ name, chunks }: Source): AsyncGenerator<Uint8Array[]> {
  let unfinished: Uint8Array[] = [];
  let previous: number | undefined;
  for await (const chunk of chunks) {
    const lines: Uint8Array[] = [];
    let start = 0;
    for (let end = 0; end < chunk.length; previous = chunk[end++]) {
      if (chunk[end] !== LINE_FEED && chunk[end] !== RETURN) continue;
      if (chunk[end] === RETURN || previous !== RETURN) lines.push(concat([...unfinished, chunk.subarray(start, end)]));
      unfinished = [];
      start = end + 1;
    }
    if (start < chunk.length) unfinished.push(chunk.subarray(start));
    if (unfinished.reduce((length, part) => length + part.length, 0) > MAX_LINE_BYTES) {
      throw fileError(name, 'a line is over 16 MB. Put one row on each line.');
    }
    yield lines;
  }
  if (unfinished.length > 0) yield [concat(unfinished)];
}

function guessAndTell({ name, tell }: Source, lines: Uint8Array[], firstNumber: number): string | undefined {
  const telling = lines.filter((line) => !isAscii(line));
  if (telling.length === 0) return undefined;
  const encoding = guessEncoding(telling);
  if (encoding === undefined) {
    const cure = 'Name it with --encoding (windows-1252, gb18030, …) or save the file as UTF-8.';
    const line = firstNumber + lines.indexOf(telling[0]);
    throw fileError(name, `line ${line} is not UTF-8, and its encoding is not clear. ${cure}`);
  }
  if (encoding !== 'utf-8') tell(`not UTF-8, so read as ${encoding}. If that is wrong, pass --encoding.`);
  return encoding;
}

function decoded(bytes: Uint8Array, encoding: string): Pick<Line, 'text' | 'problem'> {
  const text = isAscii(bytes) ? ASCII.decode(bytes) : decodeLine(bytes, encoding);
  if (text !== undefined) return { text: text.replace(/^\ufeff/, '') };
  const problem = `it has bytes that are not ${encoding}. Mend it, or name the file's encoding with --encoding.`;
  return { text: new TextDecoder(encoding).decode(bytes), problem };
}

async function* decodeLines(source: Source, declared?: string): AsyncGenerator<Line> {
  let encoding = declared;
  let number = 0;
  let offset = 0;
  for await (const lines of splitLines(source)) {
    // ASCII is the same in every candidate, so the guess waits for the first line that is not.
    encoding ??= guessAndTell(source, lines, number + 1);
    for (const bytes of lines) {
      offset += bytes.length + 1;
      // Files are joined from several sources, and Western text is hardly ever valid UTF-8 by chance.
      const stray = !declared && encoding === 'windows-1252' && isUtf8(bytes);
      const progress = source.size && Math.min(1, offset / source.size);
      yield { ...decoded(bytes, stray ? 'utf-8' : (encoding ?? 'utf-8')), number: ++number, progress };
    }
  }
}

/** Reads a text file of any line end, in the encoding named by `label` or else the one that it appears to have. */
export async function readLines(source: Source, label?: string): Promise<Lines> {
  const { name, tell } = source;
  const named = label === undefined ? undefined : knownEncoding(name, label);
  const { head, chunks } = await withHead(source.chunks);
  const [, kind] = BINARY_FORMATS.find(([mark]) => startsWith(head, mark)) ?? [];
  if (kind) throw fileError(name, `this is ${kind}. Save it as CSV, TSV or JSON Lines.`);
  const marked = encodingOfHead(head);
  const encoding = marked?.startsWith('utf-16') && named?.startsWith('utf-16') ? marked : (named ?? marked);
  const lines = encoding?.startsWith('utf-16')
    ? decodeLines(utf16AsUtf8({ ...source, chunks }, encoding), 'utf-8')
    : decodeLines({ ...source, chunks }, encoding);
  const waiting: Line[] = [];
  return {
    name,
    tell,
    async peek(ahead) {
      while (waiting.length <= ahead) {
        const next = await lines.next();
        if (next.done) return undefined;
        waiting.push(next.value);
      }
      return waiting[ahead];
    },
    skip: (count) => void waiting.splice(0, count),
    close: async () => void (await lines.return(undefined)),
  };
}
