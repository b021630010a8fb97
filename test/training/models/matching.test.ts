// Each matching function against values worked out by hand.
import { expect, test } from 'vitest';
import { tfOps } from '../../../training/fit/tf-ops.ts';
import { packSequences } from '../../../training/fit/tf-sequences.ts';
import { MATCHINGS, multiPerspective, sidesOf } from '../../../training/models/matching.ts';
import { tf } from '../../../training/tf.ts';
import { largestDifference } from '../numbers.ts';

const o = tfOps(new Map());
const { sqrt } = Math;

// The first perspective is the plain cosine. The second doubles the first number: (x, y) becomes (2x, y).
const PERSPECTIVES = tf.tensor([
  [1, 1],
  [2, 1],
]);
const P = [
  [1, 0],
  [0, 2],
];
const Q = [
  [3, 4],
  [4, 3],
  [-1, 0],
];

/** The matching vectors of each text's words. Texts are all the first ones, then all the second ones. */
function matched(matching, texts, direction = 'forward') {
  const lengths = texts.map(({ length }) => length);
  const sides = sidesOf(o, packSequences(o, lengths), tf.tensor(texts.flat()), direction);
  return tf.split(MATCHINGS[matching](o, sides, PERSPECTIVES), lengths).map((rows) => rows.dataSync());
}

const expectClose = (actual, expected) => expect(largestDifference(actual, expected.flat())).toBeLessThan(1e-5);

test('a perspective weights both vectors before their cosine', () => {
  // (1, 1)·(3, 4) = 7, and (2, 1)·(6, 4) = 16.
  const result = multiPerspective(o, tf.tensor([[1, 1]]), tf.tensor([[3, 4]]), PERSPECTIVES);
  expectClose(result.dataSync(), [7 / (sqrt(2) * 5), 16 / (sqrt(5) * sqrt(52))]);
});

test("full matching meets the other text's last state forwards, and its first backwards", () => {
  const [p, q] = matched('full', [P, Q]);
  expectClose(p, [-1, -1, 0, 0]);
  // Against (0, 2). In the second perspective Q is (6, 4), (8, 3) and (−2, 0).
  expectClose(q, [4 / 5, 4 / sqrt(52), 3 / 5, 3 / sqrt(73), 0, 0]);
  // Against (3, 4).
  expectClose(matched('full', [P, Q], 'backward')[0], [3 / 5, 6 / sqrt(52), 4 / 5, 4 / sqrt(52)]);
});

test('attentive matching meets the mean of the other text, weighted by cosine', () => {
  const [p, q] = matched('attentive', [P, Q]);
  // (1, 0) has the cosines 0.6, 0.8 and −1, which give (6, 4.8) / 0.4 = 3·(5, 4).
  // (0, 2) has 0.8, 0.6 and 0, which give (4.8, 5) / 1.4.
  expectClose(p, [5 / sqrt(41), 10 / sqrt(116), 5 / sqrt(48.04), 5 / sqrt(117.16)]);
  // (−1, 0) has −1 and 0, which give (−1, 0) / −1 = (1, 0).
  expectClose(q.slice(4), [-1, -1]);
});

test('max-attentive matching meets the most similar state', () => {
  const [p, q] = matched('max-attentive', [P, Q]);
  // (1, 0) picks (4, 3), and (0, 2) picks (3, 4).
  expectClose(p, [4 / 5, 8 / sqrt(73), 4 / 5, 4 / sqrt(52)]);
  // (3, 4) picks (0, 2), (4, 3) picks (1, 0), and (−1, 0) picks (0, 2).
  expectClose(q, [4 / 5, 4 / sqrt(52), 4 / 5, 8 / sqrt(73), 0, 0]);
});

test("max-pooling matching keeps each perspective's own maximum", () => {
  // (3, 4) is nearest to (0, 2) in the first perspective, and to (1, 0) in the second.
  expectClose(matched('max-pooling', [P, Q])[1], [4 / 5, 6 / sqrt(52), 4 / 5, 8 / sqrt(73), 0, 0]);
});

test.each(Object.keys(MATCHINGS))(
  '%s matching never meets padding, even when every true cosine is negative',
  (name) => {
    const [a, b] = matched(name, [[[1, 0]], P, [[-3, -4]], Q]);
    expectClose(a, [-3 / 5, -6 / sqrt(52)]);
    expectClose(b, [...matched(name, [P, Q])[0]]);
  },
);
