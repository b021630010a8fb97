// ONNX against TensorFlow.js, on batches whose texts and words have different lengths.
import { expect, test } from 'vitest';
import { textInputs, unpadded } from '../../../edge/core/models/bimpm/padding.ts';
import { createSpeller } from '../../../edge/core/models/bimpm/words.ts';
import { seededRandom } from '../../../edge/core/random.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { bimpmGraphs } from '../../../training/export/bimpm-graphs.ts';
import { dequantize, quantize } from '../../../training/export/quantize.ts';
import { withWeights } from '../../../training/fit/tf-ops.ts';
import { packTexts } from '../../../training/fit/tf-sequences.ts';
import { encodeTexts, initialBimpm, matchTexts } from '../../../training/models/bimpm.ts';
import { biLm, elmoLayers, initialElmo } from '../../../training/models/elmo.ts';
import { tf } from '../../../training/tf.ts';
import { largestDifference } from '../numbers.ts';

const ELMO = { embedding: 5, filters: 8, cells: 7, width: 6 };
const SHAPE = { characterEmbedding: 4, characterSize: 3, size: 5, perspectives: 3 };
const MODELS = {
  'with ELMo': { ...SHAPE, words: ELMO, matchings: ['full', 'attentive', 'max-attentive'] },
  original: { ...SHAPE, words: 6, matchings: ['full', 'max-pooling', 'attentive', 'max-attentive'] },
};
const TEXTS = ['ab c d', 'a', 'd abcde c c b a', 'b', 'e ab', 'c z da'].map((text) => text.split(' '));
const speller = createSpeller({ characters: [...'abcde'], words: ['a', 'ab', 'c'] });

/** New weights have many zeros, which would hide a bias or a share in the wrong place. */
function stirred(weights) {
  const random = seededRandom(3);
  for (const { data } of weights.values()) data.set(data.map((value) => value + 0.4 * (random() - 0.5)));
  return weights;
}
const elmo = stirred(initialElmo(ELMO, 7, seededRandom(1)));

async function runOnnx(runtime, { graphs, files }, texts) {
  const host = await nodeHost({ runtime, threads: 1 });
  async function run(name, inputs) {
    const weights = graphs[name].weights.map((path) => ({ path, data: files.get(path) }));
    return (await host.open({ graph: files.get(graphs[name].int8), weights })).run(inputs);
  }
  const inputs = textInputs(texts, speller);
  const { states } = await run('encoder0', { ...inputs, ...(graphs.elmo && (await run('elmo', inputs))) });
  const { logits } = await run('matcher0', { words: inputs.words, states });
  return { states: unpadded(states, texts).flatMap((rows) => [...rows]), logits: logits.data };
}

test.each(Object.keys(MODELS))(
  '%s: a padded batch gives what TensorFlow.js does, and what a pair does alone',
  async (name) => {
    const config = MODELS[name];
    const weights = stirred(initialBimpm(config, { characters: 7, words: 5 }, seededRandom(2)));
    const expected = withWeights(dequantize(quantize(new Map([...elmo, ...weights]))), (o) => {
      const texts = packTexts(o, TEXTS, speller);
      const context = encodeTexts(o, texts, config.words === ELMO ? elmoLayers(o, texts) : undefined);
      return {
        states: tf.concat(context, 1).dataSync(),
        logits: matchTexts(o, config, texts.words, context).dataSync(),
      };
    });
    expect(Math.max(...expected.logits) - Math.min(...expected.logits)).toBeGreaterThan(0.01);

    const exported = bimpmGraphs(config, [weights], config.words === ELMO ? elmo : undefined);
    for (const runtime of ['wasm', undefined]) {
      const { states, logits } = await runOnnx(runtime, exported, TEXTS);
      expect(largestDifference(states, expected.states)).toBeLessThan(1e-4);
      expect(largestDifference(logits, expected.logits)).toBeLessThan(1e-4);
    }
    const { logits } = await runOnnx('wasm', exported, [TEXTS[3], TEXTS[0]]);
    expect(logits[0]).toBeCloseTo(expected.logits[0], 4);
  },
);

test('neither direction of the language model sees the word that it is to predict', () => {
  const topOf = (text) =>
    withWeights(elmo, (o) => {
      const { forward, backward } = biLm(o, packTexts(o, [text.split(' ')], speller));
      return [forward, backward].map((layers) => layers.at(-1).arraySync());
    });
  const [one, other] = [topOf('a b c'), topOf('a de c')];
  const changed = (direction) => one[direction].map((row, at) => largestDifference(row, other[direction][at]) > 1e-5);
  expect([changed(0), changed(1)]).toEqual([
    [false, true, true],
    [true, true, false],
  ]);
});
