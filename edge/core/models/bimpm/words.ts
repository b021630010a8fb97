// From a clean text to words and their characters' ids. Training and serving both read Chinese through this file.
import type { Segmenter } from '../../host.ts';

/** A longer run of letters or digits is read as several words, so that none of it goes unread. */
export const WORD_LENGTH = 8;

/** The id of a character or a word that the vocabulary lacks. Id 0 is padding. */
export const UNKNOWN = 1;
export const FIRST_ID = 2;

/** Traditional characters, each with its simplified form. */
export type Simplified = Record<string, string>;

/** A model's vocabulary.json. Ids count from {@link FIRST_ID}. */
export interface Vocabulary {
  simplified: Simplified;
  characters: string[];
  /** Only for a model with plain word vectors. */
  words: string[];
}

/** Jieba's memory grows with its input and never shrinks, so it gets a long text in stretches that end where words do. */
const STRETCH = /.{1,2000}(?:[ ,。]|$)|.{1,2000}/gsu;

function pieces(word: string): string[] {
  if (word.length <= WORD_LENGTH) return [word];
  return word.match(new RegExp(`.{1,${WORD_LENGTH}}`, 'gsu')) as string[];
}

/** Jieba's words of a clean text, in simplified characters and lower case. Clean-up has folded full-width forms. */
export function wordsOf(text: string, cut: Segmenter, simplified: Simplified): string[] {
  const folded = text.toLowerCase().replace(/\p{Script=Han}/gu, (character) => simplified[character] ?? character);
  return (folded.match(STRETCH) ?? []).flatMap((stretch) =>
    cut(stretch, true)
      .filter((word) => word !== ' ')
      .flatMap(pieces),
  );
}

export interface Speller {
  /** The ids of a word's characters. */
  spell(word: string): number[];
  /** The id of the word as a whole. */
  idOf(word: string): number;
}

export function createSpeller({ characters, words }: Pick<Vocabulary, 'characters' | 'words'>): Speller {
  const lookUp = (list: string[]): ((entry: string) => number) => {
    const ids = new Map(list.map((entry, index) => [entry, FIRST_ID + index]));
    return (entry) => ids.get(entry) ?? UNKNOWN;
  };
  const characterId = lookUp(characters);
  return { spell: (word) => [...word].map(characterId), idOf: lookUp(words) };
}
