import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../edge/core/random.ts';
import { adadelta } from '../../../training/fit/adadelta.ts';
import { createDropout } from '../../../training/fit/dropout.ts';
import { crossEntropy } from '../../../training/fit/elmo-task.ts';
import { packLanes } from '../../../training/fit/lstm.ts';
import { tfOps } from '../../../training/fit/tf-ops.ts';
import { packSequences } from '../../../training/fit/tf-sequences.ts';
import { tf } from '../../../training/tf.ts';
import { largestDifference } from '../numbers.ts';

const random = (shape, seed) => tf.randomNormal(shape, 0, 0.7, 'float32', seed);
const LENGTHS = [2, 6, 1, 3, 1, 2];

/** The textbook's LSTM, on one sequence at a time. */
function plainLstm(x, kernel, bias, direction, lengths) {
  const inOrder = (list) => (direction === 'forward' ? list : list.toReversed());
  const states = tf.split(x, lengths).flatMap((sequence) => {
    let [c, h] = [tf.zeros([1, 4]), tf.zeros([1, 4])];
    const own = inOrder([...Array(sequence.shape[0]).keys()]).map((at) => {
      const [i, g, f, o] = tf.split(
        tf
          .concat([sequence.slice(at, 1), h], 1)
          .matMul(kernel)
          .add(bias),
        4,
        1,
      );
      c = f.sigmoid().mul(c).add(i.sigmoid().mul(g.tanh()));
      h = o.sigmoid().mul(c.tanh());
      return h;
    });
    return inOrder(own);
  });
  return tf.concat(states);
}

function lanedLstm(x, kernel, bias, direction, lengths) {
  const o = tfOps(new Map(Object.entries({ 'l.kernel': kernel, 'l.bias': bias })));
  return packSequences(o, lengths).lstm('l', x, direction);
}

test.each([
  ['forward', LENGTHS],
  ['backward', LENGTHS],
  ['forward', Array(15).fill(1)],
])('sequences that share lanes get their own %s states and gradients', (direction, lengths) => {
  const inputs = [random([15, 3], 1), random([7, 16], 2), random([16], 3)];
  const [laned, plain] = [lanedLstm, plainLstm].map((lstm) =>
    tf.valueAndGrads((...values) => lstm(...values, direction, lengths))(inputs, random([15, 4], 4)),
  );
  expect(largestDifference(laned.value.dataSync(), plain.value.dataSync())).toBeLessThan(1e-5);
  for (const [index, gradient] of laned.grads.entries())
    expect(largestDifference(gradient.dataSync(), plain.grads[index].dataSync())).toBeLessThan(1e-4);
});

test('lanes hold every sequence, with a gap before each but the first', async () => {
  const property = fc.property(fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 }), (lengths) => {
    const { steps, lanes, starts } = packLanes(lengths);
    const cells = lengths.flatMap((length, index) => Array.from({ length }, (_, at) => starts[index] + at * lanes));
    expect(new Set(cells).size).toBe(cells.length);
    expect(Math.max(...cells)).toBeLessThan(steps * lanes);
    for (const start of starts) expect(cells).not.toContain(start - lanes);
  });
  await fc.assert(property, { seed: 1 });
  expect(packLanes(LENGTHS).lanes).toBe(3);
});

test("the sampled loss and its gradient are a softmax's", () => {
  const inputs = [random([3, 1], 1), random([3, 5], 2)];
  const stock = (right, wrong) =>
    tf
      .logSumExp(tf.concat([right, wrong], 1), 1, true)
      .sub(right)
      .mean();
  const [ours, theirs] = [crossEntropy, stock].map((loss) => tf.valueAndGrads(loss)(inputs));
  const numbers = ({ value, grads }) => [value, ...grads].flatMap((tensor) => [...tensor.dataSync()]);
  expect(largestDifference(numbers(ours), numbers(theirs))).toBeLessThan(1e-6);
});

test("Adadelta takes the steps of Zeiler's algorithm", () => {
  const weight = tf.variable(tf.tensor([0]));
  const optimizer = adadelta(new Map([['w', weight]]), 0);
  let [expected, square, changes] = [0, 0, 0];
  for (const [index, gradient] of [0.5, -0.1, 0.3].entries()) {
    optimizer.update(new Map([['w', tf.tensor([gradient])]]), index + 1, () => 3);
    square = 0.95 * square + 0.05 * gradient ** 2;
    const change = (Math.sqrt(changes + 1e-8) / Math.sqrt(square + 1e-8)) * gradient;
    changes = 0.95 * changes + 0.05 * change ** 2;
    expected -= 3 * change;
    expect(weight.dataSync()[0] / expected).toBeCloseTo(1, 4);
  }
});

test('dropout keeps the mean, and follows its seed alone', () => {
  const thinned = (drop, seed) => drop(tf.ones([100, 100]), seededRandom(seed)).dataSync();
  const [drop, resumed] = [createDropout(0.5), createDropout(0.5)];
  const values = thinned(drop, 1);
  expect(new Set(values)).toEqual(new Set([0, 2]));
  expect(values.reduce((sum, value) => sum + value) / values.length).toBeCloseTo(1, 1);
  expect(largestDifference(thinned(drop, 2), values)).toBe(2);
  expect(largestDifference(thinned(drop, 3), thinned(resumed, 3))).toBe(0);
});
