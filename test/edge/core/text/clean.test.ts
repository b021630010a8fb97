import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { acceptText, cleanText, isTooLong, MAX_CHARACTERS, TextTooLong } from '../../../../edge/core/text/clean.ts';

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

test('the limit holds after NFKC as well as before it', () => {
  const [within, beyond] = ['\ufdfa'.repeat(1777), '\ufdfa'.repeat(1778)];
  expect([isTooLong(within), isTooLong(beyond)]).toEqual([false, true]);
  expect(acceptText(within, 'text')).toHaveLength(18 * 1777);
  expect(() => acceptText(beyond, 'text')).toThrow(TextTooLong);
  expect(() => acceptText(beyond, 'text')).toThrow(/text has more than 32000 characters once/);
});

test('no long run of marks is ever normalised, whatever hides it', async () => {
  const normalize = vi.spyOn(String.prototype, 'normalize');
  const marks = fc.array(fc.constantFrom('\u0301', '\u0316', '\u0344', '\u0f73', '\uff9e', '\u200d', '\u034f'), {
    minLength: 2,
  });
  const property = fc.property(marks, (unit) => {
    normalize.mockClear();
    const cleaned = cleanText(`a${unit.join('').repeat(2000)}`);
    expect(normalize.mock.contexts.map((text) => text.length <= 31)).toEqual([true]);
    expect(cleanText(cleaned)).toBe(cleaned);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
  normalize.mockRestore();
});
