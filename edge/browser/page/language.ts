// Tells apart the languages of one script, which core does not. Its table is a megabyte, so it loads after the page.
import { eld } from 'eld/extrasmall';
import { languageOf } from '../../core/models/language.ts';
import { cleanText } from '../../core/text/clean.ts';
import type { Pair } from '../../core/types.ts';

/** A word of prose, as against an address, an acronym, a flag or a name in code. */
const PLAIN_WORD = /^[¿¡"'“„«(]?\p{L}[\p{Ll}\p{Lo}\p{M}'’-]*[.,;:!?"”“»)]*$/u;

/** Words with capitals in a row, such as "Maria de la Cruz". */
const NAME = /(?<!\S)\p{Lu}\p{Ll}+(?: (?:(?:d[aeio]|del|la|van|von) ){0,2}\p{Lu}\p{Ll}+)+/gu;

/**
 * By how much eld's score for a language must pass those of the model's: when both texts suggest it, when only one
 * does, and when a text is two words with no accent, as "mute audio" is.
 */
const LEAD = { both: 0.1, one: 0.25, twoWords: 0.3 };
/** How many words a text needs to be believed alone. */
const WORDS_OF_ONE = 4;

interface Guess {
  language: string;
  lead: number;
  words: number;
}

function guess(text: string, known: readonly string[]): Guess | undefined {
  const cased = /\p{Ll}/u.test(text) ? text : text.toLowerCase();
  const words = cased
    .replace(NAME, '')
    .split(' ')
    .filter((word) => PLAIN_WORD.test(word));
  if (words.length < 2) return undefined;
  const prose = words.join(' ');
  const { language, getScores, isReliable } = eld.detect(prose);
  if (!isReliable()) return undefined;
  const scores = getScores();
  const lead = scores[language] - Math.max(...known.map((code) => scores[code] ?? 0));
  const needed = /^\w+ \w+\W*$/.test(prose) ? LEAD.twoWords : LEAD.both;
  return lead > needed ? { language, lead, words: words.length } : undefined;
}

/** The language that a pair seems to be in, if it is none of those `known`. */
export function foreignLanguage({ text_a, text_b }: Pair, known: readonly string[]): string | undefined {
  if (languageOf([text_a, text_b]) === 'zh') return known.includes('zh') ? undefined : 'zh';
  const [a, b] = [text_a, text_b].map((text) => guess(cleanText(text), known));
  if (a && a.language === b?.language) return a.language;
  return [a, b].find((one) => one && one.words >= WORDS_OF_ONE && one.lead > LEAD.one)?.language;
}
