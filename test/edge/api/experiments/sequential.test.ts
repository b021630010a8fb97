import { expect, test } from 'vitest';
import { EQUAL, simulate, UNEQUAL } from '../../../../build/bench/experiments/simulation.ts';
import { RATIO_ALPHA, sampleRatioP } from '../../../../edge/api/experiments/sequential.ts';
import { seededRandom } from '../../../../edge/core/random.ts';

const winners = (scenario, runs, labels) =>
  Array.from({ length: runs }, (_, seed) => simulate(scenario, labels, seed).winner);

test.each(Object.entries(EQUAL))('%s: read after every label, at most 1 run in 20 gets a winner', (_, scenario) => {
  expect(winners(scenario, 200, 2000).filter((winner) => winner !== undefined).length).toBeLessThanOrEqual(10);
});

test.each(Object.entries(UNEQUAL))('%s: the gap is found', (_, scenario) => {
  const found = winners(scenario, 50, 20_000);
  expect(found.filter((winner) => winner === 1).length).toBeGreaterThanOrEqual(48);
  expect(found).not.toContain(0);
});

test('the sample-ratio check passes a sound split at every look, however uneven its weights', () => {
  const random = seededRandom(1);
  for (const share of [0.5, 0.01]) {
    for (let run = 0; run < 20; run++) {
      const counts = [0, 0];
      let least = 1;
      for (let unit = 0; unit < 400; unit++) {
        counts[random() < share ? 0 : 1]++;
        least = Math.min(least, sampleRatioP(counts, [share, 1 - share]));
      }
      expect(least).toBeGreaterThan(RATIO_ALPHA);
    }
  }
});

test.each([
  [30, 0],
  [600, 400],
  [51_000, 49_000],
])('the sample-ratio check fails %i against %i', (...counts) => {
  expect(sampleRatioP(counts, [0.5, 0.5])).toBeLessThan(RATIO_ALPHA);
});
