import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { pairKey, textKey } from './keys.ts';
import { type Row, row } from './readers/reader.ts';

/** A text with the intent that it was filed under. */
export interface IntentText {
  text: string;
  intent: string;
}

type Vector = Map<string, number>;

/** Each intent's nearest other intent, by the cosine of TF-IDF centroids: no model has a say in what is hard. */
export function nearestIntents(texts: readonly IntentText[]): Map<string, string> {
  const centroids = [...centroidsOf(texts)];
  const nearest = new Map<string, string>();
  for (const [intent, centroid] of centroids) {
    const others = centroids.filter(([other]) => other !== intent);
    const cosines = others.map(([, other]) => dot(centroid, other));
    if (others.length > 0) nearest.set(intent, others[cosines.indexOf(Math.max(...cosines))][0]);
  }
  return nearest;
}

/** Up to `count` pairs. Each text that is drawn meets one of its own intent and one of the nearest other intent. */
export function intentPairs(
  texts: readonly IntentText[],
  nearest: ReadonlyMap<string, string>,
  count: number,
  seed: number,
): Row[] {
  const random = seededRandom(seed);
  const byIntent = new Map<string | undefined, string[]>();
  for (const { text, intent } of texts) byIntent.set(intent, [...(byIntent.get(intent) ?? []), text]);
  const seen = new Set<string>();
  const pairWith = (anchor: IntentText, intent: string | undefined): Row | undefined => {
    const pool = byIntent.get(intent) ?? [];
    const start = Math.floor(random() * pool.length);
    const text = [...pool.slice(start), ...pool.slice(0, start)].find(
      (other) => textKey(other) !== textKey(anchor.text) && !seen.has(pairKey({ text_a: anchor.text, text_b: other })),
    );
    return text === undefined ? undefined : row(anchor.text, text, intent === anchor.intent, { group: anchor.intent });
  };
  const pairs: Row[] = [];
  for (const anchor of shuffled(texts, random)) {
    if (pairs.length + 2 > count) break;
    const [same, different] = [pairWith(anchor, anchor.intent), pairWith(anchor, nearest.get(anchor.intent))];
    if (!same || !different) continue;
    seen.add(pairKey(same)).add(pairKey(different));
    pairs.push(same, different);
  }
  return pairs;
}

function centroidsOf(texts: readonly IntentText[]): Map<string, Vector> {
  const words = texts.map(({ text }) => [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))]);
  const frequencies: Vector = new Map();
  for (const word of words.flat()) add(frequencies, word, 1);
  const sums = new Map<string, Vector>();
  texts.forEach(({ intent }, index) => {
    const sum = sums.get(intent) ?? new Map();
    sums.set(intent, sum);
    const weights = new Map(words[index].map((word) => [word, Math.log(texts.length / (frequencies.get(word) ?? 1))]));
    for (const [word, weight] of unit(weights)) add(sum, word, weight);
  });
  return new Map([...sums].map(([intent, sum]) => [intent, unit(sum)]));
}

function add(vector: Vector, word: string, amount: number): void {
  vector.set(word, (vector.get(word) ?? 0) + amount);
}

function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (const [word, weight] of a) sum += weight * (b.get(word) ?? 0);
  return sum;
}

function unit(vector: Vector): Vector {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return new Map([...vector].map(([word, weight]) => [word, weight / length]));
}
