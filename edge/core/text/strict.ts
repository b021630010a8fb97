import type { Memo } from '../work.ts';
import { ownLanguagesOf } from './language.ts';
import { accountsDiffer, canBeSaid, type IsWord } from './literals/accounts.ts';
import { recased } from './literals/capitals.ts';
import { numbersMayDiffer } from './literals/doubts.ts';
import { readArithmetic, spellsArithmetic } from './literals/operators.ts';
import { hasCode, literalsDiffer } from './literals.ts';
import { sentencesOf } from './said/sentences.ts';
import { withoutSharedSentences } from './said/shared.ts';
import type { Message } from './said.ts';

/** A message that was read exactly. */
export type Exact = Pick<Message, 'text' | 'frame'>;

/** Two texts with any line in capitals put back in its case, less the sentences that both have letter for letter. */
export function comparable(a: string, b: string, memo: Memo): string[] {
  const whole = [recased(a, b, memo), recased(b, a, memo)];
  // Code is known by the lines around it.
  if (whole.some((text) => hasCode(text, memo))) return whole;
  const [partsA, partsB] = whole.map((text) =>
    memo('exact sentences', text, () => sentencesOf(text, (one) => one.trim())),
  );
  return withoutSharedSentences(partsA, partsB) ?? whole;
}

/**
 * Whether `strict` tells two messages apart: by a literal, an operator, an account's name, or what a chat holds besides
 * its texts.
 */
export function strictlyDiffer(a: Exact, b: Exact, isWord: IsWord, memo: Memo): boolean {
  if (a.frame !== b.frame) return true;
  if (a.text === b.text) return false;
  const texts = comparable(a.text, b.text, memo);
  const languages = ownLanguagesOf([a.text, b.text], memo);
  const isForeign = languages.some((language) => language !== undefined && language !== 'en');
  if (accountsDiffer(texts[0], texts[1], isForeign ? canBeSaid : isWord, memo)) return true;
  const mayBeForeign = isForeign || !languages.includes('en');
  if (mayBeForeign && numbersMayDiffer([texts[0], languages[0]], [texts[1], languages[1]], memo)) return true;
  const isArithmetic = texts.some((text) => memo('spells arithmetic', text, () => spellsArithmetic(text)));
  if (!isArithmetic || texts.some((text) => hasCode(text, memo)))
    return literalsDiffer(texts[0], texts[1], memo, languages);
  const [x, y] = texts.map((text) => memo('arithmetic', text, () => readArithmetic(text)));
  return x.operations !== y.operations || literalsDiffer(x.text, y.text, memo, languages);
}
