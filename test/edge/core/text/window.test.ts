import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitWindow } from '../../../../edge/core/text/window.ts';

const seeded = { seed: 1, numRuns: 1000 };
const ids = fc.array(fc.nat(3), { maxLength: 40, size: 'max' });
const pairs = fc.tuple(ids, ids, ids, ids).map(([start, a, b, end]) => [
  [...start, ...a, ...end],
  [...start, ...b, ...end],
]);
const budgets = fc.integer({ min: 8, max: 120 });
const count = (length, from = 0) => Array.from({ length }, (_, index) => from + index);

test('a window fits its budget, empties no text, and says when it cut', async () => {
  const property = fc.property(pairs, budgets, ([a, b], budget) => {
    const window = fitWindow(a, b, budget);
    expect(window.a.length + window.b.length).toBeLessThanOrEqual(budget);
    expect(window.truncated).toBe(window.a.length < a.length || window.b.length < b.length);
    expect([window.a.length > 0, window.b.length > 0]).toEqual([a.length > 0, b.length > 0]);
  });
  await fc.assert(property, seeded);
});

test('swapping the texts swaps the window', async () => {
  const property = fc.property(pairs, budgets, ([a, b], budget) => {
    const window = fitWindow(a, b, budget);
    expect(fitWindow(b, a, budget)).toEqual({ ...window, a: window.b, b: window.a });
  });
  await fc.assert(property, seeded);
});

test('texts that differ are never read as equal', async () => {
  const property = fc.property(pairs, budgets, ([a, b], budget) => {
    const window = fitWindow(a, b, budget);
    expect(window.a.join() === window.b.join()).toBe(a.join() === b.join());
  });
  await fc.assert(property, seeded);
});

test('one change deep in a long text is read in its context', () => {
  const a = count(2000);
  const window = fitWindow(a, a.with(1500, -1), 252);
  expect(window).toEqual({
    a: count(33, 1484),
    b: count(33, 1484).with(16, -1),
    truncated: true,
    hidesDifference: false,
  });
});

test('with nothing shared, the longer text loses its tail', () => {
  expect(fitWindow(count(10), count(900, 50), 252)).toEqual({
    a: count(10),
    b: count(242, 50),
    truncated: true,
    hidesDifference: true,
  });
});
