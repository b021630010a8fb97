import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { acceptText, cleanText, MAX_CHARACTERS } from '../../../../edge/core/text/clean.ts';

const seeded = { seed: 1, numRuns: 500 };
const anyText = fc.string({ unit: 'binary' });

test('cleaning twice changes nothing more', async () => {
  await fc.assert(
    fc.property(anyText, (text) => cleanText(cleanText(text)) === cleanText(text)),
    seeded,
  );
});

test('every Unicode form of a text cleans to the same', async () => {
  const forms = fc.constantFrom('NFC', 'NFD', 'NFKC', 'NFKD');
  await fc.assert(
    fc.property(anyText, forms, (text, form) => cleanText(text.normalize(form)) === cleanText(text)),
    seeded,
  );
});

test('invisible characters and extra spaces make no difference', async () => {
  const words = fc.array(fc.stringMatching(/^[a-zé]{1,6}$/), { minLength: 1 });
  const invisible = fc.constantFrom('\u200b', '\u200d', '\ufeff', '\u00ad', '\u202e', '\0', '\ufe0f', '\u{e0041}');
  const space = fc.constantFrom('  ', '\t', '\r\n', '\u00a0', '\u3000', '\u0085');
  const property = fc.property(words, invisible, space, (list, hidden, gap) => {
    const noisy = list.map((word) => [...word.normalize('NFD')].join(hidden)).join(gap);
    expect(cleanText(`${gap}${noisy}${gap}`)).toBe(list.join(' '));
  });
  await fc.assert(property, seeded);
});

test('half an emoji becomes a replacement character', () => {
  expect(cleanText('pizza \ud83c')).toBe('pizza \ufffd');
});

test.each([
  [' \u200b\n', /text_a is empty or invisible/],
  [42, /text_a must be a string/],
  ['x'.repeat(MAX_CHARACTERS + 1), /text_a has more than 32000 characters/],
])('a text that cannot be scored is refused by its field (%#)', (text, message) => {
  expect(() => acceptText(text, 'text_a')).toThrow(message);
});

test('the limit counts characters, not UTF-16 units', () => {
  expect(acceptText('🍕'.repeat(MAX_CHARACTERS), 'text')).toHaveLength(2 * MAX_CHARACTERS);
});
