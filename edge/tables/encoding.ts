import { startsWith } from './source.ts';

const share = <T>(items: readonly T[], test: (item: T) => boolean): number => items.filter(test).length / items.length;

/** The encoding that a byte-order mark declares, or UTF-16 where every second byte is mostly zero. */
export function encodingOfHead(head: Uint8Array): string | undefined {
  if (startsWith(head, '\xef\xbb\xbf')) return 'utf-8';
  if (startsWith(head, '\x84\x31\x95\x33')) return 'gb18030';
  if (startsWith(head, '\xff\xfe')) return 'utf-16le';
  if (startsWith(head, '\xfe\xff')) return 'utf-16be';
  const start = [...head.subarray(0, 64)];
  const zeros = (parity: number): number =>
    share(
      start.filter((_, offset) => offset % 2 === parity),
      (byte) => byte === 0,
    );
  if (zeros(1) > 0.3 && zeros(0) < 0.1) return 'utf-16le';
  if (zeros(0) > 0.3 && zeros(1) < 0.1) return 'utf-16be';
  return undefined;
}

/** Decodes one whole line, or gives undefined when its bytes are not of that encoding. */
export function decodeLine(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Without `stream`, some releases of Node 20 and 22 read Windows-1252 as Latin-1 and lose its quotes and dashes.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

export const isAscii = (bytes: Uint8Array): boolean => bytes.every((byte) => byte < 0x80);

export const isUtf8 = (bytes: Uint8Array): boolean => decodeLine(bytes, 'utf-8') !== undefined;

/** A character for each byte, for patterns to search. */
const byteString = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

/**
 * The encoding of lines that each hold a byte above 127, or undefined when they do not tell.
 * Western text has such bytes alone or in short runs among ASCII letters; Chinese has them in pairs, often many.
 */
export function guessEncoding(lines: readonly Uint8Array[]): string | undefined {
  if (share(lines, isUtf8) >= 0.5) return 'utf-8';
  const runs = lines.flatMap((line) => byteString(line).match(/[\x80-\xff]+/g) ?? []);
  const western = share(runs, (run) => run.length > 3) < 0.05;
  const validChinese = share(lines, (line) => decodeLine(line, 'gb18030') !== undefined) > 0.9;
  if (!validChinese) return western ? 'windows-1252' : undefined;
  if (!western) return 'gb18030';
  // What Windows-1252 lacks, GB18030 writes in four bytes, two of them digits; its symbols start with A1 to A9.
  const marks = /[\x81-\x84\x90-\x9a]\d[\x81-\xfe]\d|[\xa1-\xa9][\xa1-\xfe]/;
  if (share(lines, (line) => marks.test(byteString(line))) >= 0.5) return 'gb18030';
  return share(runs, (run) => /^([\xb0-\xf7][\xa1-\xfe])+$/.test(run)) > 0.5 ? undefined : 'windows-1252';
}
