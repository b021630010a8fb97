// Rewrites the literals of six languages in the English that `strict` reads: "zwei Tage" becomes "2 day".
import { ATTACHED, LONGEST_TOKEN, tokenize } from '../tokens.ts';
import { folded } from './languages.ts';
import { groupMarkOf, type Locale, localeOf } from './locale.ts';
import { type NumberWords, numberWordsOf, readNumberWords } from './number-words.ts';

/** A space that cannot break parts thousands in any of them, and a plain one where that is the custom. */
const spacedGroups = (spaces: string): RegExp =>
  new RegExp(String.raw`(?<![\d.,])[1-9]\d{0,2}(?:[${spaces}]\d{3}){1,6}(?!\d)`, 'g');
const SPACED = { narrow: spacedGroups('\u00a0\u2009\u202f'), any: spacedGroups(' \u00a0\u2009\u202f') };
const DOTTED_GROUPS = /^[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/;
const GERMAN_ORDINAL = /(?<=\b(?:d(?:er|ie|as|e[mns])|[ai]m|zu[mr]|vom) \d{1,3})\.(?= \p{L})/giu;
const MARKED_ORDINAL = /(?<=(?<![\p{L}\d])\d{1,4})(?:\.?[ºª]|er|è?re|è?me|e|-(?:[йяе]|го|му))(?![\p{L}\d])/gu;

const SCALES = new Map(Object.entries({ 1e3: 'thousand', 1e6: 'million', 1e9: 'billion', 1e12: 'trillion' }));
/** The English words are known to be no numbers at times, as "eine" and "primero" are. */
const FIRST_ORDINALS = ['first', 'second', 'third'];
const IS_NUMBER = /^(?:[-+]?\d|(?:one|half|thousand|[mb]illion)$)/;

interface Step {
  english: string[];
  end: number;
}

interface Text {
  tokens: string[];
  /** The tokens, folded. */
  words: string[];
  code: string;
  numbers: NumberWords;
  locale: Locale;
}

function inEnglishDigits(token: string, code: string): string {
  const plain = groupMarkOf(code) === '.' && DOTTED_GROUPS.test(token) ? token.replaceAll('.', '') : token;
  return /^[-+]?\d+,\d+$/.test(plain) ? plain.replace(',', '.') : plain;
}

function unitAt({ words, locale }: Text, at: number): Step | undefined {
  const [two, one] = [locale.unitOf(`${words[at]} ${words[at + 1]}`), locale.unitOf(words[at])];
  return two ? { english: [two], end: at + 2 } : one ? { english: [one], end: at + 1 } : undefined;
}

function numberAt({ words, numbers }: Text, at: number): Step | undefined {
  const number = readNumberWords(words, at, numbers);
  if (!number) return undefined;
  const { value, parts, end } = number;
  // A scale alone stays a word, since digits may come before it.
  const scale = parts[0] >= 1000 ? SCALES.get(String(value)) : undefined;
  return { english: [scale ?? (value === 1 ? 'one' : String(value))], end };
}

function wordAt({ tokens, words, code, numbers, locale }: Text, at: number): Step {
  const weekday = locale.wordOf(`${words[at]}-${words[at + 1]}`);
  if (weekday) return { english: [weekday], end: at + 2 };
  const [word, ordinal] = [locale.wordOf(words[at]), numbers.ordinalOf(words[at])];
  if (word || !ordinal) return { english: [word ?? inEnglishDigits(tokens[at], code)], end: at + 1 };
  return { english: ordinal <= 3 ? [FIRST_ORDINALS[ordinal - 1]] : [String(ordinal), `${ATTACHED}th`], end: at + 1 };
}

/** "De" is "from" before a number, and "of" before a month. */
function withRoles(tokens: string[], { roleOf }: Locale): string[] {
  return tokens.map((token, at) => {
    if (token === 'de' && /^[A-Z]/.test(tokens[at + 1] ?? '')) return 'of';
    return (IS_NUMBER.test(tokens[at + 1] ?? '') && roleOf(token.toLowerCase())) || token;
  });
}

/** The tokens of prose in one of the six languages, with its literals and the words around them in English. */
export function tokenizeEuropean(prose: string, code: string): string[] {
  const joined = prose
    .replace(/\bper cento\b/gi, 'percento')
    .replace(SPACED[groupMarkOf(code) === ' ' ? 'any' : 'narrow'], (number) => number.replace(/\s/g, ''))
    .replace(code === 'de' ? GERMAN_ORDINAL : MARKED_ORDINAL, 'th');
  const tokens = tokenize(joined);
  // What is written against a number is a symbol, which English has too.
  const words = tokens.map((token) =>
    token.length > LONGEST_TOKEN || token.startsWith(ATTACHED) ? '' : folded(token),
  );
  const text = { tokens, words, code, numbers: numberWordsOf(code), locale: localeOf(code) };
  const english: string[] = [];
  for (let at = 0; at < tokens.length; ) {
    const unit = IS_NUMBER.test(english.at(-1) ?? '') ? unitAt(text, at) : undefined;
    const step = unit ?? numberAt(text, at) ?? wordAt(text, at);
    english.push(...step.english);
    at = step.end;
  }
  return withRoles(english, text.locale);
}
