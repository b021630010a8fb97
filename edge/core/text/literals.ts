import { markCode, type Piece, splitCode } from './literals/code.ts';
import { mentionsIn } from './literals/mentions.ts';
import { pairUp } from './literals/pairing.ts';
import { rolesDiffer } from './literals/roles.ts';

/**
 * Whether two texts differ in a number, a date, an identifier, a flag, a path or code, or give the same ones different
 * roles. Pass the texts as the caller wrote them: clean-up erases indentation, and the difference between x² and x2.
 *
 * @example
 * literalsDiffer('Order two pizzas', 'Get me 2 pizzas'); // false
 * literalsDiffer('Raise it from 3 to 5', 'Raise it from 5 to 3'); // true
 */
export function literalsDiffer(a: string, b: string): boolean {
  if (a === b) return false;
  const [piecesA, piecesB] = [splitCode(a), splitCode(b)];
  const pairs = pairUp(mentionsIn(withCodeOf(piecesB, a, piecesA)), mentionsIn(withCodeOf(piecesA, b, piecesB)));
  return !pairs || rolesDiffer(pairs);
}

/** A text that shows no code of its own may still quote the other's. */
function withCodeOf(other: Piece[], text: string, own: Piece[]): Piece[] {
  const codes = other.filter(({ code }) => code).map((piece) => piece.text);
  return codes.length === 0 || own.some(({ code }) => code) ? own : markCode(text, codes);
}
