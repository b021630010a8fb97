import { expect, test } from 'vitest';
import { sigmoid } from '../../../edge/core/models/probability.ts';
import { seededRandom } from '../../../edge/core/random.ts';
import { fitLogistic } from '../../../training/fit/calibrate.ts';

function fitted(slope, bias) {
  const random = seededRandom(1);
  const logits = Array.from({ length: 4000 }, () => 12 * random() - 6);
  return fitLogistic(
    logits,
    logits.map((logit) => ({ label: Number(random() < sigmoid(slope * logit + bias)) })),
  );
}

test('the fit finds the line that made the labels', () => {
  expect(fitted(0.5, -1)).toEqual({ slope: expect.closeTo(0.5, 1), bias: expect.closeTo(-1, 0.7) });
});

test('a signal that runs backwards gets no weight', () => {
  expect(fitted(-1, 0).slope).toBe(0);
});
