// What two texts share says nothing of whether they mean the same, and to a model it drowns what does.
import { diffArrays } from 'diff';
import type { Memo } from '../../work.ts';
import { EVERYDAY, wordsIn } from '../words.ts';
import { joinParts, type Part, sentencesOf } from './sentences.ts';

/** With more differences than this, only the shared start and end are found. That keeps the time linear. */
const MAX_EDITS = 48;
/** Inside a sentence, a shared run of more words than this is cut down to the context of the differences beside it. */
const LONG_RUN = 40;
const CONTEXT_WORDS = 12;

/**
 * A text that has this many characters more than twice the other's would overflow a model's window even without all
 * that they share. It stays whole, so that a long query is not cut and tokenized anew for each short document.
 */
const FAR_LONGER = 2000;

const PRONOUN = /^(?:it|its|it's|they|them|their|he|him|she|her|this|that|these|those|one|there)$/;

/** A stretch that both texts have, or what each has in one place. */
interface Run {
  shared: boolean;
  sides: [Part[], Part[]];
}

/** Shared and differing runs in turn. */
function align(a: Part[], b: Part[]): Run[] {
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start].key === b[start].key) start++;
  while (start + end < shorter && a[a.length - 1 - end].key === b[b.length - 1 - end].key) end++;

  const runs: Run[] = [];
  let [atA, atB] = [0, 0];
  function take(shared: boolean, fromA: number, fromB: number): void {
    if (fromA + fromB === 0) return;
    if (runs.at(-1)?.shared !== shared) runs.push({ shared, sides: [[], []] });
    const { sides } = runs[runs.length - 1];
    for (const stop = atA + fromA; atA < stop; ) sides[0].push(a[atA++]);
    for (const stop = atB + fromB; atB < stop; ) sides[1].push(b[atB++]);
  }

  take(true, start, start);
  const [keysA, keysB] = [a, b].map((parts) => parts.slice(start, parts.length - end).map(({ key }) => key));
  // Which of several equally short lists of edits is found depends on the order of the texts, so that is fixed.
  const swapped = keysB[0] < keysA[0];
  const changes = diffArrays(swapped ? keysB : keysA, swapped ? keysA : keysB, { maxEditLength: MAX_EDITS });
  if (!changes) take(false, keysA.length, keysB.length);
  for (const { added, removed, count } of changes ?? []) {
    const [onlyA, onlyB] = swapped ? [added, removed] : [removed, added];
    take(!onlyA && !onlyB, onlyB ? 0 : count, onlyA ? 0 : count);
  }
  take(true, end, end);
  return runs;
}

/** A label such as "Error:" is part of what follows it, and so is a word or two before a stray line break. */
function standsAlone(sentences: Part[]): boolean {
  return (
    sentences.length > LONG_RUN ||
    sentences.some(({ text, key }) => {
      const { length } = wordsIn(key);
      if (/\n\s?\n/.test(text) || text.endsWith(':\n')) return true;
      return length >= (/[.!?。]$/.test(key) ? 2 : text.includes('\n') ? 3 : 6);
    })
  );
}

/** Whether a difference is a short answer to the sentence before it, or refers to that sentence. */
function leansOn(previous: Part, { sides }: Run): boolean {
  const [a, b] = sides.map((parts) => wordsIn(joinParts(parts)));
  if (previous.key.endsWith('?') && [a, b].some(({ length }) => length === 1 || length === 2)) return true;
  const named = new Set(wordsIn(previous.key).filter((word) => !EVERYDAY.has(word)));
  const refers = (own: string[], other: string[]): boolean => {
    const [has, otherHas] = [new Set(own), new Set(other)];
    return (
      own.some((word) => PRONOUN.test(word) && !otherHas.has(word)) &&
      other.some((word) => named.has(word) && !has.has(word))
    );
  };
  return refers(a, b) || refers(b, a);
}

const isAddition = (run?: Run): boolean => run?.sides.some((parts) => wordsIn(joinParts(parts)).length === 0) ?? false;

/**
 * Two texts without the sentences that both have, other than those that a difference needs to be read with. There is
 * no result when they share none.
 */
export function withoutSharedSentences(a: Part[], b: Part[]): string[] | undefined {
  const runs = align(a, b);
  if (!runs.some(({ shared }) => shared)) return undefined;
  const hasOneDifference = runs.filter(({ shared }) => !shared).length === 1;
  const kept = runs.map(({ shared, sides }, at): Part[][] => {
    if (!shared || !sides.every(standsAlone)) return sides;
    const [before, after, last] = [runs[at - 1], runs[at + 1], sides[0].length - 1];
    // A sentence that was moved is read beside what it moved past, and one that was added beside its neighbour.
    const isBetween = before !== undefined && after !== undefined;
    const keepsFirst = isAddition(before) && (isBetween || (hasOneDifference && at === 1));
    const keepsLast = isAddition(after) ? isBetween || hasOneDifference : after && leansOn(sides[0][last], after);
    return sides.map((parts) =>
      parts.filter((_, place) => (keepsFirst && place === 0) || (keepsLast && place === last)),
    );
  });
  return [0, 1].map((side) => kept.map((sides) => joinParts(sides[side])).join(''));
}

const splitWords = (text: string): Part[] =>
  Array.from(text.match(/\S+\s*/g) ?? [], (word) => ({ text: word, key: word.trimEnd().toLowerCase() }));

function withoutLongRuns(texts: string[], memo: Memo): string[] {
  if (texts.some((text) => text.split(/\s+/, LONG_RUN + 1).length <= LONG_RUN)) return texts;
  const [a, b] = texts.map((text) => memo('spaced words', text, () => splitWords(text)));
  const runs = align(a, b);
  if (!runs.some(({ shared, sides }) => shared && sides[0].length > LONG_RUN)) return texts;
  const shorten = (words: Part[], at: number): Part[] => [
    ...(at > 0 ? words.slice(0, CONTEXT_WORDS) : []),
    ...(at < runs.length - 1 ? words.slice(-CONTEXT_WORDS) : []),
  ];
  return [0, 1].map((side) =>
    joinParts(
      runs.flatMap(({ shared, sides: { [side]: words } }, at) =>
        shared && words.length > LONG_RUN ? shorten(words, at) : words,
      ),
    ),
  );
}

/**
 * Two texts without the sentences that both have, and without long runs of the same words. Texts that differ still
 * do, and swapping them swaps the result.
 */
export function withoutShared(whole: string[], memo: Memo): string[] {
  const [shorter, longer] = whole.map(({ length }) => length).sort((x, y) => x - y);
  if (longer > 2 * shorter + FAR_LONGER) return whole;
  const keyOf = (text: string): string => memo('folded', text, () => text.trim().replace(/\s+/g, ' ').toLowerCase());
  if (keyOf(whole[0]) === keyOf(whole[1])) return whole;
  const [a, b] = whole.map((text) => memo('sentences', text, () => sentencesOf(text)));
  const rest = withoutLongRuns(withoutSharedSentences(a, b) ?? whole, memo);
  const [keyA, keyB] = rest.map(keyOf);
  return keyA === keyB || keyA === '' || keyB === '' ? whole : rest;
}
