// How much a text's words speak for each language that is written in Latin or Cyrillic letters.

import { LANGUAGES, table } from '#language-table';
import { splitCode } from '../literals/code.ts';
import { ngramsOf, scoresOf } from './ngrams.ts';

export const ENGLISH = LANGUAGES.indexOf('en');
const GERMAN = LANGUAGES.indexOf('de');

/** More than it takes to be sure. */
export const MAX_CHARACTERS = 600;

/** A word of prose, as against an address, an acronym, a flag or a name in code. */
const PLAIN_WORD = /^[¿¡"'“„«‘(*]*(\p{L}[\p{Ll}\p{M}]*(?:['’-]\p{L}[\p{Ll}\p{M}]*){0,3})[.,;:!?…"'’”“»)*]*$/u;
/** These join the parts of a name, as in "Maria de la Cruz". */
const PARTICLE = /^(?:d[aeiou]|d[ao]s|del|della|la|las|los|le|van|von|der|den|y)$/;

/** What capitalised words count for: in a language that the others speak for, and else in German. */
const WEIGHTS = { supporting: 0.5, german: 0.4 };

/** In lower case. */
export interface Words {
  plain: string[];
  /** Those with a capital that no sentence gave them: names, but also German nouns. */
  capitalised: string[];
}

export function wordsToJudge(text: string): Words {
  const prose = splitCode(text.slice(0, MAX_CHARACTERS))
    .map((piece) => (piece.code ? '' : piece.text))
    .join(' ');
  const chunks = (/\p{Ll}/u.test(prose) ? prose : prose.toLowerCase()).split(/\s+/).filter(Boolean);
  const hasCapital = (at: number): boolean => /^\P{L}?\p{Lu}/u.test(chunks[at] ?? '');
  const nameGoesOn = (at: number, step: number): boolean =>
    hasCapital(at + step) || (PARTICLE.test(chunks[at + step] ?? '') && hasCapital(at + 2 * step));
  const words: Words = { plain: [], capitalised: [] };
  for (const [at, chunk] of chunks.entries()) {
    const word = PLAIN_WORD.exec(chunk)?.[1].toLowerCase().replaceAll('’', "'");
    if (word === undefined) continue;
    const opens = at === 0 || /[.!?]$/.test(chunks[at - 1]);
    const isName = hasCapital(at)
      ? !opens || nameGoesOn(at, 1)
      : PARTICLE.test(word) && nameGoesOn(at, -1) && nameGoesOn(at, 1);
    words[isName ? 'capitalised' : 'plain'].push(...word.split('-'));
  }
  return words;
}

let rows: readonly string[] | undefined;

function scores(words: readonly string[]): number[] {
  if (words.length === 0) return LANGUAGES.map(() => 0);
  rows ??= table();
  return scoresOf(ngramsOf(words), rows, LANGUAGES.length);
}

/** Each language's lead over English, by its place in {@link LANGUAGES}. */
export function evidenceOf({ plain, capitalised }: Words): number[] {
  const [own, named] = [scores(plain), scores(capitalised)];
  return own.map((score, at) => {
    const weight = score > own[ENGLISH] ? WEIGHTS.supporting : at === GERMAN ? WEIGHTS.german : 0;
    return score - own[ENGLISH] + weight * (named[at] - named[ENGLISH]);
  });
}
