import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { assign } from '../../../../edge/api/experiments/assignment.ts';
import { experimentsSchema } from '../../../../edge/api/experiments/declaration.ts';

const PAIR = { text_a: 'One text', text_b: 'Another' };
const declared = (fields) =>
  experimentsSchema.parse({ test: { arms: [{ model: 'a' }, { model: 'b' }], ...fields } })[0];
const seat = async (asker, pair = PAIR, fields = {}) => (await assign(declared(fields), asker, [pair]))[0];
const armsOf = (count, fields) =>
  Promise.all(Array.from({ length: count }, async (_, i) => (await seat({ user: `u${i}` }, PAIR, fields)).arm.name));

test('the unit is the user, else the key, else the pair', async () => {
  const unit = async (...args) => (await seat(...args)).unit;
  const elsewhere = { text_a: 'x', text_b: 'y' };
  expect(await unit({ user: 'u', key: 'k' })).toBe(await unit({ user: 'u' }, elsewhere));
  expect(await unit({ key: 'k' })).toBe(await unit({ key: 'k' }, elsewhere));
  expect(await unit({ key: 'k' })).not.toBe(await unit({ user: 'k' }));
  expect(await unit({})).not.toBe(await unit({}, elsewhere));
});

test('a unit is the hash that the docs give, so no release moves it', async () => {
  // printf '["test","1","user","alice"]' | sha256sum
  expect((await seat({ user: 'alice' }, PAIR, { salt: '1' })).unit).toBe('78f7c7c4ebcde500314dc4ca7e1d5258');
});

test("a swap, spaces and invisible characters keep a pair's arm", async () => {
  const text = fc.string({ unit: 'grapheme' });
  const property = fc.property(text, text, async (a, b) => {
    expect(await seat({}, { text_a: ` ${b}\u200b`, text_b: `${a}\n` })).toEqual(
      await seat({}, { text_a: a, text_b: b }),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('arms get units by their weights, and another salt deals them anew', async () => {
  const arms = [1, 3, 6].map((weight, i) => ({ model: 'abc'[i], weight }));
  const dealt = await armsOf(2000, { arms });
  for (const { model, weight } of arms) {
    expect(Math.abs(dealt.filter((arm) => arm === model).length / 2000 - weight / 10)).toBeLessThan(0.03);
  }
  const [first, second] = [await armsOf(400, {}), await armsOf(400, { salt: 'new' })];
  expect(Math.abs(first.filter((arm, i) => arm === second[i]).length / 400 - 0.5)).toBeLessThan(0.08);
});

test("raising an arm's weight takes no unit from it", async () => {
  const ramp = (weight) =>
    armsOf(300, {
      arms: [
        { model: 'a', weight: 100 - weight },
        { model: 'b', weight },
      ],
    });
  const [before, after] = [await ramp(10), await ramp(50)];
  expect(new Set(after.filter((_, i) => before[i] === 'b'))).toEqual(new Set(['b']));
});
