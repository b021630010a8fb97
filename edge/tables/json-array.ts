// Streams the items of a JSON array, each as it was written. The array itself may be one line of any length.
import { Tokenizer, TokenType } from '@streamparser/json';
import { decodeLines, type Line } from './encoding.ts';
import { MAX_LINE_MEGABYTES } from './lines.ts';
import { concat, fileError, type Source } from './source.ts';

const PIECE_BYTES = 256;
/** A code fence or a comment, before the array or after it. */
const AROUND = /^(```|\/\/)/;
const { LEFT_BRACE, LEFT_BRACKET, RIGHT_BRACE, RIGHT_BRACKET, COMMA } = TokenType;
const STEPS: Record<number, number> = { [LEFT_BRACE]: 1, [LEFT_BRACKET]: 1, [RIGHT_BRACE]: -1, [RIGHT_BRACKET]: -1 };

/** Takes the array piece by piece, and gives the items that each piece completes. Its errors are for the user. */
function itemCutter(): { write(piece: Line, line: number): Line[]; isClosed(): boolean } {
  const [tokenizer, encoder, decoder] = [new Tokenizer(), new TextEncoder(), new TextDecoder()];
  const items: Line[] = [];
  // The bytes from `start` to `end` belong to no finished item yet.
  let held: Uint8Array[] = [];
  let [start, end, depth, isClosed] = [0, 0, 0, false];
  let current: Line;
  let item: Line | undefined;
  let last = 0;

  function cutAt(offset: number): void {
    const bytes = concat(held);
    const text = decoder.decode(bytes.subarray(0, offset - start));
    if (item) items.push({ ...item, text: text.replace(/^\s*\n|^ (?=\S)/, '').trimEnd(), progress: current.progress });
    [held, start, item] = [[bytes.subarray(offset - start + 1)], offset + 1, undefined];
  }

  tokenizer.onToken = ({ token, offset }) => {
    if (isClosed) throw new SyntaxError('there is more after the array. Give one array, or one object on each line.');
    const before = depth;
    depth += STEPS[token] ?? 0;
    isClosed = depth === 0;
    if (before === 0 || isClosed || (depth === 1 && token === COMMA)) return cutAt(offset);
    if (!item) last = Math.max(current.number, last + 1);
    item ??= { text: '', number: last };
    item.problem ??= current.problem;
  };

  function write(piece: Line, line: number): Line[] {
    current = { ...piece, number: line };
    if (depth === 0 && AROUND.test(piece.text)) return [];
    const bytes = encoder.encode(piece.text.replace(/\r$/, '\n'));
    held.push(bytes);
    end += bytes.length;
    tokenizer.write(bytes);
    if (item) item.problem ??= piece.problem;
    if (end - start > MAX_LINE_MEGABYTES * 2 ** 20) throw new SyntaxError(`an item is over ${MAX_LINE_MEGABYTES} MB.`);
    return items.splice(0);
  }
  return { write, isClosed: () => isClosed };
}

function reasonOf({ name, message }: Error): string {
  if (/^Unexpected "[NI]"/.test(message)) return 'JSON has no NaN, None or Infinity. Write null.';
  const [mark] = message.match(/^Unexpected "[ -~]"/) ?? ['a stray character'];
  return name === 'SyntaxError' ? message : `it is not JSON (${mark}). Mend it.`;
}

/** An item has the number of the line where it starts. Of several on one line, each counts as the next line. */
export async function* itemsOf(source: Source, encoding?: string): AsyncGenerator<Line> {
  const { write, isClosed } = itemCutter();
  const options = { encoding, flag: '--encoding', maxLineMegabytes: MAX_LINE_MEGABYTES, pieceBytes: PIECE_BYTES };
  let line = 1;
  for await (const piece of decodeLines(source, options)) {
    try {
      yield* write(piece, line);
    } catch (cause) {
      throw fileError(source.name, `line ${line}: ${reasonOf(cause as Error)}`, cause);
    }
    if (/[\r\n]/.test(piece.text.slice(-1))) line++;
  }
  if (!isClosed()) throw fileError(source.name, 'its array is never closed. The file may have been cut short.');
}
