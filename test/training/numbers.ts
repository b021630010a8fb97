import { expect } from 'vitest';

export function largestDifference(actual, expected) {
  expect(actual.length).toBe(expected.length);
  return [...actual].reduce((most, value, index) => Math.max(most, Math.abs(value - expected[index])), 0);
}
