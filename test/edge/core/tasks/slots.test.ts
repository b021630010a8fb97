import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { slotTest } from '../../../../edge/core/tasks/slots.ts';
import { createWork } from '../../../../edge/core/work.ts';

const testOf = (texts) => slotTest(texts, createWork({}));
const USERS = ['jsmith', 'jsmyth', 'a.lee', 'a.li', 'kofi'];
const rows = (template: string, values = USERS) => values.map((value) => template.replace('{}', value));

test('values differ, in one wording or two, and a rewording does not', async () => {
  const differ = await testOf([...rows('{} needs a laptop'), ...rows("Order {}'s new laptop")]);
  expect(differ('jsmith needs a laptop', 'jsmyth needs a laptop')).toBe(true);
  expect(differ('a.lee needs a laptop', "Order a.li's new laptop")).toBe(true);
  expect(differ('a.lee needs a laptop', "Order A.Lee's new laptop")).toBe(false);
});

test('a few synonyms make no template, however each is punctuated', async () => {
  const verbs = ['Enable', 'Activate', 'Start'];
  const differ = await testOf([...rows('{} the alarm', verbs), ...rows('{} the alarm!', verbs)]);
  expect(differ('Enable the alarm', 'Activate the alarm')).toBe(false);
});

test('digits are left to the test of literals', async () => {
  const differ = await testOf(rows('Buy {} pears', ['two', '2', '3', '4', '5']));
  expect(differ('Buy two pears', 'Buy 2 pears')).toBe(false);
});

test('no text differs from itself, and order does not matter', async () => {
  const text = fc.array(fc.oneof(fc.constant('go'), fc.string({ unit: 'binary', maxLength: 2 })), { maxLength: 4 });
  const texts = fc.array(
    text.map((words) => `go to ${words.join(' ')}`),
    { minLength: 2, maxLength: 40, size: 'max' },
  );
  await fc.assert(
    fc.asyncProperty(texts, async (list) => {
      const [differ, [a, b]] = [await testOf(list), list];
      return !differ(a, a) && differ(a, b) === differ(b, a);
    }),
    { seed: 1 },
  );
});
