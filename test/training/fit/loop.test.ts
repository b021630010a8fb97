import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../edge/core/random.ts';
import { adamW } from '../../../training/fit/adamw.ts';
import { fitTask } from '../../../training/fit/loop.ts';
import { boundedPieces, lengthBatches, rateFactor } from '../../../training/fit/schedule.ts';
import { writeSafetensors } from '../../../training/models/safetensors.ts';
import { tf } from '../../../training/tf.ts';
import { scratchFolder } from '../../scratch.ts';
import { lineTask, RUN } from './line-task.ts';

const folder = scratchFolder();
const run = (name, changes = {}) => ({ ...RUN, checkpoint: join(folder, name), ...changes });

test('the loop learns, leaves frozen weights alone and frees its tensors', async () => {
  const before = tf.memory().numTensors;
  const { weights, history } = await fitTask(lineTask(), run('learns'));
  expect(weights.get('head.line.kernel').data[0]).toBeCloseTo(3, 1);
  expect(weights.get('head.line.bias').data[0]).toBeCloseTo(-1, 1);
  expect(weights.get('offset').data[0]).toBe(0);
  expect(history).toHaveLength(RUN.epochs);
  expect(tf.memory().numTensors).toBe(before);
});

test('pretrained weights and the head have a rate each', async () => {
  const { weights } = await fitTask({ ...lineTask(), frozen: [] }, run('rates', { backboneRate: 0.1, headRate: 0 }));
  expect(weights.get('head.line.kernel').data[0]).toBe(0);
  expect(weights.get('offset').data[0]).toBeLessThan(-0.5);
});

test('the best epoch is kept, not the last', async () => {
  const kernels = [];
  const validate = (o) => [1, 3, 2][kernels.push(o.weight('head.line.kernel').dataSync()[0]) - 1];
  const { weights } = await fitTask({ ...lineTask(), validate }, run('best', { epochs: 3 }));
  expect(weights.get('head.line.kernel').data[0]).toBe(kernels[1]);
});

test('a killed run resumes where it was, and ends exactly as one that was not killed', async () => {
  const killed = spawnSync(process.execPath, [join(import.meta.dirname, 'line-task.ts'), run('killed').checkpoint]);
  expect(killed.signal).toBe('SIGKILL');
  let steps = 0;
  const resumed = await fitTask(
    lineTask(() => steps++),
    run('killed'),
  );
  expect(steps).toBe(80 - 34);
  expect(resumed).toEqual(await fitTask(lineTask(), run('whole')));
  expect(resumed).not.toEqual(await fitTask(lineTask(), run('other seed', { seed: 2 })));
});

test("another run's checkpoint, or a newer format, is refused", async () => {
  await fitTask(lineTask(), run('taken', { epochs: 1 }));
  await expect(fitTask(lineTask(), run('taken'))).rejects.toThrow(/another recipe or other data/);
  await writeSafetensors(run('newer').checkpoint, { weights: new Map(), metadata: { knowing: '{"format":2}' } });
  await expect(fitTask(lineTask(), run('newer'))).rejects.toThrow(/has format 2/);
});

test('AdamW takes the steps of its definition', () => {
  const weight = tf.variable(tf.tensor([[1]]));
  const optimizer = adamW(new Map([['w', weight]]), 0.5);
  let [expected, mean, square] = [1, 0, 0];
  [0.5, -0.2, 4].forEach((gradient, index) => {
    optimizer.update(new Map([['w', tf.tensor([[gradient]])]]), index + 1, () => 0.1);
    const clipped = Math.min(gradient, 1);
    mean = 0.9 * mean + 0.1 * clipped;
    square = 0.999 * square + 0.001 * clipped ** 2;
    const change = mean / (1 - 0.9 ** (index + 1)) / Math.sqrt(square / (1 - 0.999 ** (index + 1)));
    expected -= 0.1 * (change + 0.5 * expected);
    expect(weight.dataSync()[0]).toBeCloseTo(expected, 5);
  });
  expect(() => optimizer.update(new Map([['w', tf.tensor([[Number.NaN]])]]), 4, () => 0.1)).toThrow(/diverged/);
});

test('AdamW leaves alone the tensor that a variable started from', () => {
  const start = tf.tensor([1]).add(0);
  adamW(new Map([['w', tf.variable(start)]]), 0).update(new Map([['w', tf.tensor([1])]]), 1, () => 0.1);
  expect(start.add(0).dataSync()[0]).toBe(1);
});

test('the rate rises through the warm-up and then falls', () => {
  expect([1, 2, 3, 5].map((step) => rateFactor(step, 5, 0.4))).toEqual([0.5, 1, 0.75, 0.25]);
});

test('batches hold every item once, beside items of similar length', () => {
  const items = Array.from({ length: 203 }, (_, index) => index);
  const batches = lengthBatches(items, 10, (item) => item, seededRandom(1));
  expect(batches.flat().sort((a, b) => a - b)).toEqual(items);
  const spreads = batches.map((batch) => Math.max(...batch) - Math.min(...batch));
  expect(spreads.reduce((sum, spread) => sum + spread) / spreads.length).toBeLessThan(203 / 3);
});

test('a long item is set apart, so that it does not pad the short ones', () => {
  expect(boundedPieces([10, 10, 12, 700, 800], (length) => length)).toEqual([[10, 10, 12], [700], [800]]);
});

test('a batch taken in pieces trains as it does whole', async () => {
  const plain = { ...lineTask(), lengthOf: () => 1, loss: (o, batch) => lineTask().loss(o, batch, () => 0) };
  const whole = await fitTask(plain, run('one piece', { epochs: 1 }));
  const pieces = await fitTask({ ...plain, lengthOf: () => 500 }, run('two pieces', { epochs: 1 }));
  expect(pieces.weights.get('head.line.kernel').data[0]).toBeCloseTo(whole.weights.get('head.line.kernel').data[0], 4);
});
