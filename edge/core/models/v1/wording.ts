// How the wording of two English texts differs. These are inputs of the combiner, which learns what each is worth.
// An entailment model was taught to overlook tense, mood and "and" against "or", and it stumbles on typos.
import { stemmer } from 'stemmer';
import { literalsDiffer } from '../../text/literals.ts';
import { namesDiffer } from '../../text/names.ts';
import { fitWindow } from '../../text/window.ts';
import { oneSlipApart } from '../../text/words.ts';
import { CONTRASTS, EMPTY_WORD, NEGATING_PREFIX, NEGATOR, RECIPROCAL, RESTRICTION, wordsOf } from './grammar.ts';

/** Matching words is quadratic, so about as much is compared as the models read: words a pair, characters a text. */
const MAX_WORDS = 200;
const MAX_CHARACTERS = 1500;

/** One list for each text. */
type Sides = [string[], string[]];
type Match = (x: string, y: string) => boolean;

export interface Wording {
  /** From 0 to 1, and telling for any pair. */
  measures: { overlap: number; order: number; length: number; surplus: number };
  /** Telling only while few words differ: among many differences, one more "not" or "was" says little. */
  edits: Record<string, boolean>;
  /** How many content words of either text have no counterpart in the other. */
  changed: number;
}

/** The words of each side that are left when each word of the other takes away one that matches it. */
function unmatched([a, b]: Sides, matches: Match = (x, y) => x === y): Sides {
  const free = [...b];
  const left = a.filter((word) => {
    const index = free.findIndex((other) => matches(word, other));
    if (index >= 0) free.splice(index, 1);
    return index < 0;
  });
  return [left, free];
}

const size = ([a, b]: Sides): number => a.length + b.length;
const each = (sides: Sides, change: (words: string[]) => string[]): Sides => [change(sides[0]), change(sides[1])];
const bigrams = (words: string[]): string[] => words.slice(1).map((word, index) => `${words[index]} ${word}`);
const contentStems = (words: string[]): string[] =>
  words.filter((word) => !EMPTY_WORD.test(word) && !NEGATOR.test(word)).map(stemmer);
const negates: Match = (x, y) =>
  x !== y && (x.replace(NEGATING_PREFIX, '') === y || y.replace(NEGATING_PREFIX, '') === x);

const isTypo: Match = (a, b) => Math.max(a.length, b.length) >= 3 && !/\d/.test(a + b) && oneSlipApart(a, b);

/** For each closed class: whether the texts take different sides of it, and whether only one takes a side. */
function contrasts([a, b]: string[]): [string, boolean][] {
  return Object.entries(CONTRASTS).flatMap(([name, sides]): [string, boolean][] => {
    const onlyA = sides.some((side) => side.test(a) && !side.test(b));
    const onlyB = sides.some((side) => side.test(b) && !side.test(a));
    return [
      [`${name}_conflict`, onlyA && onlyB],
      [`${name}_added`, onlyA !== onlyB],
    ];
  });
}

/** `isWord` tells a common word from a misspelling. */
export function compareWording(text_a: string, text_b: string, isWord: (word: string) => boolean): Wording {
  const window = fitWindow(text_a.split(' '), text_b.split(' '), MAX_WORDS);
  const [a, b] = [window.a, window.b].map((part) => part.join(' ').slice(0, MAX_CHARACTERS));
  const words: Sides = [wordsOf(a), wordsOf(b)];
  const lines = words.map((list) => list.join(' '));
  const differing = unmatched(words);
  const stems = new Map(differing.flat().map((word) => [word, stemmer(word)]));
  const uninflected = unmatched(differing, (x, y) => stems.get(x) === stems.get(y));
  const respelled = unmatched(uninflected, (x, y) => isTypo(x, y) && !(isWord(x) && isWord(y)));
  const content = each(respelled, contentStems);
  const [fewer, more] = content.map(({ length }) => length).sort((x, y) => x - y);
  const prefixes = (size(content) - size(unmatched(content, negates))) / 2;
  const negated = words.flat().filter((word) => NEGATOR.test(word)).length % 2 === 1;
  const [orderA, orderB] = each(words, contentStems).map((list) => list.join());
  const reordered = more === 0 && size(respelled) === size(uninflected) && orderA !== orderB;
  const total = Math.max(1, size(words));

  return {
    changed: size(content),
    measures: {
      overlap: 1 - size(respelled) / total,
      order: 1 - size(unmatched(each(words, bigrams))) / total,
      length: Math.min(1, Math.log2(total) / 8),
      surplus: (more - fewer) / (more + 1),
    },
    edits: {
      any: true,
      same_words: size(differing) === 0,
      inflected: size(uninflected) < size(differing),
      misspelt: size(respelled) < size(uninflected),
      only_misspelt: size(respelled) === 0 && size(uninflected) > 0,
      same_content: more === 0,
      reordered,
      reordered_reciprocal: reordered && lines.every((line) => RECIPROCAL.test(line)),
      only_added: fewer === 0 && more > 0,
      one_replaced: fewer === 1 && more === 1,
      negated,
      negated_by_prefix: prefixes > 0,
      negation_cancels: negated && prefixes % 2 === 1,
      negated_and_replaced: negated && fewer > 0,
      restricted: RESTRICTION.test(lines[0]) !== RESTRICTION.test(lines[1]),
      literals: literalsDiffer(a, b),
      names: namesDiffer(a, b),
      ...Object.fromEntries(contrasts(lines)),
    },
  };
}
