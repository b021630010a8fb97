import { type Memo, NO_MEMO } from '../work.ts';
import { markCode, type Piece, splitCode } from './literals/code.ts';
import { type Mention, mentionsIn } from './literals/mentions.ts';
import { pairUp } from './literals/pairing.ts';
import { rolesDiffer } from './literals/roles.ts';

/**
 * Whether two texts differ in a number, a date, an identifier, a flag, a path or code, or give the same ones different
 * roles. Pass the texts as the caller wrote them: clean-up erases indentation, and the difference between x² and x2.
 * Each text is read in its own of `languages`, or else in English.
 *
 * @example
 * literalsDiffer('Order two pizzas', 'Get me 2 pizzas'); // false
 * literalsDiffer('Raise it from 3 to 5', 'Raise it from 5 to 3'); // true
 */
export function literalsDiffer(
  a: string,
  b: string,
  memo = NO_MEMO,
  languages: readonly (string | undefined)[] = [],
): boolean {
  if (a === b) return false;
  const pairs = pairUp(mentionsBeside(b, a, memo, languages[0]), mentionsBeside(a, b, memo, languages[1]));
  return !pairs || rolesDiffer(pairs);
}

const piecesOf = (text: string, memo: Memo): Piece[] => memo('pieces', text, () => splitCode(text));

export const hasCode = (text: string, memo: Memo): boolean => piecesOf(text, memo).some(({ code }) => code);

/** A text that shows no code of its own may still quote the other's. */
function mentionsBeside(other: string, text: string, memo: Memo, language = 'en'): Mention[] {
  const codes = piecesOf(other, memo).flatMap((piece) => (piece.code ? [piece.text] : []));
  if (codes.length === 0 || hasCode(text, memo))
    return memo(`mentions in ${language}`, text, () => mentionsIn(piecesOf(text, memo), language));
  const marked = markCode(text, codes);
  return marked.length > 1
    ? mentionsIn(marked, language)
    : memo(`mentions in ${language} prose`, text, () => mentionsIn(marked, language));
}
