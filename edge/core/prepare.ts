// From a caller's texts to those that the models get. A request works out each form of a text once.
import { type Glossary, type Glossed, gloss, glossLiterally } from './knowledge/glossary/glossary.ts';
import type { Link } from './knowledge/names/links.ts';
import { acceptText, cleanText } from './text/clean.ts';
import { asWritten } from './text/said/emoji.ts';
import { findSaid, type Message, readExactly, readMessage } from './text/said.ts';
import type { Exact } from './text/strict.ts';
import type { CheckOptions, Pair } from './types.ts';
import { type Memo, NO_MEMO } from './work.ts';

/** Models of earlier formats were calibrated on texts as they were sent, and keep their scores. */
const READS_WHAT_IS_SAID = 3;

/** What decides how a text is read. */
export interface Reader extends Pick<CheckOptions, 'strict' | 'ignore'> {
  memo: Memo;
  glossary: Glossary;
}

/** A pair that is glossed and in canonical order, so that a swap cannot change one bit of its score. */
export interface Prepared extends Pair {
  swapped: boolean;
  /** As the caller wrote it, for `strict`. */
  raw: Pair;
  /** In the caller's order. */
  glossed: [Glossed, Glossed];
  /** Whether the model could not tell the texts apart. */
  equal: boolean;
  /** Whether they differ in an emoji that carries meaning, or in who speaks. */
  conflict: boolean;
  /** Both messages, when a part that they share was set aside. */
  uncut?: string[];
}

/** A pair with the things that its texts call by different names, in canonical order. */
export interface Linked extends Prepared {
  links: Link[];
}

/** Cleans a caller's text, or throws an error that names `field`. */
export const acceptOnce = (memo: Memo, text: unknown, field: string): string =>
  memo('clean', text as string, () => acceptText(text, field, memo));

export const glossOnce = (memo: Memo, glossary: Glossary, clean: string): Glossed =>
  memo('glossed', clean, () => gloss(glossary, clean));

export const messageOnce = ({ memo, ignore = [] }: Reader, raw: string): Message =>
  memo(`message ${ignore}`, raw, () => readMessage(raw, ignore, memo));

/** Words that a model read in a caller's text, as the caller wrote them. */
export const callersWords = (reader: Reader, raw: string, words: string[]): string[] =>
  asWritten(words, acceptOnce(reader.memo, raw, 'text'), messageOnce(reader, raw).emoji);

/** A caller's text as `strict` compares it. */
export function exactOnce({ memo, glossary, ignore = [] }: Reader, raw: string): Exact {
  return memo(`exact ${ignore}`, raw, () => {
    const { text, frame } = readExactly(raw, ignore);
    return { text: glossLiterally(glossary, text), frame };
  });
}

/** `prefix` is the pair's place in a list, for the error. */
export function requireTexts(memo: Memo, raw: Pair, prefix = ''): void {
  acceptOnce(memo, raw?.text_a, `${prefix}text_a`);
  acceptOnce(memo, raw?.text_b, `${prefix}text_b`);
}

const readsSaid = ({ ignore = [] }: Reader, format: number): boolean =>
  format >= READS_WHAT_IS_SAID || ignore.length > 0;

function glossedOnce({ memo, glossary }: Reader, text: string): Glossed {
  // The same kind as `acceptOnce` keeps, so a text with no dressing is cleaned once.
  return glossOnce(
    memo,
    glossary,
    memo('clean', text, () => cleanText(text)),
  );
}

/** One text as a model of this format embeds it. */
export function prepareText(reader: Reader, format: number, raw: string): string {
  return glossedOnce(reader, readsSaid(reader, format) ? messageOnce(reader, raw).text : raw).text;
}

/** `strict` lets these pass, and an earlier model has never been asked about them. */
const isNewToStrict = ({ isChat, emoji }: Message): boolean => isChat || emoji.some(({ place }) => place !== 'word');

/** A pair as a model of this format reads it. */
export function preparePair(reader: Reader, format: number, raw: Pair): Prepared {
  const { memo, strict } = reader;
  const sent = [raw.text_a, raw.text_b];
  const messages = (): Message[] => sent.map((text) => messageOnce(reader, text));
  const [a, b] = readsSaid(reader, format) || (strict && messages().some(isNewToStrict)) ? messages() : [];
  const { texts, conflict } = a ? findSaid(a, b, memo) : { texts: sent, conflict: false };

  const keyOf = (text: string): string => (a ? memo('caseless', text, () => text.toUpperCase().toLowerCase()) : text);
  const glossed: Prepared['glossed'] = [glossedOnce(reader, texts[0]), glossedOnce(reader, texts[1])];
  const [keyA, keyB] = glossed.map(({ text }) => keyOf(text));
  const swapped = keyA === keyB ? glossed[1].text < glossed[0].text : keyB < keyA;
  const [first, second] = swapped ? glossed.toReversed() : glossed;
  // Where a line ends decides what is a signature, but no more than other spaces does it tell two texts apart.
  const [sentA, sentB] = sent.map((text) => keyOf(acceptOnce(memo, text, 'text')));
  const isCut = a && (texts[0] !== a.text || texts[1] !== b.text);
  return {
    text_a: first.text,
    text_b: second.text,
    swapped,
    raw,
    glossed,
    equal: sentA === sentB || (keyA === keyB && !conflict),
    conflict,
    ...(isCut && { uncut: [a, b].map(({ text }) => glossedOnce(reader, text).text) }),
  };
}

/** A pair as a session with no options gives it to a model of this format. Training reads its pairs through this. */
export function acceptPair(raw: Pair, format = 2): Prepared {
  requireTexts(NO_MEMO, raw);
  return preparePair({ memo: NO_MEMO, glossary: [] }, format, raw);
}
