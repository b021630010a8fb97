import * as ort from 'onnxruntime-web';
import { createEngine } from '../../edge/core/engine.ts';
import { jointSequence } from '../../edge/core/models/knowing/pair-encoder.ts';
import { single } from '../../edge/core/text/tokenizer.ts';
import type { Pair } from '../../edge/core/types.ts';
import { nodeHost } from '../../edge/node/host.ts';
import { openStockEncoder } from '../../training/evaluate/stock-encoder.ts';

export interface Timing {
  name: string;
  meanMs: number;
  medianMs: number;
  /** Its total time over that of the stock graph reading each pair as one sequence. */
  ratio: number;
}

export interface CheckBenchOptions {
  pairs: readonly Pair[];
  /** Other pairs, run first, so that nothing that is timed has been seen before. */
  warmUp: readonly Pair[];
  artifacts?: string;
}

/**
 * Times each English model's whole check on one WASM thread beside the stock int8 MiniLM-L6 graph. The contenders take turns on each pair.
 * The stock graph is given its token ids for nothing, and we pay for clean-up, tokenizing and retrieval.
 */
export async function measureCheck({ pairs, warmUp, artifacts }: CheckBenchOptions): Promise<Timing[]> {
  const engine = createEngine(await nodeHost({ runtime: 'wasm', artifacts }));
  const stock = await openStockEncoder(ort, 'model_quantized.onnx');
  const english = (await engine.models()).filter(({ language }) => language === 'en');
  const ours = (pair: Pair) =>
    english.flatMap(({ id: model }) =>
      [false, true].map((verify) => [
        verify ? model : `${model}, verify: false`,
        async () => (await engine.session({ model, verify })).checkMany([pair]),
      ]),
    );

  function contenders(pair: Pair): Record<string, () => Promise<unknown>> {
    const [a, b] = [pair.text_a, pair.text_b].map(stock.tokenizer.encode);
    const { ids, type_ids } = jointSequence(stock.tokenizer, a, b);
    return {
      'stock graph, the pair as one sequence': () => stock.states(ids, type_ids),
      'stock graph, each text alone': async () => [
        await stock.states(single(stock.tokenizer, a)),
        await stock.states(single(stock.tokenizer, b)),
      ],
      ...Object.fromEntries(ours(pair)),
    };
  }

  for (const pair of warmUp) for (const run of Object.values(contenders(pair))) await run();
  const times = new Map<string, number[]>();
  for (const pair of pairs) {
    for (const [name, run] of Object.entries(contenders(pair))) {
      const started = performance.now();
      await run();
      times.set(name, [...(times.get(name) ?? []), performance.now() - started]);
    }
  }

  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
  const [baseline] = times.values();
  return [...times].map(([name, values]) => ({
    name,
    meanMs: mean(values),
    medianMs: values.toSorted((x, y) => x - y)[values.length >> 1],
    ratio: mean(values) / mean(baseline),
  }));
}
