// A language's marks in numbers, its units and its calendar, from Intl.
import { lexicon } from '../literal.ts';
import { EUROPEAN, folded } from './languages.ts';

const UNITS = 'second minute hour day week month year gram kilogram liter meter centimeter kilometer percent'.split(
  ' ',
);
const CURRENCIES = ['EUR', 'USD'];
/** Between them they have each form that Russian gives a noun after a number. */
const COUNTS = [1, 2, 5];

export interface Locale {
  /** The English for the folded word or two words after a number. */
  unitOf(words: string): string | undefined;
  /** The English for any other folded word that is a literal. */
  wordOf(word: string): string | undefined;
  roleOf(word: string): string | undefined;
}

/** Each name that a formatter gives, in this language and in English. */
function* calendarNames(code: string): Generator<[own: string, english: string]> {
  const namesBy = (locale: string, options: Intl.DateTimeFormatOptions, part: string): string[] => {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' });
    // The first days of a year's months fall on all seven weekdays.
    return Array.from({ length: 12 }, (_, month) => {
      return format.formatToParts(Date.UTC(2001, month)).find(({ type }) => type === part)?.value as string;
    });
  };
  for (const part of ['month', 'weekday']) {
    const [own, english] = [code, 'en'].map((locale) => namesBy(locale, { [part]: 'long' }, part));
    for (const [at, name] of own.entries()) yield [name, english[at]];
  }
  const relative = new Intl.RelativeTimeFormat(code, { numeric: 'auto' });
  for (const [at, day] of ['yesterday', 'today', 'tomorrow'].entries()) yield [relative.format(at - 1, 'day'), day];
}

function* unitNames(code: string): Generator<[own: string, english: string]> {
  for (const name of [...UNITS, ...CURRENCIES]) {
    const format = new Intl.NumberFormat(
      code,
      UNITS.includes(name)
        ? { style: 'unit', unit: name, unitDisplay: 'long' }
        : { style: 'currency', currency: name, currencyDisplay: 'name' },
    );
    for (const count of COUNTS) {
      const own = format.formatToParts(count).find(({ type }) => type === 'unit' || type === 'currency')?.value ?? name;
      // People say "dólares" for "dólares estadounidenses", and "Dollar" for "US-Dollar".
      yield [name === 'USD' ? own.replace(/^US-|\s.*/g, '') : own, name === 'second' ? 'sec' : name];
    }
  }
}

function build(code: string): Locale {
  const { ending, others, roles } = EUROPEAN[code];
  const stemOf = (word: string): string => word.replace(ending, '');
  const keyed = (names: Iterable<[string, string]>, keyOf: (word: string) => string): Map<string, string> =>
    new Map(Array.from(names, ([own, english]) => [keyOf(folded(own).replace('’', "'").replace(/\s/g, ' ')), english]));
  const units = keyed(unitNames(code), stemOf);
  // Only Russian declines its months. Elsewhere "mais" would be the stem of "mai".
  const calendarKey = code === 'ru' ? stemOf : (word: string): string => word;
  const calendar = keyed(calendarNames(code), calendarKey);
  const [words, roleWords] = [keyed(lexicon(others), (word) => word), lexicon(roles)];
  return {
    unitOf: (word) => units.get(stemOf(word)),
    wordOf: (word) => words.get(word) ?? calendar.get(calendarKey(word)),
    roleOf: (word) => roleWords.get(word),
  };
}

const built = new Map<string, Locale>();

export function localeOf(code: string): Locale {
  if (!built.has(code)) built.set(code, build(code));
  return built.get(code) as Locale;
}

const groupMarks = new Map<string, string>();

/** What parts a number's thousands: a stop, or a space. All six languages have a comma before the decimals. */
export function groupMarkOf(code: string): string {
  if (!groupMarks.has(code)) groupMarks.set(code, new Intl.NumberFormat(code).format(1e6)[1].replace(/\s/, ' '));
  return groupMarks.get(code) as string;
}
