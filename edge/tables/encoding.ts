// The one place where the bytes of a user's file become text.
import { concat, fileError, type Source, splitLines, withHead } from './source.ts';

const USUAL = ['windows-1252', 'gb18030', 'utf-16', 'utf-16le', 'utf-16be'];
/** These count only where jschardet is sure. Big5 and other Latin pages are left out: they win by chance even then. */
const RARE = ['cp932', 'euc-jp', 'cp949', 'koi8-r', 'tis-620', 'cp1251', 'cp1253', 'cp1255', 'cp1256'];
const SURE = 0.2;
/** Where TextDecoder's name is not jschardet's. */
const LABELS: Record<string, string> = {
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  CP932: 'shift_jis',
  CP949: 'euc-kr',
};

export interface Line {
  text: string;
  /** From 1. */
  number: number;
  /** The share of the file up to here, where its size is known. */
  progress?: number;
  problem?: string;
}

export interface DecodeOptions {
  /** Any label that TextDecoder knows. By default, the encoding that the file appears to have. */
  encoding?: string;
  /** The flag by which a user names the encoding, if there is one. */
  flag?: string;
  maxLineMegabytes?: number;
  /** Gives pieces in place of lines, as {@link splitLines} cuts them. */
  pieceBytes?: number;
}

/** jschardet takes a tenth of a second to load, so it is asked only about what is not UTF-8. */
async function detect(sample: Uint8Array): Promise<string | undefined> {
  const { detectAll } = await import('jschardet');
  return detectAll(sample, { detectEncodings: [...USUAL, ...RARE], minimumThreshold: 0 })
    .map(({ encoding, confidence }) => ({ label: LABELS[encoding ?? ''] ?? encoding?.toLowerCase(), confidence }))
    .find(({ label = '', confidence }) => USUAL.includes(label) || confidence >= SURE)?.label;
}

function decodeExactly(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Without `stream`, some releases of Node 20 and 22 read Windows-1252 as Latin-1 and lose its quotes and dashes.
    return encoding === 'utf-8' ? decoder.decode(bytes) : decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

/** jschardet knows GB18030 by its Chinese words, so it misses English whose quotes and accents were saved in it. */
const hasGb18030Symbol = (line: Uint8Array): boolean =>
  /[\x81-\x84\x90-\x9a]\d[\x81-\xfe]\d|[\xa1-\xa9][\xa1-\xfe]/.test(String.fromCharCode(...line.subarray(0, 4096))) &&
  decodeExactly(line, 'gb18030') !== undefined;

/** Most of the lines that are not ASCII decide, because jschardet rules out UTF-8 for a single damaged byte. */
async function encodingOf(lines: Uint8Array[]): Promise<string | undefined> {
  const nonAscii = lines.filter((line) => line.some((byte) => byte > 0x7f));
  if (nonAscii.length === 0) return undefined;
  const mostly = (test: (line: Uint8Array) => boolean): boolean => 2 * nonAscii.filter(test).length >= nonAscii.length;
  if (mostly((line) => decodeExactly(line, 'utf-8') !== undefined)) return 'utf-8';
  // With a control character, or "BMW" at its very start, the sample would be taken for a binary file.
  const sample = concat(nonAscii.flatMap((line) => [Uint8Array.of(0x0a), line.filter((byte) => byte >= 0x20)]));
  const found = (await detect(sample)) ?? 'utf-8';
  return found === 'windows-1252' && mostly(hasGb18030Symbol) ? 'gb18030' : found;
}

/** In every other encoding, a line end is its ASCII byte and is never part of a character. */
async function withoutUtf16(source: Source, named?: string): Promise<[Source, encoding?: string]> {
  const { head, chunks } = await withHead(source.chunks);
  const isWide = (label?: string): boolean => label?.startsWith('utf-16') === true;
  // jschardet would take one stray NUL for UTF-16, so it is asked only about a mark or a run of half-empty characters.
  const looksWide = /^[\xfe\xff]{2}|([^\0]\0){3}/.test(String.fromCharCode(...head.subarray(0, 64)));
  const wide = [looksWide && (!named || isWide(named)) ? await detect(head) : undefined, named].find(isWide);
  if (!wide) return [{ ...source, chunks }, named];
  async function* transcoded(): AsyncGenerator<Uint8Array> {
    const [decoder, encoder] = [new TextDecoder(head[0] === 0xfe ? 'utf-16be' : wide), new TextEncoder()];
    for await (const chunk of chunks) yield encoder.encode(decoder.decode(chunk, { stream: true }));
    yield encoder.encode(decoder.decode());
  }
  return [{ ...source, chunks: transcoded(), size: source.size && source.size / 2 }, 'utf-8'];
}

function knownEncoding({ name }: Source, label: string, flag?: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch (cause) {
    throw fileError(name, `${flag} ${label} is unknown. Try utf-8, utf-16le, windows-1252 or gb18030.`, cause);
  }
}

/** A file's lines, whatever ends them. A line whose bytes are not of the file's encoding has a `problem`. */
export async function* decodeLines(file: Source, options: DecodeOptions = {}): AsyncGenerator<Line> {
  const { flag, maxLineMegabytes = 128 } = options;
  const named = options.encoding === undefined ? undefined : knownEncoding(file, options.encoding, flag);
  const [source, declared] = await withoutUtf16(file, named);
  const cure = flag ? `name the file's encoding with ${flag} NAME` : 'save the file as UTF-8';
  let [encoding, number, offset] = [declared, 0, 0];
  for await (const lines of splitLines(source, maxLineMegabytes, options.pieceBytes)) {
    // ASCII is the same in every candidate, so the choice waits for the first line that is not.
    if (!encoding) {
      encoding = await encodingOf(lines);
      if (encoding && encoding !== 'utf-8')
        source.tell(`not UTF-8, so read as ${encoding}. If that is wrong, ${cure}.`);
    }
    // Files are joined from several sources, and Western text is hardly ever valid UTF-8 by chance.
    const likely = !declared && encoding === 'windows-1252' ? ['utf-8', encoding] : [encoding ?? 'utf-8'];
    for (const bytes of lines) {
      offset += bytes.length + 1;
      const exact = likely.reduce<string | undefined>((text, label) => text ?? decodeExactly(bytes, label), undefined);
      yield {
        text: (exact ?? new TextDecoder(encoding).decode(bytes)).replace(/^\ufeff/, ''),
        number: ++number,
        progress: source.size && Math.min(1, offset / source.size),
        problem: exact === undefined ? `it has bytes that are not ${encoding}. Mend it, or ${cure}.` : undefined,
      };
    }
  }
}

/** The same, for a reader that cannot pass over a damaged line. */
export async function* textLines(source: Source): AsyncGenerator<string> {
  for await (const { text, number, problem } of decodeLines(source)) {
    if (problem) throw fileError(source.name, `line ${number}: ${problem}`);
    yield text;
  }
}
