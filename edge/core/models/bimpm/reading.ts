import type { Segmenter } from '../../host.ts';
import { fitWindow } from '../../text/window.ts';
import type { Pair, Warning } from '../../types.ts';
import type { PairReading } from '../family.ts';
import { createSpeller, type Speller, type Vocabulary, wordsOf } from './words.ts';

/** A word in a third script. One letter alone, as in "α射线", is a symbol. */
const FOREIGN_WORD = /(?:(?![\p{Script=Latin}\p{Script=Han}\p{Script=Common}])\p{L}\p{M}*){2}/u;
/** A phrase with no Chinese in it. One word, as in "OK", is at home among Chinese. */
const isForeignPhrase = (text: string): boolean => /\p{L} \p{L}/u.test(text) && !/\p{Script=Han}/u.test(text);

/** Two clean texts as BiMPM reads them. */
export interface WordReading extends PairReading {
  a: string[];
  b: string[];
}

export interface WordReader extends Speller {
  wordsOf(text: string): string[];
  /** Fits a pair into `budget` words, and declares what is lost. */
  readPair(pair: Pair, budget: number): WordReading;
}

interface ReadText {
  words: string[];
  /** Its characters that the vocabulary lacks. */
  unread: string;
  isForeign: boolean;
}

/** Gives a maker of readers: one for each request, which cuts a text only if `remember` does not know it. */
export function createReader(
  vocabulary: Vocabulary,
  cut: Segmenter,
): (remember: (text: string, read: () => ReadText) => ReadText) => WordReader {
  const speller = createSpeller(vocabulary);
  const { simplified } = vocabulary;
  const known = new Set(vocabulary.characters);

  function readText(text: string): ReadText {
    const words = wordsOf(text, cut, simplified);
    const unread = words.join('').replace(/./gsu, (one) => (known.has(one) ? '' : one));
    return { words, unread, isForeign: FOREIGN_WORD.test(text) || isForeignPhrase(text) };
  }

  return (remember) => {
    const read = (text: string): ReadText => remember(text, () => readText(text));
    return {
      ...speller,
      wordsOf: (text) => read(text).words,
      readPair({ text_a, text_b }, budget) {
        const [first, second] = [read(text_a), read(text_b)];
        const { a, b, truncated, hidesDifference } = fitWindow(first.words, second.words, budget);
        const warnings: Warning[] = [];
        if (truncated) warnings.push('truncated');
        if (first.unread || second.unread) warnings.push('unknown_characters');
        if (first.isForeign || second.isForeign) warnings.push('unsupported_script');
        const tokens = a.length + b.length;
        return { a, b, tokens, warnings, hidesDifference: hidesDifference || first.unread !== second.unread };
      },
    };
  };
}
