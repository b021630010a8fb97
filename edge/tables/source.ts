import { KnowingError } from '../core/errors.ts';

/** A file as a host hands it over. */
export interface Source {
  /** For messages. Its extension hints at the format. */
  name: string;
  chunks: AsyncIterable<Uint8Array>;
  /** In bytes. Unknown for a pipe or a compressed file. */
  size?: number;
  /** Tells the user of a guess that may be wrong. */
  tell(notice: string): void;
  /** Hears of each line of a table that holds no row: a title, or an empty row. */
  passOver?(line: { number: number; text: string }): void;
}

const [LINE_FEED, RETURN, COMMA] = [0x0a, 0x0d, 0x2c];

/** An error about an input file as a whole. */
export function fileError(name: string, message: string, cause?: unknown): KnowingError {
  return new KnowingError('invalid_field', `${name}: ${message}`, { cause });
}

export const startsWith = (head: Uint8Array, mark: string): boolean =>
  [...mark].every((character, offset) => head[offset] === character.charCodeAt(0));

export function concat(parts: readonly Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0];
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

interface Peeked {
  head: Uint8Array;
  /** They start with the head too. */
  chunks: Source['chunks'];
  /** Closes the file, even if none of them was asked for. */
  close(): Promise<void>;
}

/** Reads at least a file's first `headBytes`, for telling what kind of file it is. */
export async function withHead(chunks: Source['chunks'], headBytes = 4): Promise<Peeked> {
  const rest = chunks[Symbol.asyncIterator]();
  let head: Uint8Array = new Uint8Array();
  while (head.length < headBytes) {
    const next = await rest.next();
    if (next.done) break;
    head = concat([head, next.value]);
  }
  async function* again(): AsyncGenerator<Uint8Array> {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return { head, chunks: again(), close: async () => void (await rest.return?.()) };
}

/**
 * The lines that each chunk completes, still as bytes. With `pieceBytes`, a line that is longer is cut after its next
 * comma, which no encoding has inside a character, and each piece keeps the byte that ended it.
 */
export async function* splitLines(
  { name, chunks }: Source,
  maxMegabytes: number,
  pieceBytes?: number,
): AsyncGenerator<Uint8Array[]> {
  let unfinished: Uint8Array[] = [];
  let [length, previous] = [0, 0];
  for await (const chunk of chunks) {
    const lines: Uint8Array[] = [];
    let start = 0;
    for (let end = 0; end < chunk.length; previous = chunk[end++]) {
      const isCut = pieceBytes && chunk[end] === COMMA && length + end - start >= pieceBytes;
      if (!isCut && chunk[end] !== LINE_FEED && chunk[end] !== RETURN) continue;
      const last = chunk.subarray(start, pieceBytes ? end + 1 : end);
      if (chunk[end] !== LINE_FEED || previous !== RETURN) lines.push(concat([...unfinished, last]));
      [unfinished, length, start] = [[], 0, end + 1];
    }
    if (start < chunk.length) unfinished.push(chunk.subarray(start));
    length += chunk.length - start;
    if (length > maxMegabytes * 2 ** 20) {
      throw fileError(name, `a line is over ${maxMegabytes} MB. Put one record on each line.`);
    }
    yield lines;
  }
  if (length > 0) yield [concat(unfinished)];
}
