import type { Warning } from '../types.ts';
import { NO_MEMO } from '../work.ts';
import { scriptsOf } from './language/scripts.ts';
import type { Tokenizer } from './tokenizer.ts';
import { fitWindow } from './window.ts';

/** What normalisers drop unseen: broken and private characters. */
const DROPPED = /[\uFFFD\p{Co}]/u;
/** Marks off Latin letters, as in й and ≠, which a normaliser that strips accents drops too. */
const MARKS = /(?<![\p{Script=Latin}\p{Mn}])\p{Mn}+/gu;

/** A word in a script of none of these languages. One letter alone, as in "α particle", is a symbol, unless Chinese. */
export function foreignWordFor(languages: readonly string[]): RegExp {
  const scripts = ['Latn', 'Common', ...languages.flatMap(scriptsOf)];
  const isOwn = `[${[...new Set(scripts)].map((script) => `\\p{Script=${script}}`).join('')}]`;
  return new RegExp(`(?:(?!${isOwn})\\p{L}\\p{M}*){2}|(?!${isOwn})\\p{Script=Han}`, 'u');
}

const FOREIGN_TO_ENGLISH = foreignWordFor(['en']);

/** Two clean texts as a model reads them. */
export interface Reading {
  text_a: string;
  text_b: string;
  ids_a: number[];
  ids_b: number[];
  warnings: Warning[];
  /** Whether the texts differ in something that the ids do not show. */
  hidesDifference: boolean;
}

/** Tokenizes two clean texts into at most `budget` tokens, and declares what is lost. */
export function readPair(
  tokenizer: Tokenizer,
  text_a: string,
  text_b: string,
  budget: number,
  memo = NO_MEMO,
  foreignWord = FOREIGN_TO_ENGLISH,
): Reading {
  const [a, b] = [tokenizer.encode(text_a), tokenizer.encode(text_b)];
  const window = fitWindow(a, b, budget);
  const unreadIn = (text: string, ids: number[]): string =>
    memo('unread', text, () => unreadWords(tokenizer, text, ids));
  const [unreadA, unreadB] = [unreadIn(text_a, a), unreadIn(text_b, b)];

  const warnings: Warning[] = [];
  if (window.truncated) warnings.push('truncated');
  if (unreadA || unreadB) warnings.push('unknown_characters');
  if ([text_a, text_b].some((text) => memo('foreign', text, () => foreignWord.test(text))))
    warnings.push('unsupported_script');
  const hidesDifference = window.hidesDifference || unreadA !== unreadB;
  return { text_a, text_b, ids_a: window.a, ids_b: window.b, warnings, hidesDifference };
}

/** The words of a text that hold a character outside the vocabulary, without the punctuation around them. */
function unreadWords(tokenizer: Tokenizer, text: string, ids: number[]): string {
  function isUnread(part: string, partIds: number[]): boolean {
    if (partIds.includes(tokenizer.unknown) || DROPPED.test(part)) return true;
    const marked = part.normalize('NFD');
    const bare = marked.replace(MARKS, '');
    return bare !== marked && tokenizer.encode(bare.normalize('NFC')).join() === partIds.join();
  }
  if (!isUnread(text, ids)) return '';
  return text
    .split(/[ .,;:!?"'()]+/)
    .filter((word) => word !== '' && isUnread(word, tokenizer.encode(word)))
    .join(' ');
}
