// A short text may be taken for the wrong language, or for none. These tests refuse what another reading tells apart.
import type { Memo } from '../../work.ts';
import { NUMERAL_CHARACTERS, numeralValue } from './chinese-numerals.ts';
import { EUROPEAN, folded } from './european/languages.ts';
import { groupMarkOf } from './european/locale.ts';
import { numberWordsOf } from './european/number-words.ts';

/** A text with the language that it is taken to be in. */
export type InLanguage = [text: string, language: string | undefined];

const GROUPED = /(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![.,]?\d)/g;
/** In Chinese and Japanese almost any character may be a measure. */
const COUNTING = new RegExp(`([${NUMERAL_CHARACTERS}])(?=((?![${NUMERAL_CHARACTERS}])\\p{L}))`, 'gu');

/** "1,000" is 1 in Spain and 1000 in Mexico, and "1.000" is either in a text whose language is not known. */
function ambiguousNumbers([text, language]: InLanguage): string {
  if (language !== undefined && !Object.hasOwn(EUROPEAN, language)) return '';
  const sure = language === undefined ? ',' : groupMarkOf(language);
  const found = Array.from(text.matchAll(GROUPED)).flatMap(([number, mark]) => (mark === sure ? [] : number));
  return found.sort().join(' ');
}

/** The values of the words that some language reads as a number, or as one and a rest, by that language and rest. */
function unreadNumbers([text, language]: InLanguage): Map<string, Set<string>> {
  const values = new Map<string, Set<string>>();
  const add = (key: string, value: unknown): unknown => values.set(key, (values.get(key) ?? new Set()).add(`${value}`));
  for (const [, numeral, counted] of text.matchAll(COUNTING)) add(counted, numeralValue(numeral));
  const own = language !== undefined && Object.hasOwn(EUROPEAN, language) ? numberWordsOf(language) : undefined;
  for (const word of new Set(folded(text).match(/\p{L}+/gu))) {
    if (own?.partsOf(word).length || own?.ordinalOf(word)) continue;
    for (const code of Object.keys(EUROPEAN)) {
      const { partsOf, ordinalOf, rootOf, prefixOf } = numberWordsOf(code);
      const whole = partsOf(word).join() || ordinalOf(word);
      const prefix = whole ? undefined : prefixOf(word);
      const value = whole || rootOf(word);
      if (value) add(code, value);
      if (prefix) add(`${code} ${prefix[1]}`, prefix[0]);
    }
  }
  return values;
}

/** Whether two texts, of which one may not be English, could differ in a number that their own languages do not show. */
export function numbersMayDiffer(a: InLanguage, b: InLanguage, memo: Memo): boolean {
  const [[marksA, inA], [marksB, inB]] = [a, b].map((one) =>
    memo(`doubtful numbers in ${one[1]}`, one[0], () => [ambiguousNumbers(one), unreadNumbers(one)] as const),
  );
  const hasOwn = (own: Set<string>, other: Set<string>): boolean => [...own].some((value) => !other.has(value));
  const areExchanged = ([key, values]: [string, Set<string>]): boolean => {
    const others = inB.get(key);
    return others !== undefined && hasOwn(values, others) && hasOwn(others, values);
  };
  return marksA !== marksB || [...inA].some(areExchanged);
}
