import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../edge/core/random.ts';
import { cleanText } from '../../../edge/core/text/clean.ts';
import { splitByText } from '../../../training/data/split-by-text.ts';

const pair = (a, b, label) => ({ text_a: `text ${a}`, text_b: `text ${b}`, label, target: label, source: 'mine' });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const separate = (count, labelOf = (index) => index % 2) => many(count, (i) => pair(`a${i}`, `b${i}`, labelOf(i)));

function fromPool(count, texts, seed) {
  const random = seededRandom(seed);
  return many(count, (index) => pair(Math.floor(random() * texts), Math.floor(random() * texts), index % 2));
}

/** Splits, and checks all that every split promises. */
function soundSplit(examples, seed = 1) {
  const split = splitByText(examples, seed);
  const parts = [split.train, split.validation, split.test];
  const texts = parts.flatMap((part) => [
    ...new Set(part.flatMap(({ text_a, text_b }) => [text_a, text_b]).map((text) => cleanText(text).toLowerCase())),
  ]);
  expect(new Set(texts).size).toBe(texts.length);
  expect(new Set(parts.flat()).size + split.setAside).toBe(examples.length);
  for (const part of parts) expect(new Set(part.map(({ label }) => label)).size).toBe(2);
  return split;
}

test('separate pairs are split 70 : 15 : 15, by the seed, with none set aside', () => {
  const examples = separate(1000);
  const split = soundSplit(examples);
  expect([split.train.length, split.validation.length, split.test.length, split.setAside]).toEqual([700, 150, 150, 0]);
  expect(splitByText(examples, 1)).toEqual(split);
  expect(splitByText(examples, 2).test).not.toEqual(split.test);
});

test('texts that differ in case, spacing or Unicode form stay together', () => {
  const examples = many(100, (i) => [
    pair(`café ${i}`, `x${i}`, 0),
    pair(`y${i}`, `  CAFE\u0301\u200b ${i} `, 1),
  ]).flat();
  expect(soundSplit(examples).setAside).toBe(0);
});

test('a chain is cut in a few places', () => {
  const split = soundSplit(many(1000, (i) => pair(i, i + 1, i % 2)));
  expect(split.setAside).toBeLessThanOrEqual(4);
  expect(Math.min(split.validation.length, split.test.length)).toBeGreaterThan(110);
});

test('clusters that hang together by single pairs are cut at those pairs', () => {
  const cluster = (c) => many(28, (i) => pair(`${c}.${i % 7}`, `${c}.${(i + 1 + Math.floor(i / 7)) % 7}`, i % 2));
  const examples = many(20, (c) => [...cluster(c), pair(`${c}.0`, `${(c + 1) % 20}.3`, 0)]).flat();
  expect(soundSplit(examples).setAside).toBeLessThanOrEqual(4);
});

test('pairs from a small pool of texts lose fewer than dealing texts at random would', () => {
  // Dealing 52 : 24 : 24 of the texts gives parts of the right sizes and keeps 39% of the pairs.
  const split = soundSplit(fromPool(1000, 150, 3));
  expect(split.setAside).toBeLessThan(480);
  expect(Math.min(split.validation.length, split.test.length)).toBeGreaterThan(50);
});

test('a rare class reaches every part', () => {
  for (const seed of [1, 2, 3])
    expect(
      soundSplit(
        separate(500, (i) => (i < 5 ? 1 : 0)),
        seed,
      ).setAside,
    ).toBe(0);
});

test('any pool gives a sound split', async () => {
  const sizes = [fc.integer({ min: 100, max: 400 }), fc.integer({ min: 30, max: 900 }), fc.nat()] as const;
  const property = fc.property(...sizes, (count, texts, seed) => void soundSplit(fromPool(count, texts, seed), seed));
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ['no pairs', [], /at least 50 labelled pairs, but got 0/],
  ['too few pairs', separate(49), /at least 50 labelled pairs, but got 49/],
  ['one class', separate(60, () => 1), /Every pair has the label 1.*differ in meaning/],
  ['almost one class', separate(60, (i) => (i < 2 ? 1 : 0)), /Only 2 of the pairs have the label 1/],
  ['one text in every pair', many(60, (i) => pair('hub', i, i % 2)), /cannot be split.*other texts/],
])('%s is an error', (_, examples, message) => {
  expect(() => splitByText(examples, 1)).toThrow(message);
});
