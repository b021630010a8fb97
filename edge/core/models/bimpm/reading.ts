import type { Segmenter } from '../../host.ts';
import { fitWindow } from '../../text/window.ts';
import type { Pair, Warning } from '../../types.ts';
import { createSpeller, type Speller, type Vocabulary, wordsOf } from './words.ts';

/** A word in a third script. One letter alone, as in "α射线", is a symbol. */
const FOREIGN_WORD = /(?:(?![\p{Script=Latin}\p{Script=Han}\p{Script=Common}])\p{L}\p{M}*){2}/u;
/** A phrase with no Chinese in it. One word, as in "OK", is at home among Chinese. */
const isForeignPhrase = (text: string): boolean => /\p{L} \p{L}/u.test(text) && !/\p{Script=Han}/u.test(text);

/** Two clean texts as a Chinese model reads them. */
export interface ChineseReading {
  a: string[];
  b: string[];
  warnings: Warning[];
  /** Whether the texts differ in something that the model cannot see. */
  hidesDifference: boolean;
}

export interface ChineseReader extends Speller {
  wordsOf(text: string): string[];
  /** Fits a pair into `budget` words, and declares what is lost. */
  readPair(pair: Pair, budget: number): ChineseReading;
}

export function createReader(vocabulary: Vocabulary, cut: Segmenter): ChineseReader {
  const speller = createSpeller(vocabulary);
  const { simplified } = vocabulary;
  const known = new Set(vocabulary.characters);
  const unreadIn = (words: string[]): string => words.join('').replace(/./gsu, (one) => (known.has(one) ? '' : one));
  return {
    ...speller,
    wordsOf: (text) => wordsOf(text, cut, simplified),
    readPair({ text_a, text_b }, budget) {
      const [a, b] = [wordsOf(text_a, cut, simplified), wordsOf(text_b, cut, simplified)];
      const window = fitWindow(a, b, budget);
      const [unreadA, unreadB] = [unreadIn(a), unreadIn(b)];
      const warnings: Warning[] = [];
      if (window.truncated) warnings.push('truncated');
      if (unreadA || unreadB) warnings.push('unknown_characters');
      if ([text_a, text_b].some((text) => FOREIGN_WORD.test(text) || isForeignPhrase(text)))
        warnings.push('unsupported_script');
      return { a: window.a, b: window.b, warnings, hidesDifference: window.hidesDifference || unreadA !== unreadB };
    },
  };
}
