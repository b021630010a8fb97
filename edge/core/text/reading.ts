import type { Warning } from '../types.ts';
import { NO_MEMO } from '../work.ts';
import type { Tokenizer } from './tokenizer.ts';
import { fitWindow } from './window.ts';

/** What normalisers drop unseen: broken and private characters, and marks off Latin letters (the stroke of ≠). */
const DROPPED = /[\uFFFD\p{Co}]|(?<![\p{Script=Latin}\p{Mn}])\p{Mn}/u;
/** A word in another script. One letter alone, as in "α particle", is a symbol unless it is a word itself. */
const FOREIGN_WORD = /(?:(?![\p{Script=Latin}\p{Script=Common}])\p{L}\p{M}*){2}|\p{Script=Han}/u;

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
): Reading {
  const [a, b] = [tokenizer.encode(text_a), tokenizer.encode(text_b)];
  const window = fitWindow(a, b, budget);
  const unreadIn = (text: string, ids: number[]): string =>
    memo('unread', text, () => unreadWords(tokenizer, text, ids));
  const [unreadA, unreadB] = [unreadIn(text_a, a), unreadIn(text_b, b)];

  const warnings: Warning[] = [];
  if (window.truncated) warnings.push('truncated');
  if (unreadA || unreadB) warnings.push('unknown_characters');
  if ([text_a, text_b].some((text) => memo('foreign', text, () => FOREIGN_WORD.test(text))))
    warnings.push('unsupported_script');
  const hidesDifference = window.hidesDifference || unreadA !== unreadB;
  return { text_a, text_b, ids_a: window.a, ids_b: window.b, warnings, hidesDifference };
}

/** The words of a text that hold a character outside the vocabulary, without the punctuation around them. */
function unreadWords(tokenizer: Tokenizer, text: string, ids: number[]): string {
  const isUnread = (part: string, partIds: number[]): boolean =>
    partIds.includes(tokenizer.unknown) || DROPPED.test(part.normalize('NFD'));
  if (!isUnread(text, ids)) return '';
  return text
    .split(/[ .,;:!?"'()]+/)
    .filter((word) => word !== '' && isUnread(word, tokenizer.encode(word)))
    .join(' ');
}
