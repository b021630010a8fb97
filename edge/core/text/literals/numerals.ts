import { wordAt } from './tokens.ts';

/** A number in digits or words, and the index of the token after it. */
export interface Numeral {
  /** Digits as they were written, less commas and a last ".0": 3.10 is not 3.1, and 007 is not 7. */
  value: string;
  ordinal: boolean;
  end: number;
}

function numbered(words: string, first: number, step: number): [string, number][] {
  return words.split(/\s+/).map((word, index) => [word, first + index * step]);
}

const CARDINALS = new Map([
  ...numbered(
    `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen`,
    0,
    1,
  ),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
]);
const ORDINALS = new Map([
  ...numbered(
    `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
    sixteenth seventeenth eighteenth nineteenth`,
    1,
    1,
  ),
  ...numbered('twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth', 20, 10),
]);
const SCALES = new Map(
  Object.entries({
    dozen: 12,
    hundred: 100,
    thousand: 1e3,
    lakh: 1e5,
    million: 1e6,
    crore: 1e7,
    billion: 1e9,
    trillion: 1e12,
  }),
);
const FRACTIONS = new Map(
  Object.entries({ half: '0.5', '1/2': '0.5', '½': '0.5', '1/4': '0.25', '¼': '0.25', '3/4': '0.75', '¾': '0.75' }),
);
const DIGITS = /^[-+]?(?:\d+|\d{1,3}(?:,\d{2,3})*,\d{3}|(?=\.))(?:\.\d+)?$/;

export function readNumeral(tokens: string[], at: number): Numeral | undefined {
  const word = wordAt(tokens, at);
  const fraction = FRACTIONS.get(word);
  if (fraction) return { value: fraction, ordinal: false, end: at + 1 };
  const numeral = /\d/.test(word) ? readDigits(tokens, at) : readWords(tokens, at);
  return numeral && !numeral.ordinal ? withScale(tokens, withFraction(tokens, numeral)) : numeral;
}

/** `value` times `factor`, unless it has more digits than a double keeps. */
export function scaled(value: string, factor: number): string {
  return value.length > 15 ? `${value}×${factor}` : String(Number((Number(value) * factor).toPrecision(15)));
}

function readDigits(tokens: string[], at: number): Numeral | undefined {
  if (!DIGITS.test(tokens[at])) return undefined;
  const ordinal = /^(?:st|nd|rd|th)$/.test(wordAt(tokens, at + 1));
  const value = tokens[at]
    .replaceAll(',', '')
    .replace(/^([-+]?)\./, '$10.')
    .replace(/\.0{1,4}$/, '');
  return { value, ordinal, end: at + (ordinal ? 2 : 1) };
}

/** Reads words for as long as they spell one number: "two hundred and five" is one, "two three" is two. */
function readWords(tokens: string[], at: number): Numeral | undefined {
  let [total, group, room, lastScale, end] = [0, 0, 101, Number.POSITIVE_INFINITY, at];
  for (let next = at; ; next++) {
    const word = wordAt(tokens, next);
    if (word === 'and' && next === end && end > at && room === 100) continue;
    // "A thirty-second delay" is far more common than the ordinal.
    const ordinal = word === 'second' && end > at ? undefined : ORDINALS.get(word);
    const [small, scale] = [CARDINALS.get(word) ?? ordinal, SCALES.get(word)];
    if (small !== undefined && small < room) {
      [group, room] = [group + small, small >= 20 ? 10 : 0];
      if (ordinal) return { value: String(total + group), ordinal: true, end: next + 1 };
    } else if (scale && next === end && scale < lastScale && (scale > 100 || group < 100)) {
      [group, room] = [(end > at ? group : 1) * scale, 100];
      if (scale > 100) [total, group, lastScale] = [total + group, 0, scale];
    } else break;
    end = next + 1;
  }
  return end > at ? { value: String(total + group), ordinal: false, end } : undefined;
}

/** "Two and a half" and "two point five". */
function withFraction(tokens: string[], numeral: Numeral): Numeral {
  const { value, end } = numeral;
  const phrase = [0, 1, 2].map((offset) => wordAt(tokens, end + offset));
  if (phrase.join(' ') === 'and a half') return { ...numeral, value: `${value}.5`, end: end + 3 };
  if (phrase[0] !== 'point') return numeral;
  const digitAt = (offset: number): number => CARDINALS.get(wordAt(tokens, end + 1 + offset)) ?? 10;
  let digits = '';
  while (digitAt(digits.length) < 10) digits += digitAt(digits.length);
  return digits === '' ? numeral : { ...numeral, value: `${value}.${digits}`, end: end + 1 + digits.length };
}

/** "1.5 million", "20k" and "3 lakhs". */
function withScale(tokens: string[], numeral: Numeral): Numeral {
  const word = wordAt(tokens, numeral.end);
  const scale = word === 'k' ? 1e3 : word === 'bn' ? 1e9 : SCALES.get(word.replace(/s$/, ''));
  return scale ? { ...numeral, value: scaled(numeral.value, scale), end: numeral.end + 1 } : numeral;
}
