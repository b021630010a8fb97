// Pairs that put one word in the place of another that is related and does not mean the same.
import { seededRandom, shuffled } from '../../../edge/core/random.ts';
import { distinctPairs } from '../keys.ts';
import { mistype } from '../messy.ts';
import { type Row, row } from '../readers/reader.ts';
import { pick } from './scene.ts';

/** A longer word after one that opens a noun phrase or an infinitive. */
const SLOT = /\b(the|my|an?|our|your|to|I) ([a-z]{4,})\b/g;
const stemOf = (word: string): string => word.slice(0, 4);

/**
 * Up to `count` model-labelled pairs from texts that do not mean the same as each other. Half are a text with one word
 * taken from the like place in another. Half are single words: two of one text, or one against its typo or its plural.
 */
export function generateSubstitutions(texts: readonly string[], count: number, seed: number): Row[] {
  const random = seededRandom(seed);
  const slots = texts.flatMap((text) => [...text.matchAll(SLOT)]);
  const byOpener = Map.groupBy(slots, ([, opener]) => opener);
  const inTexts = shuffled(slots, random).flatMap(({ 0: whole, 1: opener, 2: word, input: text }) => {
    const [, , other] = pick(byOpener.get(opener) ?? [], random);
    if (text.length > 100 || stemOf(other) === stemOf(word)) return [];
    return [row(text, text.replace(whole, `${opener} ${other}`), false, { kind: 'related' })];
  });
  const alone = shuffled([...texts, ...texts], random).flatMap((text) => {
    const [a, b] = shuffled(text.toLowerCase().match(/\b[a-z]{5,}\b/g) ?? [], random);
    if (!b || stemOf(a) === stemOf(b)) return [];
    if (random() < 0.75) return [row(a, b, false, { kind: 'related' })];
    return [row(a, /[^su]s$/.test(a) ? a.slice(0, -1) : mistype(a, random), true, { kind: 'typos' })];
  });
  return [inTexts, alone].flatMap((pairs) => distinctPairs(pairs).slice(0, count / 2));
}
