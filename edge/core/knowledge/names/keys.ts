// A pack keeps each name as a term of its postings. The term has a mark that no stem has, and the frequency of a
// posting says what kind of name it is.

export const NAME_MARK = '=';

export const NAME_KINDS = { title: 1, other: 2, abbreviation: 3 } as const;

export const LONGEST_NAME_WORDS = 7;

export interface Word {
  /** In lower case, without accents or a possessive ending. */
  key: string;
  start: number;
  end: number;
}

const WORD = /([\p{L}\p{N}][\p{L}\p{N}\p{M}]{0,63}(?:\+\+|#)?)(?:['’][sS]\b)?/gu;

export function* wordsIn(text: string): Generator<Word> {
  for (const { 0: whole, 1: word, index } of text.matchAll(WORD)) {
    yield { key: word.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase(), start: index, end: index + whole.length };
  }
}

/** One word with two capitals or more, such as RAM or IPv6. */
export const isAbbreviation = (name: string): boolean => /^[^\s-]{2,12}$/.test(name) && /\p{Lu}.*\p{Lu}/u.test(name);

/** Whether a text's words could ever be taken for this name. */
export const canBeFound = (name: string): boolean =>
  name.length > 1 && name.length <= 100 && [...wordsIn(name)].length <= LONGEST_NAME_WORDS && /\p{L}/u.test(name);

/** Equal for a noun and its plural. A stemmer would also join "organ" and "organization". */
const withoutNumber = (word: string): string =>
  word
    .replace(/(?<=\p{L}{2}[^siu])s$/u, '')
    .replace(/(?<=[ax]|[cs]h|[su]s)e$/, '')
    .replace(/ie$/, 'y')
    .replace(/(?<=\p{L}{4}[^aeiou])i$/u, 'us');

/** Spaces and hyphens do not count, so "nose bleed" finds "nosebleed". */
export const exactTerm = (words: readonly Word[]): string => NAME_MARK + words.map(({ key }) => key).join('');

export const numberlessTerm = (words: readonly Word[]): string =>
  exactTerm(words.slice(0, -1)) + withoutNumber(words.at(-1)?.key ?? '');

/** The term under which a pack keeps a name. An abbreviation keeps its ending, or HTTPS would be HTTP. */
export const termOfName = (name: string): string =>
  (isAbbreviation(name) ? exactTerm : numberlessTerm)([...wordsIn(name.replace(/(?<=\p{Lu}{2})s$/u, ''))]);
