// Warm checks on one WASM thread.
import * as ort from 'onnxruntime-web';
import { createEngine } from '../../edge/core/engine.ts';
import { jointSequence } from '../../edge/core/models/knowing/pair-encoder.ts';
import { single } from '../../edge/core/text/tokenizer.ts';
import type { Engine, Pair, SessionOptions } from '../../edge/core/types.ts';
import { nodeHost } from '../../edge/node/host.ts';
import { openStockEncoder } from '../../training/evaluate/stock-encoder.ts';
import { loadMix } from '../../training/recipes/mix.ts';
import { sampleChinesePairs, type Workload } from './sample-pairs.ts';
import { type Contenders, compareTimes } from './timing.ts';

const checking = (engine: Engine, options: SessionOptions, pairs: Pair[]) => async (round: number) =>
  (await engine.session(options)).checkMany([pairs[round]]);

/**
 * The default model, or those that match `only`, beside the stock int8 MiniLM-L6 graph. The stock graph is given its
 * token ids for nothing, and we pay for clean-up, tokenizing and retrieval.
 */
export async function measureCheck({
  pairs,
  warmUp,
  artifacts,
  only,
}: Workload & { only?: string }): Promise<object[]> {
  const engine = createEngine(await nodeHost({ runtime: 'wasm', artifacts }));
  const { tokenizer, states } = await openStockEncoder(ort, 'model_quantized.onnx');
  const all = [...warmUp, ...pairs];
  const tokens = all.map(({ text_a, text_b }) => [tokenizer.encode(text_a), tokenizer.encode(text_b)]);
  const joint = tokens.map(([a, b]) => jointSequence(tokenizer, a, b));
  const contenders: Contenders = {
    'stock graph, the pair as one sequence': (round) => states(joint[round].ids, joint[round].type_ids),
    async 'stock graph, each text alone'(round) {
      for (const ids of tokens[round]) await states(single(tokenizer, ids));
    },
  };
  const models = (await engine.models()).map(({ id }) => id);
  for (const model of only ? models.filter((id) => id.match(only)) : models.slice(0, 1)) {
    contenders[`${model}, verify: false`] = checking(engine, { model, verify: false }, all);
    contenders[model] = checking(engine, { model }, all);
  }
  return compareTimes(contenders, pairs.length, warmUp.length);
}

/** Chinese pairs beside English ones, both unverified. The Chinese pairs are BQ's where it is at hand. */
export async function measureChinese({ pairs, warmUp, artifacts }: Workload): Promise<object[]> {
  const engine = createEngine(await nodeHost({ runtime: 'wasm', artifacts }));
  if (!(await engine.models()).some(({ languages }) => languages.includes('zh')))
    return [{ name: 'The artifacts hold no Chinese model. Train one, and name its folder with --artifacts.' }];
  const english = [...warmUp, ...pairs];
  const sets = await loadMix({ bq: english.length }, 'validation').catch(() => undefined);
  const contenders = {
    'English, verify: false': checking(engine, { verify: false }, english),
    Chinese: checking(engine, { verify: false }, sets?.get('bq') ?? sampleChinesePairs(english.length)),
  };
  return compareTimes(contenders, pairs.length, warmUp.length);
}
