import { expect, test } from 'vitest';
import { dense, gelu, layerNorm } from '../../../training/fit/gradients.ts';
import { packTokens } from '../../../training/fit/tf-ops.ts';
import { tf } from '../../../training/tf.ts';
import { largestDifference } from '../numbers.ts';

const STEP = 1e-2;
const random = (shape, seed) => tf.randomNormal(shape, 0, 1, 'float32', seed);

/** Attention-like use of the packing: each token gets the sum of its own sequence, with the padding masked. */
function throughPadding(rows) {
  const tokens = packTokens([{ ids: [0, 0] }, { ids: [0, 0, 0] }]);
  const padded = tokens.pad(rows);
  return tokens.unpad(padded.mul(padded.mul(tokens.mask.expandDims(2)).sum(1, true)));
}

test.each([
  ['dense', dense, [[2, 3, 4], [4, 5], [5]]],
  ['layer norm', (x, gain, bias) => layerNorm(x, gain, bias, 1e-12), [[3, 6], [6], [6]]],
  ['GELU', (x) => gelu(x), [[4, 5]]],
  ['GELU by tanh', (x) => gelu(x, true), [[4, 5]]],
  ['padding and unpadding', throughPadding, [[5, 3]]],
])('the gradient of %s matches central differences', (_, layer, shapes) => {
  const inputs = shapes.map((shape, index) => random(shape, index + 1));
  const direction = random(layer(...inputs).shape, 9);
  const loss = (...values) =>
    layer(...values)
      .mul(direction)
      .sum();

  tf.grads(loss)(inputs).forEach((gradient, which) => {
    const values = inputs[which].dataSync();
    const lossAt = (index, change) =>
      loss(...inputs.with(which, tf.tensor(values.with(index, values[index] + change), shapes[which]))).dataSync()[0];
    const numeric = Array.from(values, (_, index) => (lossAt(index, STEP) - lossAt(index, -STEP)) / (2 * STEP));
    expect(largestDifference(gradient.dataSync(), numeric)).toBeLessThan(2e-3);
  });
});
