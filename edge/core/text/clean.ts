import { KnowingError } from '../errors.ts';

export const MAX_CHARACTERS = 32_000;

/** Control and format characters, fillers and blanks that draw nothing; white space is folded instead. */
const INVISIBLE = /(?!\p{White_Space})[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** The form in which every model reads a text: NFKC, with no invisible characters and single spaces between words. */
export function cleanText(text: string): string {
  return text
    .replace(INVISIBLE, '')
    .toWellFormed()
    .normalize('NFKC')
    .replace(/\p{White_Space}+/gu, ' ')
    .trim();
}

/** Cleans a caller's text, or throws an error that names `field`. */
export function acceptText(text: unknown, field: string): string {
  if (typeof text !== 'string') throw new KnowingError('invalid_field', `${field} must be a string.`);
  if (text.length > MAX_CHARACTERS && [...text].length > MAX_CHARACTERS) {
    throw new KnowingError('invalid_field', `${field} has more than ${MAX_CHARACTERS} characters. Shorten it.`);
  }
  const cleaned = cleanText(text);
  if (cleaned === '') throw new KnowingError('invalid_field', `${field} is empty or invisible. Give it some text.`);
  return cleaned;
}
