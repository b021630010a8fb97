/** A stretch of a text with the white space after it, so that the parts of a text join up to that text. */
export interface Part {
  text: string;
  /** Equal for parts that count as the same: by default, those that differ only in case and spacing. */
  key: string;
}

/** A stop or a colon before a space, a Chinese stop, or the end of a line. */
const END = /[.!?:]["'”’)\]]{0,2}\s+|[。！？]\s*|\n\s*/g;
const ABBREVIATION = /(?:^|[\s(.])(?:mrs?|ms|dr|prof|st|vs|approx|fig|e\.g|i\.e|[a-z])$/i;
/** A line that ends in one of these was wrapped. */
const UNFINISHED = /\s(?:an?|the|my|our|your|to|of|and|or|not|that|with|for|is|are)[ \r]?$/i;

const plainKey = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();

export function sentencesOf(text: string, keyOf = plainKey): Part[] {
  const partOf = (sentence: string): Part => ({ text: sentence, key: keyOf(sentence) });
  const sentences: Part[] = [];
  let start = 0;
  for (const { 0: end, index } of text.matchAll(END)) {
    const before = text.slice(Math.max(0, index - 8), index);
    if (end === '. ' ? ABBREVIATION.test(before) : end === '\n' && UNFINISHED.test(before)) continue;
    sentences.push(partOf(text.slice(start, index + end.length)));
    start = index + end.length;
  }
  return start < text.length ? [...sentences, partOf(text.slice(start))] : sentences;
}

export const joinParts = (parts: readonly { text: string }[]): string => parts.map(({ text }) => text).join('');
