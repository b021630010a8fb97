import { lexicon } from './literal.ts';

const NUMBER_WORD =
  `zero one two three four five six seven eight nine ten eleven twelve \\w{3,5}teen twenty thirty forty fifty
  sixty seventy eighty ninety hundred thousand million`.replace(/\s+/g, '|');
const NUMBER = String.raw`(?:[$€£]?-?\d(?:[\d.,]{0,24}\d)?%?|(?:${NUMBER_WORD})(?:[ -](?:${NUMBER_WORD})){0,4}|\b[b-hj-z])`;
const STARTS = String.raw`(?<![\w.,:/-])`;
/** "3 times two days ago" multiplies nothing, and 2025-03-05 and 3/4/25 are dates. */
const ENDS = String.raw`(?![\w']|[:/-]\d| (?:minutes?|hours?|days?|nights?|weeks?|months?|years?)\b)`;

const OPERATIONS =
  lexicon(`+: + plus add added adding sum total; -: - − minus subtract subtracted subtracting take difference;
  *: * × x times multiply multiplied multiplying product; /: / ÷ divide divided dividing quotient over;
  ^: ^ ** to raised; %: mod modulo`);

/** Those in `SOMETIMES` are also ranges, dates, sizes and plain English, so they count only against a sure one. */
const SURE = 'plus|minus|times|(?:multiplied|divided) by|added to|(?:raised )?to the power(?: of)?|mod|modulo';
const SOMETIMES = 'x|over|take away';

const infix = (words: string, symbols: string): RegExp =>
  new RegExp(`(?<=${STARTS}${NUMBER})(?: (${words}) | ?(${symbols}) ?)(?=${NUMBER}${ENDS})`, 'gi');
const prefix = (verbs: string): RegExp =>
  new RegExp(String.raw`\b(${verbs}) (${NUMBER}(?:, ${NUMBER}){0,9}),? (and|by|to|from|with) (${NUMBER})${ENDS}`, 'gi');

const SURE_VERBS = '(?:sum|product|quotient) of|multiply(?:ing)?|divid(?:e|ing)|subtract(?:ing)?';
const IS_SURE = [infix(SURE, '[×÷]'), prefix(SURE_VERBS)];
const INFIX = infix(`${SURE}|${SOMETIMES}|[-/]`, String.raw`\*\*|[+*×÷^−]|(?<=\d)[-/x](?=\d)`);
const PREFIX = prefix(`${SURE_VERBS}|add(?:ing)?|total of|difference (?:of|between)`);
const POWER = new RegExp(String.raw`(?<=${STARTS}${NUMBER}) (squared|cubed)\b`, 'gi');
const ROOT = /\b(square|cube) root\b/gi;

/** Whether a text does arithmetic in words, or with a sign that has another spelling. */
export const spellsArithmetic = (text: string): boolean =>
  [...IS_SURE, POWER, ROOT].some((pattern) => text.search(pattern) >= 0);

const operationOf = (written: string): string => OPERATIONS.get(written.toLowerCase().split(' ')[0]) ?? written;

/** A text's operations in order, and the text with its operands in order and a plain word between them. */
export function readArithmetic(text: string): { operations: string; text: string } {
  const infixed = text
    .replace(POWER, (_, power: string) => (/squared/i.test(power) ? ' ^ 2' : ' ^ 3'))
    .replace(PREFIX, (_, verb: string, first: string, link: string, last: string) => {
      const operands = [...first.split(', '), last];
      return (/from/i.test(link) ? operands.reverse() : operands).join(` ${operationOf(verb)} `);
    });
  const operations = Array.from(infixed.matchAll(INFIX), ([written]) => operationOf(written.trim()));
  // The members of a list may change places, and numbers with "then" between them may not.
  const commutes = operations.every((one) => one === operations[0] && '+*'.includes(one));
  return {
    operations: [...operations, ...(text.toLowerCase().match(ROOT) ?? [])].join(),
    text: infixed.replace(INFIX, commutes ? ' or ' : ' then '),
  };
}
