import { expect, test } from 'vitest';
import { seededRandom } from '../../../../edge/core/random.ts';
import { quantized } from '../../../../edge/core/vectors.ts';
import { signIndex } from '../../../../edge/library/cache/sign-index.ts';

const random = seededRandom(1);
const noise = (length) => Float32Array.from({ length }, () => random() + random() + random() - 1.5);
const itemOf = (floats) => ({ floats, vector: quantized(floats), specifics: 0 });

test.each([384, 300])('finds a vector of %d numbers from another at a cosine of 0.8, until it is deleted', (length) => {
  const items = Array.from({ length: 2000 }, () => itemOf(noise(length)));
  const index = signIndex();
  for (const item of items) index.add(item);
  for (const item of items.slice(0, 100)) index.delete(item);
  const isFound = (item) => {
    const query = itemOf(noise(length).map((value, at) => 0.6 * value + 0.8 * item.floats[at]));
    return index.near(query, 8).includes(item);
  };
  expect(items.slice(0, 100).filter(isFound)).toEqual([]);
  expect(items.slice(-200).filter(isFound)).toHaveLength(200);
});
