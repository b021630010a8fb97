import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../edge/core/random.ts';
import { bootstrap, pairedBootstrap } from '../../../edge/evaluation/bootstrap.ts';
import { calibrationError, reliabilityCurve } from '../../../edge/evaluation/calibration.ts';
import {
  accuracy,
  balancedAccuracy,
  f1,
  precision,
  recall,
  type Scored,
} from '../../../edge/evaluation/classification.ts';
import { mcNemar } from '../../../edge/evaluation/mcnemar.ts';
import {
  auc,
  bestF1Threshold,
  precisionRecallCurve,
  thresholdForPrecision,
} from '../../../edge/evaluation/thresholds.ts';

const scored = (positives: number[], negatives: number[]): Scored[] => [
  ...positives.map((score) => ({ score, label: 1 as const })),
  ...negatives.map((score) => ({ score, label: 0 as const })),
];
const rows = scored([0.95, 0.9, 0.5, 0.3], [0.7, 0.3, 0.2, 0.1, 0.05, 0]);
const anyScore = fc.oneof(fc.constantFrom(0, 0.25, 0.5, 1), fc.double({ min: 0, max: 1, noNaN: true }));
const anyScores = fc.array(anyScore, { minLength: 1, maxLength: 20 });
const atHalf = (sample: readonly Scored[]) => accuracy(sample, 0.5);

test('figures at a threshold, which a score equal to it reaches', () => {
  expect(accuracy(rows, 0.5)).toBeCloseTo(8 / 10);
  expect(balancedAccuracy(rows, 0.5)).toBeCloseTo((3 / 4 + 5 / 6) / 2);
  expect([precision(rows, 0.3), recall(rows, 0.3), f1(rows, 0.3)]).toEqual([4 / 6, 1, 0.8]);
});

test('with one class, what is undefined is NaN and the rest stands', () => {
  const negatives = scored([], [0.1, 0.9]);
  expect([auc(negatives), recall(negatives, 0.5), precision(negatives, 1), accuracy([], 0.5)]).toEqual(
    Array(4).fill(Number.NaN),
  );
  expect([balancedAccuracy(negatives, 0.5), f1(negatives, 0.5)]).toEqual([0.5, 0]);
  expect(bestF1Threshold(negatives)).toBeUndefined();
  expect(bootstrap(negatives, auc)).toEqual({ value: Number.NaN, low: Number.NaN, high: Number.NaN });
});

test('AUC is the share of won comparisons, with ties as half', async () => {
  await fc.assert(
    fc.property(anyScores, anyScores, (positives, negatives) => {
      const wins = positives.flatMap((p) => negatives.map((n) => (Math.sign(p - n) + 1) / 2));
      expect(auc(scored(positives, negatives))).toBeCloseTo(wins.reduce((a, b) => a + b) / wins.length, 10);
    }),
    { seed: 1 },
  );
});

describe('thresholds', () => {
  test('each point of the curve is what its threshold gives, and the best F1 is the best', async () => {
    await fc.assert(
      fc.property(anyScores, anyScores, (positives, negatives) => {
        const sample = scored(positives, negatives);
        for (const point of precisionRecallCurve(sample)) {
          expect([point.precision, point.recall]).toEqual([
            precision(sample, point.threshold),
            recall(sample, point.threshold),
          ]);
        }
        expect(bestF1Threshold(sample)?.f1).toBe(Math.max(...sample.map(({ score }) => f1(sample, score))));
      }),
      { seed: 2 },
    );
  });

  test('a wanted precision keeps the most recall, past a dip', () => {
    expect(thresholdForPrecision(rows, 1)).toMatchObject({ threshold: 0.8, recall: 0.5, accepted: 2 });
    expect(thresholdForPrecision(rows, 0.75)).toMatchObject({ threshold: 0.4, recall: 0.75 });
    expect(thresholdForPrecision(scored([0.4], [0.9]), 0.99)).toBeUndefined();
  });
});

test('calibration error weighs ten bins by size, and a score of 1 is in the last', () => {
  const sample = scored([1, 0.9], [0.95, 0.1]);
  expect(reliabilityCurve(sample).map(({ count }) => count)).toEqual([1, 3]);
  expect(calibrationError(sample)).toBeCloseTo((0.1 + 3 * (0.95 - 2 / 3)) / 4);
});

describe('bootstrap', () => {
  const random = seededRandom(3);
  const many = Array.from({ length: 400 }, (): Scored => ({ score: random() < 0.8 ? 1 : 0, label: 1 }));
  const width = ({ low, high }: { low: number; high: number }) => high - low;

  test('is seeded, and as wide as the binomial interval', () => {
    const estimate = bootstrap(many, atHalf);
    expect(bootstrap(many, atHalf)).toEqual(estimate);
    expect(width(estimate)).toBeCloseTo(2 * 1.96 * Math.sqrt((estimate.value * (1 - estimate.value)) / 400), 2);
  });

  test('gains nothing from copies within a group', () => {
    const copies = many.flatMap((row, index) => Array(4).fill({ ...row, group: `g${index}` }));
    expect(bootstrap(copies, atHalf)).toEqual(bootstrap(many, atHalf));
  });

  test('paired, sees a small steady gap that separate intervals hide', () => {
    const worse = many.map((row, index) => (index < 12 ? { ...row, score: 0 } : row));
    expect(bootstrap(worse, atHalf).high).toBeGreaterThan(bootstrap(many, atHalf).low);
    expect(pairedBootstrap({ rows: many, metric: atHalf }, { rows: worse, metric: atHalf }).low).toBeGreaterThan(0);
  });
});

test("McNemar's test is the exact binomial one", () => {
  expect(mcNemar(1, 9)).toBeCloseTo((2 * 11) / 1024, 12);
  expect([mcNemar(0, 0), mcNemar(7, 7)]).toEqual([1, 1]);
  // 100 / sqrt(10,000) is two standard deviations.
  expect(mcNemar(5100, 4900)).toBeCloseTo(0.0466, 3);
});
