// Our transformers against the originals.
import * as ort from 'onnxruntime-node';
import { expect, test } from 'vitest';
import { jointSequence } from '../../../edge/core/models/knowing/pair-encoder.ts';
import { cleanText } from '../../../edge/core/text/clean.ts';
import { createTokenizer, single } from '../../../edge/core/text/tokenizer.ts';
import { openStockEncoder, STOCK_ENCODER } from '../../../training/evaluate/stock-encoder.ts';
import { packTokens, withWeights } from '../../../training/fit/tf-ops.ts';
import { loadPretrained } from '../../../training/models/pretrained.ts';
import { classify, transformer } from '../../../training/models/transformer.ts';
import { isNative } from '../../../training/tf.ts';
import AWKWARD from '../../awkward-strings.json' with { type: 'json' };
import { needPretrained } from '../../hub.ts';
import { largestDifference } from '../numbers.ts';
import ALBERT from './fixtures/albert.json' with { type: 'json' };
import DEBERTA from './fixtures/deberta.json' with { type: 'json' };

/** The portable back end takes seconds a token, so it checks the shortest pair alone. */
const affordable = (pairs) => (isNative ? pairs : pairs.slice(0, 1));

async function load(context, { source, pairs, awkwardIds }) {
  await needPretrained(context, source);
  const model = await loadPretrained(source);
  const tokenizer = createTokenizer(model.tokenizer);
  expect(AWKWARD.map((text) => tokenizer.encode(cleanText(text)))).toEqual(awkwardIds);
  const sequences = pairs.map(({ a, b }) => jointSequence(tokenizer, tokenizer.encode(a), tokenizer.encode(b)));
  expect(sequences.map(({ ids }) => ids)).toEqual(pairs.map(({ ids }) => ids));
  return { ...model, sequences: affordable(sequences), expected: affordable(pairs).flatMap(({ output }) => output) };
}

test("BERT on a ragged batch matches Xenova's float ONNX within 1e-4", async (context) => {
  const source = 'sentence-transformers/all-MiniLM-L6-v2';
  await needPretrained(context, source);
  await needPretrained(context, STOCK_ENCODER, ['tokenizer.json', 'onnx/model.onnx']);
  const { config, weights } = await loadPretrained(source);
  const stock = await openStockEncoder(ort, 'model.onnx');
  const sequences = AWKWARD.slice(0, isNative ? undefined : 2).map((text) => ({
    ids: single(stock.tokenizer, stock.tokenizer.encode(text)),
  }));

  const ours = withWeights(weights, (o) => {
    const tokens = packTokens(sequences);
    return tokens.unpad(transformer(o, config, tokens)).dataSync();
  });
  const theirs = [];
  for (const { ids } of sequences) theirs.push([...(await stock.states(ids))]);
  expect(largestDifference(ours, theirs.flat())).toBeLessThan(1e-4);
});

test("DeBERTa's ids and logits match Hugging Face transformers'", async (context) => {
  const { config, weights, sequences, expected } = await load(context, DEBERTA);
  const ours = withWeights(weights, (o) => classify(o, config, packTokens(sequences)).dataSync());
  expect(largestDifference(ours, expected)).toBeLessThan(1e-3);
});

test("ALBERT's ids and states match Hugging Face transformers'", async (context) => {
  const { config, weights, sequences, expected } = await load(context, ALBERT);
  const states = withWeights(weights, (o) => transformer(o, config, packTokens(sequences)).arraySync());
  const ours = sequences.flatMap(({ ids }, row) =>
    [0, ids.length - 1].flatMap((token) => states[row][token].slice(0, 16)),
  );
  expect(largestDifference(ours, expected)).toBeLessThan(1e-3);
});
