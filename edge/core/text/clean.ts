import { KnowingError } from '../errors.ts';
import type { Memo } from '../work.ts';

export const MAX_CHARACTERS = 32_000;

/** Control and format characters, fillers and blanks that draw nothing; white space is folded instead. */
const INVISIBLE = /(?!\p{White_Space})[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Unicode's stream-safe limit is 30 marks on a letter. The two half-width signs become marks under NFKC. */
const EXCESS_MARKS = /([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+/gu;

/** Normalising sorts a run of combining marks in quadratic time, and no language has a long one. */
export const limitMarks = (text: string): string => text.replace(EXCESS_MARKS, '$1');

/** NFKC with no invisible characters. Lines and indentation stay. */
export function normalizeText(text: string): string {
  return limitMarks(limitMarks(text.replace(INVISIBLE, '').toWellFormed()).normalize('NFKC'));
}

export const normalizeOnce = (memo: Memo, text: string): string => memo('normal', text, () => normalizeText(text));

/** Whether cleaning would leave nothing. */
export const isBlank = (text: string): boolean => !/\P{White_Space}/u.test(text.replace(INVISIBLE, ''));

const foldSpaces = (text: string): string => text.replace(/\p{White_Space}+/gu, ' ').trim();

/** The form in which every model reads a text: NFKC, with no invisible characters and single spaces between words. */
export const cleanText = (text: string): string => foldSpaces(normalizeText(text));

const exceedsLimit = (text: string): boolean =>
  text.length > MAX_CHARACTERS && (text.length > 2 * MAX_CHARACTERS || [...text].length > MAX_CHARACTERS);

/** Whether a text has too many characters as sent, or after NFKC, which makes up to 18 of one. */
export const isTooLong = (text: string): boolean => exceedsLimit(text) || exceedsLimit(normalizeText(text));

/** An `invalid_field` that a server answers with 413. */
export class TextTooLong extends KnowingError {
  constructor(field: string, when = '') {
    super('invalid_field', `${field} has more than ${MAX_CHARACTERS} characters${when}. Shorten it.`);
  }
}

/** Cleans a caller's text, or throws an error that names `field`. */
export function acceptText(text: unknown, field: string, memo?: Memo): string {
  if (typeof text !== 'string') throw new KnowingError('invalid_field', `${field} must be a string.`);
  if (exceedsLimit(text)) throw new TextTooLong(field);
  const normal = memo ? normalizeOnce(memo, text) : normalizeText(text);
  if (exceedsLimit(normal)) throw new TextTooLong(field, ' once its ligatures are written out');
  const cleaned = foldSpaces(normal);
  if (cleaned === '') throw new KnowingError('invalid_field', `${field} is empty or invisible. Give it some text.`);
  return cleaned;
}
