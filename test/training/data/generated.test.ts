import { expect, test } from 'vitest';
import { literalsDiffer } from '../../../edge/core/text/literals.ts';
import { inflect } from '../../../training/data/generated/english.ts';
import { generatePairs } from '../../../training/data/generated/generate.ts';
import { NEAR_COPIES, REVERSALS } from '../../../training/data/generated/templates.ts';
import { pairKey } from '../../../training/data/keys.ts';

const pairs = generatePairs(4000, 7);
const ofKind = (kind) => pairs.filter((pair) => pair.kind === kind);
const sortedWords = (text) => text.toLowerCase().match(/\w+/g).sort();

test('the seed decides the pairs', () => {
  expect(generatePairs(50, 7)).toEqual(pairs.slice(0, 50));
  expect(generatePairs(50, 8)).not.toEqual(pairs.slice(0, 50));
});

test('pairs are distinct and balanced, and every template is used under its own label', () => {
  expect(new Set(pairs.map(pairKey)).size).toBe(4000);
  expect(pairs.filter(({ label }) => label === 1)).toHaveLength(2000);
  for (const [label, kinds] of [REVERSALS, NEAR_COPIES].entries()) {
    for (const [kind, templates] of Object.entries(kinds)) {
      expect(new Set(ofKind(kind).map((pair) => pair.label))).toEqual(new Set([label]));
      expect(new Set(ofKind(kind).map((pair) => pair.group)).size).toBe(new Set(templates).size);
    }
  }
});

test('the two texts differ, and are whole sentences with no trace of a template', () => {
  for (const { text_a, text_b } of pairs) {
    expect(text_a).not.toBe(text_b);
    for (const text of [text_a, text_b]) {
      expect(text).toMatch(/^[A-Z\d].*[.?!]$/);
      expect(text).not.toMatch(/[[\]{}|~]|undefined| [ .,?]/);
    }
  }
});

test('both labels have their share of questions', () => {
  for (const label of [0, 1]) {
    const questions = pairs.filter((pair) => pair.label === label && pair.text_a.includes('?'));
    expect(questions.length).toBeGreaterThan(400);
  }
});

test('an edit does what its kind says', () => {
  for (const { text_a, text_b } of ofKind('clause-order').filter(({ group }) => group !== 'clause-order-6')) {
    expect(sortedWords(text_a)).toEqual(sortedWords(text_b));
  }
  expect(ofKind('numbers-dates').filter(({ text_a, text_b }) => !literalsDiffer(text_a, text_b))).toEqual([]);
  expect(ofKind('digits-words').filter(({ text_a, text_b }) => literalsDiffer(text_a, text_b))).toEqual([]);
});

test.each([
  ['go to', 'goes to', 'going to', 'went to', 'gone to'],
  ['top up', 'tops up', 'topping up', 'topped up', 'topped up'],
  ['copy', 'copies', 'copying', 'copied', 'copied'],
  ['display', 'displays', 'displaying', 'displayed', 'displayed'],
  ['freeze', 'freezes', 'freezing', 'froze', 'frozen'],
  ['attach', 'attaches', 'attaching', 'attached', 'attached'],
])('%s is inflected', (verb, ...forms) => {
  expect(['s', 'ing', 'past', 'done'].map((form) => inflect(verb, form))).toEqual(forms);
});

test.each([-1, 1.5, Number.NaN, 1e9])('a count of %d is an error', (count) => {
  expect(() => generatePairs(count, 1)).toThrow(/whole number of pairs/);
});
