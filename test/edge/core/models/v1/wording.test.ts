import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareWording } from '../../../../../edge/core/models/v1/wording.ts';
import { cleanText } from '../../../../../edge/core/text/clean.ts';

const isWord = (word) => !['pasword', 'teh'].includes(word);
const editsOf = (a, b) => compareWording(a, b, isWord).edits;

test.each([
  ['reset the password', 'reset teh pasword', { only_misspelt: true }],
  ['he was a sailor', 'he was a tailor', { misspelt: false, one_replaced: true }],
  ["I can't log in", 'I can log in', { negated: true, negation_cancels: false }],
  ['the link is not invalid', 'the link is valid', { negation_cancels: true }],
  ['guests may sign in', 'guests have to sign in', { modal_conflict: true }],
  ['guests must sign in', 'guests have to sign in', { modal_conflict: false, modal_added: false }],
  ["we'll ship it", 'we shipped it', { tense_conflict: true, inflected: true }],
  ['tea and milk', 'tea or milk', { conjunction_conflict: true }],
  ['oil mixes with water', 'water mixes with oil', { reordered_reciprocal: true }],
  ['cats chase dogs', 'dogs chase cats', { reordered: true, reordered_reciprocal: false }],
  ['delete the files', 'hey, please delete the files', { same_content: true }],
  ['delete the files', 'delete the old files', { only_added: true }],
  ['wait 2 days', 'wait two days', { literals: false }],
])('%s / %s', (a, b, expected) => {
  expect(editsOf(a, b)).toMatchObject(expected);
});

test('one edit in a long text is still one edit', () => {
  const filler = 'Nothing more is said of this here. '.repeat(400);
  expect(compareWording(`${filler}Keep it. ${filler}`, `${filler}Drop it. ${filler}`, isWord)).toMatchObject({
    changed: 2,
  });
});

test('measures stay between 0 and 1 for any texts', async () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.lorem({ maxCount: 30 })).map(cleanText);
  const property = fc.property(text, text, (a, b) =>
    Object.values(compareWording(a, b, isWord).measures).every((value) => value >= 0 && value <= 1),
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
