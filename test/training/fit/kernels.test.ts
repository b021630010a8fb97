import { describe, expect, test, vi } from 'vitest';
import { seededRandom } from '../../../edge/core/random.ts';
import { hasKernels } from '../../../training/fit/fused.ts';
import { fastDense, gelu, layerNorm } from '../../../training/fit/gradients.ts';
import { packTokens, tfOps, withWeights } from '../../../training/fit/tf-ops.ts';
import { packSequences } from '../../../training/fit/tf-sequences.ts';
import { MATCHINGS, sidesOf } from '../../../training/models/matching.ts';
import { firstToken } from '../../../training/models/ops.ts';
import { randomTransformer } from '../../../training/models/random-transformer.ts';
import { highway } from '../../../training/models/sequences.ts';
import { transformer } from '../../../training/models/transformer.ts';
import { tf, toTensor } from '../../../training/tf.ts';
import { largestDifference } from '../numbers.ts';

const random = (shape, seed) => tf.randomNormal(shape, 0, 1, 'float32', seed);

/** The largest error of the kernels in the value or any gradient, as a share of that tensor's largest value. */
function errorOf(layer, inputs) {
  const direction = random(layer(...inputs).shape, 9);
  const [ours, stock] = ['1', '0'].map((setting) => {
    vi.stubEnv('KNOWING_KERNELS', setting);
    const { value, grads } = tf.valueAndGrads(layer)(inputs, direction);
    return [value, ...grads].map((tensor) => tensor.dataSync());
  });
  vi.unstubAllEnvs();
  const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return Math.max(...stock.map((values, index) => largestDifference(ours[index], values) / largest(values)));
}

const lstmOver = (lengths, direction) => (x, kernel, bias) => {
  const o = tfOps(new Map(Object.entries({ 'l.kernel': kernel.mul(0.2), 'l.bias': bias })), true);
  return packSequences(o, lengths).lstm('l', x, direction);
};

const matchedBy = (matching) => (rows, perspectives) => {
  const o = tfOps(new Map());
  return MATCHINGS[matching](o, sidesOf(o, packSequences(o, [2, 9, 1, 3]), rows, 'forward'), perspectives);
};

const highwayOf = (x, ...weights) => {
  const names = ['h.gate.kernel', 'h.gate.bias', 'h.transform.kernel', 'h.transform.bias'];
  return highway(tfOps(new Map(names.map((name, index) => [name, weights[index]]))), 'h', x);
};

describe.skipIf(!hasKernels())('the kernels, which need `npm run setup:native` on a CPU', () => {
  const EXACT = 1e-5;
  const SIXTEEN_BITS = 0.015;

  test.each([
    ['a small dense layer', fastDense, [[1, 3], [3, 1], [1]], SIXTEEN_BITS],
    ['a dense layer of odd sizes', fastDense, [[3, 23, 301], [301, 67], [67]], SIXTEEN_BITS],
    ['a dense layer of several blocks', fastDense, [[40, 1100], [1100, 210], [210]], SIXTEEN_BITS],
    ['layer norm', (...inputs) => layerNorm(...inputs, 1e-12), [[5, 37], [37], [37]], EXACT],
    ['GELU', (x) => gelu(x.mul(4)), [[9, 37]], EXACT],
    ['GELU by tanh', (x) => gelu(x.mul(4), true), [[9, 37]], EXACT],
    ['a highway layer', highwayOf, [[5, 7], [7, 7], [7], [7, 7], [7]], EXACT],
    [
      'full matching',
      matchedBy('full'),
      [
        [15, 37],
        [20, 37],
      ],
      EXACT,
    ],
    [
      'attentive matching',
      matchedBy('attentive'),
      [
        [15, 37],
        [20, 37],
      ],
      EXACT,
    ],
    [
      'max-attentive matching',
      matchedBy('max-attentive'),
      [
        [15, 37],
        [3, 37],
      ],
      EXACT,
    ],
    ['a forward LSTM', lstmOver([2, 9, 1, 3], 'forward'), [[15, 7], [18, 44], [44]], SIXTEEN_BITS],
    ['a backward LSTM', lstmOver([2, 9, 1, 3], 'backward'), [[15, 7], [18, 44], [44]], SIXTEEN_BITS],
  ])('%s has the value and the gradients of stock operations', (_, layer, shapes, tolerance) => {
    const inputs = shapes.map((shape, index) => random(shape, index + 1));
    expect(errorOf(layer, inputs)).toBeLessThan(tolerance);
  });

  test('a transformer over sequences of mixed lengths has those of stock operations', () => {
    const { config, weights } = randomTransformer({ family: 'bert', words: 50, width: 24 }, seededRandom(1));
    const sequences = [5, 1, 19].map((length) => ({ ids: Array.from({ length }, (_, at) => at + length) }));
    const encode = (...tensors) => {
      const tokens = packTokens(sequences);
      const o = tfOps(new Map([...weights.keys()].map((name, index) => [name, tensors[index]])));
      return tokens.unpad(transformer(o, config, tokens));
    };
    expect(errorOf(encode, [...weights.values()].map(toTensor))).toBeLessThan(1e-4);
  });

  test("DeBERTa's attention to relative positions has those of stock operations", () => {
    const { config, weights } = randomTransformer({ family: 'bert', words: 50, width: 24 }, seededRandom(1));
    const deberta = { ...config, family: 'deberta', layers: 1, buckets: Array.from({ length: 511 }, (_, at) => at) };
    const tables = ['keys', 'queries'].map((name, seed) => [`layer.0.position_${name}`, random([511, 24], seed + 1)]);
    const fixed = [...[...weights].map(([name, weight]) => [name, toTensor(weight)]), ...tables];
    const sequences = [5, 1, 19].map((length) => ({ ids: Array.from({ length }, (_, at) => at + length) }));
    const encode = (kernel) => {
      const tokens = packTokens(sequences);
      return tokens.unpad(transformer(tfOps(new Map([...fixed, ['layer.0.qkv.kernel', kernel]])), deberta, tokens));
    };
    expect(errorOf(encode, [toTensor(weights.get('layer.0.qkv.kernel'))])).toBeLessThan(1e-4);
  });

  test('the first token alone has the state that it has among the others', () => {
    const { config, weights } = randomTransformer({ family: 'albert', words: 50, width: 24 }, seededRandom(1));
    const [first, all] = [true, false].map((firstOnly) =>
      withWeights(weights, (o) =>
        firstToken(o, transformer(o, config, packTokens([{ ids: [1, 2] }, { ids: [3, 4, 5] }]), firstOnly)).dataSync(),
      ),
    );
    expect(largestDifference(first, all)).toBeLessThan(EXACT);
  });

  test('products keep rows of any scale, and never overflow', () => {
    const scales = [0, 1e-12, 1, -1e12];
    const x = tf.ones([4, 4096]).mul(tf.tensor(scales, [4, 1]));
    const sums = fastDense(x, tf.ones([4096, 1]), tf.zeros([1])).dataSync();
    expect(sums[0]).toBe(0);
    for (const row of [1, 2, 3]) expect(sums[row] / scales[row] / 4096).toBeCloseTo(1, 1);
  });

  test('a value that is not a number stays one, so that a diverged run is stopped', () => {
    expect(fastDense(tf.tensor([[1, Number.NaN]]), tf.ones([2, 1]), tf.zeros([1])).dataSync()[0]).toBeNaN();
  });
});
