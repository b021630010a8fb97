import { decodeLines, type Line } from './encoding.ts';
import { fileError, type Source, startsWith, withHead } from './source.ts';

const BINARY_FORMATS = [
  ['\xd0\xcf\x11\xe0', 'an old .xls workbook, or one with a password'],
  ['PAR1', 'a Parquet file'],
  ['%PDF', 'a PDF'],
  ['\x1f\x8b', 'a compressed file'],
];

export const MAX_LINE_MEGABYTES = 16;
const FENCE = /^```\w*\s*$/;

/** A table's lines, read as they are asked for. */
export interface Lines extends Pick<Source, 'name' | 'tell'> {
  /** The table was copied from a chat or a README, with its code fence. */
  isFenced: boolean;
  hasMark: boolean;
  /** The line that many places after the current one, or undefined past the end. */
  peek(ahead: number): Promise<Line | undefined>;
  /** Moves past lines that have been peeked at. */
  take(count: number): void;
  /** The same, for lines that hold no row. The source hears of each. */
  passOver(count: number): void;
  close(): Promise<void>;
}

const textLines = (source: Source, encoding?: string): AsyncGenerator<Line> =>
  decodeLines(source, { encoding, flag: '--encoding', maxLineMegabytes: MAX_LINE_MEGABYTES });

export async function readLines(source: Source, encoding?: string, linesOf = textLines): Promise<Lines> {
  const { name, tell } = source;
  const { head, chunks, close } = await withHead(source.chunks);
  const [, kind] = BINARY_FORMATS.find(([mark]) => startsWith(head, mark)) ?? [];
  if (kind) {
    await close();
    throw fileError(name, `this is ${kind}. Save it as CSV, JSON or a plain .xlsx.`);
  }
  const lines = linesOf({ ...source, chunks }, encoding);
  // By place, since taking from the front of a long array would move all the rest each time.
  const waiting = new Map<number, Line>();
  let current = 1;
  function take(count: number, hear?: (line: Line) => void): void {
    for (const end = current + count; current < end; waiting.delete(current++)) hear?.(waiting.get(current) as Line);
  }
  return {
    name,
    tell,
    isFenced: startsWith(head, '```'),
    hasMark: ['\xef\xbb\xbf', '\xff\xfe'].some((mark) => startsWith(head, mark)),
    async peek(ahead) {
      while (waiting.size <= ahead) {
        const { done, value } = await lines.next();
        if (done) break;
        waiting.set(current + waiting.size, value);
      }
      return waiting.get(current + ahead);
    },
    take,
    passOver: (count) => take(count, source.passOver),
    close,
  };
}

/** Passes over lines that hold nothing, and gives the line that is then the current one. */
export async function nextFilled(lines: Lines): Promise<Line | undefined> {
  for (let line = await lines.peek(0); line; line = await lines.peek(0)) {
    if (line.text.trim() !== '' && !(lines.isFenced && FENCE.test(line.text))) return line;
    lines.passOver(1);
  }
}

/** Takes every line that is not blank. */
export async function* filledLines(lines: Lines): AsyncGenerator<Line> {
  for (let line = await nextFilled(lines); line; line = await nextFilled(lines)) {
    lines.take(1);
    yield line;
  }
}
