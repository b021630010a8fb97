// The peer that users run today: Xenova's ONNX export of all-MiniLM-L6-v2, untouched.
import { readFile } from 'node:fs/promises';
import type { InferenceSession } from 'onnxruntime-web';
import type { OnnxRuntime } from '../../edge/core/runtime/onnx.ts';
import { createTokenizer, type Tokenizer } from '../../edge/core/text/tokenizer.ts';
import { pretrainedFile } from '../hub.ts';

export const STOCK_ENCODER = 'Xenova/all-MiniLM-L6-v2';

export interface StockEncoder {
  tokenizer: Tokenizer;
  /** The last layer's states of one sequence, row after row. */
  states(ids: readonly number[], types?: readonly number[]): Promise<Float32Array>;
}

const read = async (file: string): Promise<Buffer> => readFile(await pretrainedFile(STOCK_ENCODER, file));

export const stockTokenizer = async (): Promise<Tokenizer> =>
  createTokenizer(JSON.parse(String(await read('tokenizer.json'))));

export async function openStockEncoder(
  ort: OnnxRuntime,
  graph: 'model.onnx' | 'model_quantized.onnx',
  options: InferenceSession.SessionOptions = {},
): Promise<StockEncoder> {
  const session = await ort.InferenceSession.create(await read(`onnx/${graph}`), options);
  const row = (values: readonly number[]) =>
    new ort.Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);
  return {
    tokenizer: await stockTokenizer(),
    async states(ids, types = ids.map(() => 0)) {
      const inputs = { input_ids: row(ids), attention_mask: row(ids.map(() => 1)), token_type_ids: row(types) };
      return (await session.run(inputs)).last_hidden_state.data as Float32Array;
    },
  };
}

/** The cosine of two texts' mean-pooled states. */
export function pooledCosine(a: Float32Array, b: Float32Array, width = 384): number {
  const [u, v] = [a, b].map((states) => {
    const sum = new Float64Array(width);
    for (let index = 0; index < states.length; index++) sum[index % width] += states[index];
    return sum;
  });
  return u.reduce((dot, value, index) => dot + value * v[index], 0) / (Math.hypot(...u) * Math.hypot(...v));
}
