// To the models one first name is much like another, and rows made from a template differ in nothing else.
// With no dictionary a name is known by its capital, so these rules err towards keeping both rows.
import { NO_MEMO } from '../work.ts';
import { limitMarks } from './clean.ts';
import { languagesOf } from './language.ts';
import { EUROPEAN } from './literals/european/languages.ts';

/** Words that open a sentence and are no name. */
const OPENER =
  /^(an?|the|this|that|these|those|my|our|your|his|her|its|their|i|we|you|he|she|it|they|there|wh(o|at|en|ere|y|ich)|how|is|are|was|were|do|does|did|can|could|would|should|ha(s|ve|d)|please|hi|hello|hey|thanks|if|any|some|all|every|each)$/;
/** After an opening word, these show that it is a verb: "Turn on…", "Cancel my…". */
const AFTER_VERB =
  /^(an?|the|this|these|those|my|our|your|his|her|its|their|me|us|i|we|you|him|it|them|all|on|off|up|down|out)$/;

/** Chinese and Japanese set no space around a name that they borrow. */
const UNSPACED = /[\p{Script=Han}\p{Script_Extensions=Hiragana}\p{Script_Extensions=Katakana}]+/gu;

interface Word {
  /** In lower case, with no ending such as 's. */
  key: string;
  /** `maybe` opens a sentence, where any word has a capital. */
  name?: 'sure' | 'maybe';
}

/** German gives a capital to the polite "you" too. */
const POLITE = /^(?:sie|ihnen|ihr(?:e[mnrs]?)?)$/;

/** Every German noun has a capital. One that follows an article, or an adjective that does, is no name. */
function isGermanNoun(words: string[], keys: string[], place: number): boolean {
  const isDeterminer = (at: number): boolean => EUROPEAN.de.determiners.test(keys[at] ?? '');
  const afterAdjective = /^\p{Ll}+e[mnrs]?$/u.test(words[place - 1] ?? '') && isDeterminer(place - 2);
  return (
    POLITE.test(keys[place]) ||
    isDeterminer(place - 1) ||
    afterAdjective ||
    /(?:ung|[hk]eit|ion|schaft)(?:en)?$/.test(keys[place])
  );
}

function wordsOf(text: string, language = 'en'): Word[] {
  const determiners = Object.hasOwn(EUROPEAN, language) ? EUROPEAN[language].determiners : undefined;
  return text.split(/(?<!\b(?:Mr|Mrs|Ms|Dr|St))[.!?]\s+/).flatMap((sentence) => {
    const words =
      limitMarks(sentence)
        .normalize('NFKC')
        .replace(UNSPACED, ' $& ')
        .match(/[\p{L}\p{N}]+(?:['’-][\p{L}\p{N}]+)*/gu) ?? [];
    const keys = words.map((word) => word.toLowerCase().replace(/['’](s|d|m|ll|re|ve)$/, ''));
    return words.map((word, place): Word => {
      const key = keys[place];
      // Words with digits are literals, which have their own test; `web-a` is a name without a capital.
      if (key === 'i' || /\d/.test(word) || !/\p{Lu}|-\p{L}$/u.test(word)) return { key };
      if (language === 'de' && isGermanNoun(words, keys, place)) return { key };
      if (place > 0) return { key, name: 'sure' };
      const [opener, afterVerb] = [determiners ?? OPENER, determiners ?? AFTER_VERB];
      return opener.test(key) || afterVerb.test(keys[1] ?? '') ? { key } : { key, name: 'maybe' };
    });
  });
}

/** What is left of each text without the words that both start with and end with. */
function middles(a: Word[], b: Word[]): Word[][] {
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  while (start < shorter && a[start].key === b[start].key) start++;
  let end = 0;
  while (start + end < shorter && a[a.length - 1 - end].key === b[b.length - 1 - end].key) end++;
  return [a, b].map((words) => words.slice(start, words.length - end));
}

/** In a heading or in shouting, capitals mark nothing. */
const isMostlyCapitals = (words: Word[]): boolean =>
  words.length > 3 && words.filter(({ name }) => name).length > 0.7 * words.length;

/**
 * Whether two texts name different people, places or things: they differ in nothing but capitalised words, or each has a
 * name that the other lacks.
 */
export function namesDiffer(a: string, b: string, memo = NO_MEMO): boolean {
  const languages = languagesOf([a, b], memo);
  const [wordsA, wordsB] = [a, b].map((text, at) =>
    memo(`names in ${languages[at]}`, text, () => wordsOf(text, languages[at])),
  );
  const [middleA, middleB] = middles(wordsA, wordsB);
  const middle = [...middleA, ...middleB];
  const replaced = middleA.length > 0 && middleB.length > 0;
  const onlyNames = middle.length <= 6 && middle.every(({ name }) => name);
  if (onlyNames && (replaced || middle.some(({ name }) => name === 'sure'))) return true;
  if (isMostlyCapitals(wordsA) || isMostlyCapitals(wordsB)) return false;
  const lacking = (own: Word[], other: Word[]): Word[] => {
    const keys = new Set(other.map(({ key }) => key));
    return own.filter(({ key, name }) => name && !keys.has(key));
  };
  const [onlyA, onlyB] = [lacking(wordsA, wordsB), lacking(wordsB, wordsA)];
  return onlyA.length > 0 && onlyB.length > 0 && [...onlyA, ...onlyB].some(({ name }) => name === 'sure');
}
