import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../edge/core/random.ts';
import { generateParticulars } from '../../../training/data/generated/particulars.ts';
import { messy, mistype } from '../../../training/data/messy.ts';
import { EDITS } from '../../../training/data/taught/edits.ts';
import { teachersLogit } from '../../../training/data/taught/teachers.ts';

const THESAURUS = { opposites: new Map([['early', ['late']]]), synonyms: new Map([['parcel', ['package']]]) };
const editsOf = (kind, text) =>
  EDITS.filter((edit) => edit.kind === kind).flatMap(({ apply }) => apply(text, () => 0, THESAURUS) ?? []);

test.each([
  ['opposites', 'It came early', 'It came late'],
  ['synonyms', 'A wet parcel', 'A wet package'],
  ['negation', 'The shop is open', 'The shop is not open'],
  ['modals', 'Guests must sign', 'Guests may sign'],
  ['quantifiers', 'Wait at least a day', 'Wait at most a day'],
  ['numbers-dates', 'Room 14 please', 'Room 15 please'],
  ['digits-words', 'Add two eggs', 'Add 2 eggs'],
  ['roles', 'A train from Leeds to York', 'A train from York to Leeds'],
  ['symmetric', 'The gap between cats and dogs', 'The gap between dogs and cats'],
  ['qualifiers', 'Water the new lawn unless it rains.', 'Water the new lawn.'],
])('an edit of the kind %s makes of "%s": "%s"', (kind, text, edited) => {
  expect(editsOf(kind, text)).toEqual([edited]);
});

test('members of a list have no roles to exchange, and a word is never edited in part', () => {
  expect(editsOf('roles', 'A map of Leeds and York')).toEqual([]);
  expect(editsOf('quantifiers', 'A tall wall')).toEqual([]);
});

test('a typo changes one word, and messy pairs keep their labels and some text', () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{5,9}$/), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(words, fc.nat(), (sentence, seed) => {
      const typed = mistype(sentence.join(' '), seededRandom(seed)).split(' ');
      expect(typed.filter((word, at) => word !== sentence[at])).toHaveLength(1);
      const [sent] = messy([{ text_a: '?', text_b: sentence.join(' '), label: 1, target: 0.8 }], seededRandom(seed));
      expect(sent).toMatchObject({ label: 1, target: 0.8, text_a: expect.stringMatching(/\S/) });
    }),
    { seed: 1 },
  );
});

test('exchanging two numbers keeps a sum or a product, and changes a difference', () => {
  const wordsOf = (text) =>
    text
      .split(/[ ?.,]+/)
      .sort()
      .join();
  const exchanged = generateParticulars(3000, 1).filter(({ text_a, text_b }) => wordsOf(text_a) === wordsOf(text_b));
  const labels = (word) => new Set(exchanged.filter(({ text_a }) => text_a.includes(word)).map(({ label }) => label));
  expect([' plus ', ' times ', ' minus ', 'replace '].map(labels)).toEqual(
    [[1], [1], [0], [0]].map((one) => new Set(one)),
  );
});

test("the teachers' cosine can say no, and cannot outvote a contradiction", () => {
  const [entails, contradicts] = [
    [-3, 4, -1],
    [5, -3, -2],
  ];
  const said = (cosine, logits) => teachersLogit({ cosine, inferences: [...logits, ...logits] });
  expect(said(0.9, entails)).toBeGreaterThan(3);
  expect(said(0.1, entails)).toBeLessThan(0);
  expect(said(1, contradicts)).toBeLessThan(-3);
});
