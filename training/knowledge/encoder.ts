import { readFile } from 'node:fs/promises';
import { Tokenizer } from '@huggingface/tokenizers';
import { pretrainedFile } from '../hub.ts';

export const DEFAULT_ENCODER = 'Xenova/all-MiniLM-L6-v2';

const MAX_TOKENS = 48;
/** Vectors are cut to their first numbers. They are most of a pack's bytes, and the shipped models expect this many. */
const MAX_DIMENSIONS = 192;

/** A frozen sentence encoder. */
export interface Encoder {
  /** Recorded in the pack, because a model understands only the vectors that it was trained on. */
  name: string;
  dimensions: number;
  embed(text: string): Promise<Float32Array> | Float32Array;
}

/** Opens the int8 ONNX graph of a sentence-trained BERT, from the hub or a folder. Its vectors are mean-pooled. */
export async function openEncoder(source: string, threads?: number): Promise<Encoder> {
  const ort = await import('onnxruntime-node');
  const json = async (file: string) => JSON.parse(await readFile(await pretrainedFile(source, file), 'utf8'));
  const tokenizer = new Tokenizer(await json('tokenizer.json'), await json('tokenizer_config.json'));
  const width: number = (await json('config.json')).hidden_size;
  const dimensions = Math.min(width, MAX_DIMENSIONS);
  const graph = await pretrainedFile(source, 'onnx/model_quantized.onnx');
  const session = await ort.InferenceSession.create(graph, threads ? { intraOpNumThreads: threads } : {});
  const row = (values: number[]) => new ort.Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);

  // One text a run: dynamic int8 scales a whole batch at once, so neighbours would change a vector.
  async function embed(text: string): Promise<Float32Array> {
    const { ids } = tokenizer.encode(text);
    if (ids.length > MAX_TOKENS) ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
    const outputs = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    });
    const states = outputs.last_hidden_state.data as Float32Array;
    const sum = new Float32Array(width);
    for (let i = 0; i < states.length; i++) sum[i % width] += states[i];
    return sum.slice(0, dimensions);
  }
  return { name: source, dimensions, embed };
}
