// The n-grams and the scores of eld, the language detector. The library keeps its table as objects, for which no
// isolate has room, so build/language-table.ts packs it into text that is searched where it lies:
//
//   a row      the records of the n-grams whose hash starts with the row's 12 bits
//   a record   HHH the hash's next 18 bits, L a language, S its score; each character is six bits

const ZERO = 48;
const RECORD = 5;
const HASH_DIGITS = 3;
export const ROWS = 4096;
/** eld stores a score less the least that it keeps. */
const LEAST_SCORE = 53;
const SCORE_STEP = 3;
/** eld reads no more of one word. */
const LONGEST_WORD = 70;
const SPACE = 32;

const digit = (bits: number): string => String.fromCharCode(ZERO + (bits & 63));

/** FNV-1a, with its high bits folded down. */
export function hashOf(bytes: Uint8Array, start = 0, end = bytes.length): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

export const rowOf = (hash: number): number => hash >> 18;
const keyOf = (hash: number): string => digit(hash >> 12) + digit(hash >> 6) + digit(hash);

export const recordOf = (hash: number, language: number, score: number): string =>
  keyOf(hash) + digit(language) + digit(Math.round(score / SCORE_STEP));

const encoder = new TextEncoder();

/** The hashes of four bytes at every third, and of each word's last four. A space marks where it starts or ends. */
export function ngramsOf(words: readonly string[]): Set<number> {
  const hashes = new Set<number>();
  const bytes = encoder.encode(` ${words.join(' ')} `);
  for (let space = 0, end = 0; space < bytes.length - 1; space = end) {
    end = bytes.indexOf(SPACE, space + 1);
    const [start, last] = [space + 1, Math.min(end, space + 1 + LONGEST_WORD)];
    let at = start;
    for (; at + 4 < last; at += 3) hashes.add(hashOf(bytes, at === start ? space : at, at + 4));
    hashes.add(hashOf(bytes, at === start ? space : last - 4, end + 1));
  }
  return hashes;
}

/** The sum of the n-grams' scores in each language of a table. */
export function scoresOf(hashes: Iterable<number>, rows: readonly string[], languages: number): number[] {
  const scores = new Array<number>(languages).fill(0);
  for (const hash of hashes) {
    const [row, key] = [rows[rowOf(hash)], keyOf(hash)];
    for (let at = row.indexOf(key); at >= 0; at = row.indexOf(key, at + 1)) {
      if (at % RECORD !== 0) continue;
      const [language, score] = [row.charCodeAt(at + HASH_DIGITS), row.charCodeAt(at + HASH_DIGITS + 1)];
      scores[language - ZERO] += LEAST_SCORE + SCORE_STEP * (score - ZERO);
    }
  }
  return scores;
}
