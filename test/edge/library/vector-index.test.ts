import { expect, test } from 'vitest';
import { seededRandom } from '../../../edge/core/random.ts';
import { exactIndex } from '../../../edge/core/tasks/neighbours.ts';
import { indexFor } from '../../../edge/library/vector-index.ts';

test('the index for big files finds nearly all that an exact search does', async () => {
  const random = seededRandom(1);
  const [index, exact] = [await indexFor(100_000), exactIndex()];
  let [found, total] = [0, 0];
  for (let id = 0; id < 1500; id++) {
    const point = Float32Array.from({ length: 24 }, () => random() - 0.5);
    const vector = point.map((value) => value / Math.hypot(...point));
    const [near, nearest] = [index.nearest(vector, 4), exact.nearest(vector, 4)];
    found += near.filter((a) => nearest.some((b) => a.id === b.id && Math.abs(a.cosine - b.cosine) < 1e-3)).length;
    total += nearest.length;
    for (const each of [index, exact]) each.add(id, vector);
  }
  expect(found / total).toBeGreaterThan(0.98);
});
