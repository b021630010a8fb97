// From a caller's texts to those that the models get. A request works out each form of a text once.
import { type Glossary, type Glossed, gloss, glossLiterally } from './knowledge/glossary/glossary.ts';
import { acceptText } from './text/clean.ts';
import type { Pair } from './types.ts';
import { type Memo, NO_MEMO } from './work.ts';

/** A pair that is glossed and in canonical order, so that a swap cannot change one bit of its score. */
export interface Prepared extends Pair {
  swapped: boolean;
  /** As the caller wrote it, for `strict`. */
  raw: Pair;
  /** In the caller's order. */
  glossed: [Glossed, Glossed];
}

/** Cleans a caller's text, or throws an error that names `field`. */
export const acceptOnce = (memo: Memo, text: unknown, field: string): string =>
  memo('clean', text as string, () => acceptText(text, field));

export const glossOnce = (memo: Memo, glossary: Glossary, clean: string): Glossed =>
  memo('glossed', clean, () => gloss(glossary, clean));

export const glossLiterallyOnce = (memo: Memo, glossary: Glossary, raw: string): string =>
  memo('glossed literally', raw, () => glossLiterally(glossary, raw));

/** `prefix` is the pair's place in a list, for the error. */
export function cleanPair(memo: Memo, raw: Pair, prefix = ''): [string, string] {
  return [acceptOnce(memo, raw?.text_a, `${prefix}text_a`), acceptOnce(memo, raw?.text_b, `${prefix}text_b`)];
}

export function preparePair(memo: Memo, glossary: Glossary, raw: Pair, [a, b]: readonly string[]): Prepared {
  const glossed: Prepared['glossed'] = [glossOnce(memo, glossary, a), glossOnce(memo, glossary, b)];
  const swapped = glossed[1].text < glossed[0].text;
  const [first, second] = swapped ? glossed.toReversed() : glossed;
  return { text_a: first.text, text_b: second.text, swapped, raw, glossed };
}

/** A pair as a session with no glossary gives it to a model. Training reads its pairs through this. */
export const acceptPair = (raw: Pair): Prepared => preparePair(NO_MEMO, [], raw, cleanPair(NO_MEMO, raw));
