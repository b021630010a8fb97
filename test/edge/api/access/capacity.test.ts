import { expect, test, vi } from 'vitest';
import { createCapacity } from '../../../../edge/api/access/capacity.ts';

test('large requests may fill half, small ones the whole, and one alone anything', () => {
  const capacity = createCapacity(100);
  const alone = capacity.lease();
  expect(alone.grow(500, true)).toBe(true);
  alone.release();
  const taken = [
    [50, true],
    [1, true],
    [50, false],
    [1, false],
  ].map((ask) => capacity.lease().grow(...ask));
  expect(taken).toEqual([true, false, true, false]);
});

test('a lease that is never released expires', ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const capacity = createCapacity(100, 1000);
  capacity.lease().grow(100, false);
  vi.advanceTimersByTime(1001);
  expect(capacity.used()).toBe(0);
});
