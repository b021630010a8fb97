// Which parts of a pair a model read, worked out with the functions that choose them.
import { cleanText } from '../../core/text/clean.ts';
import { fitWindow } from '../../core/text/window.ts';
import { type Finding, mayHideDifference } from './finding.ts';

/** The page has no tokenizer. This is on the low side, so that it marks too much as unread rather than too little. */
const WORDS_A_TOKEN = 0.8;

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

export interface Stretch {
  text: string;
  isRead: boolean;
}

/** Words and marks of punctuation, with where they start. */
const wordsIn = (text: string): Intl.SegmentData[] =>
  Array.from(segmenter.segment(text)).filter(({ segment }) => segment !== ' ');

const keysOf = (words: Intl.SegmentData[]): string[] => words.map(({ segment }) => segment.toLowerCase());

/** The places in `whole` of the runs that `part` is made of. The longest run wins, and then the next one in the text. */
function placesOf(part: string[], whole: string[]): Set<number> {
  const places = new Set<number>();
  let next = 0;
  for (let from = 0; from < part.length; ) {
    let best = { start: next, length: 0 };
    for (let step = 0; step < whole.length; step++) {
      const start = (next + step) % whole.length;
      let length = 0;
      while (from + length < part.length && part[from + length] === whole[start + length]) length++;
      if (length > best.length) best = { start, length };
    }
    for (next = best.start; next < best.start + best.length; next++) places.add(next);
    from += Math.max(1, best.length);
  }
  return places;
}

function stretchesOf(text: string, read: string[]): Stretch[] {
  const words = wordsIn(text);
  const places = placesOf(read, keysOf(words));
  const starts = [...words.keys()].filter((place) => place === 0 || places.has(place) !== places.has(place - 1));
  return starts.map((place, at) => ({
    text: text.slice(words[place].index, words[starts[at + 1]]?.index),
    isRead: places.has(place),
  }));
}

/** Each text in stretches that were read and were not. Where a window ends is right to within some words. */
export function coverageOf({ pair, said, verdict, model }: Finding): Stretch[][] {
  const [a, b] = [said.text_a, said.text_b].map((text) => keysOf(wordsIn(text)));
  const room = mayHideDifference(verdict, model) ? Math.floor(WORDS_A_TOKEN * verdict.tokens) : model.max_tokens;
  const window = verdict.warnings.includes('truncated')
    ? fitWindow(a, b, Math.min(room, a.length + b.length - 1))
    : { a, b };
  return [stretchesOf(cleanText(pair.text_a), window.a), stretchesOf(cleanText(pair.text_b), window.b)];
}
