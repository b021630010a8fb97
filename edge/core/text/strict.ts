import { accountsDiffer, type IsWord } from './literals/accounts.ts';
import { recased } from './literals/capitals.ts';
import { splitCode } from './literals/code.ts';
import { readArithmetic, spellsArithmetic } from './literals/operators.ts';
import { literalsDiffer } from './literals.ts';
import { sentencesOf } from './said/sentences.ts';
import { withoutSharedSentences } from './said/shared.ts';
import type { Message } from './said.ts';

/** A message that was read exactly. */
export type Exact = Pick<Message, 'text' | 'frame'>;

const hasCode = (text: string): boolean => splitCode(text).some(({ code }) => code);

/** Two texts with any line in capitals put back in its case, less the sentences that both have letter for letter. */
export function comparable(a: string, b: string): string[] {
  const whole = [recased(a, b), recased(b, a)];
  // Code is known by the lines around it.
  if (whole.some(hasCode)) return whole;
  const [partsA, partsB] = whole.map((text) => sentencesOf(text, (sentence) => sentence.trim()));
  return withoutSharedSentences(partsA, partsB);
}

/**
 * Whether `strict` tells two messages apart: by a literal, an operator, an account's name, or what a chat holds besides
 * its texts.
 */
export function strictlyDiffer(a: Exact, b: Exact, isWord: IsWord): boolean {
  if (a.frame !== b.frame) return true;
  if (a.text === b.text) return false;
  const texts = comparable(a.text, b.text);
  if (accountsDiffer(texts[0], texts[1], isWord)) return true;
  if (!texts.some(spellsArithmetic) || texts.some(hasCode)) return literalsDiffer(texts[0], texts[1]);
  const [x, y] = texts.map(readArithmetic);
  return x.operations !== y.operations || literalsDiffer(x.text, y.text);
}
