import { expect, test } from 'vitest';
import { duration } from '../../../edge/core/duration.ts';

test('what rounds up carries into the next unit', () => {
  expect([0, 59.5, 719.5, 3599.5, 7190, Number.NaN].map(duration)).toEqual([
    '0s',
    '1m0s',
    '12m0s',
    '1h0m',
    '2h0m',
    '?',
  ]);
});
