// training/models/transformer.ts, as calls of the kernel. Several sequences may lie one after another in the rows.
import type { TransformerNetwork } from '../../artifacts/network.ts';
import type { Loaded } from './memory.ts';

/** `states` are a layer's input and output, `narrow` is as wide as they are, and `wide` is wider. */
export type Area = 'states' | 'narrow' | 'wide' | 'rounded' | 'attention' | 'buckets';

export const widthOf = ({ tensors, layers }: TransformerNetwork): number => tensors[`${layers[0]}.qkv.kernel`].shape[0];

/** The bytes of each area, as edge/kernels asks for them. */
export function areaSizes(network: TransformerNetwork): Record<Area, number> {
  const { tokens, tensors, headWidth } = network;
  const widest = Math.max(
    ...Object.entries(tensors).flatMap(([name, { shape }]) => (name.endsWith('.kernel') ? shape : [])),
  );
  const rows = (width: number): number => (tokens + 4) * width * 4;
  return {
    states: rows(widthOf(network)),
    narrow: rows(widthOf(network)),
    wide: rows(widest),
    rounded: 64 * widest * 2,
    attention: (tokens + 7 * headWidth + 8) * (tokens + 32) * 4,
    buckets: 2 * tokens * 4,
  };
}

export interface Transformer {
  /**
   * From embeddings, which are the sum of `narrow` and `states`, to the last `states`. With `firstOnly` these have one
   * row for each sequence, which spares most of the last layer.
   */
  encode(lengths: number[], firstOnly: boolean): void;
  /** The logits of one row of `states`. */
  classify(row: number): Float32Array;
}

export function transformerOf(
  network: TransformerNetwork,
  { kernel, areas, floats, addressOf }: Loaded<Area>,
): Transformer {
  const { tensors, layers, headWidth, epsilon, buckets } = network;
  const { states, narrow, wide } = areas;
  const width = widthOf(network);
  new Int32Array(floats.buffer, areas.buckets).set(buckets ?? []);

  /** The columns from `first` to `end` of a layer, or all of them. */
  function dense(name: string, x: number, rows: number, out: number, first = 0, end?: number): void {
    const [inputs, columns] = tensors[`${name}.kernel`].shape;
    const weights = addressOf(`${name}.kernel`) + first * inputs;
    const [scales, bias, to] = [addressOf(`${name}.kernel.scale`), addressOf(`${name}.bias`), out].map(
      (at) => at + first * 4,
    );
    kernel.dense(x, rows, inputs, weights, scales, bias, (end ?? columns) - first, to, columns * 4, areas.rounded);
  }

  function addAndNorm(name: string, x: number, added: number, rows: number): void {
    const [size] = tensors[`${name}.gain`].shape;
    kernel.addAndNorm(x, added, rows, size, addressOf(`${name}.gain`), addressOf(`${name}.bias`), epsilon);
  }

  function positionsOf(layer: string): number[] {
    if (!buckets) return [0, 0, 0, 0, 0];
    const tables = ['keys', 'keys.scale', 'queries', 'queries.scale'].map((part) => `${layer}.position_${part}`);
    return [areas.buckets + (buckets.length >> 1) * 4, ...tables.map(addressOf)];
  }

  /** Leaves the heads' outputs in `narrow`. */
  function attention(layer: string, lengths: number[], rows: number, firstOnly: boolean): void {
    const [inner] = tensors[`${layer}.attended.kernel`].shape;
    dense(`${layer}.qkv`, states, rows, wide, firstOnly ? inner : 0);
    let start = 0;
    for (const [index, length] of lengths.entries()) {
      const qkv = wide + start * inner * 12;
      if (firstOnly) {
        floats.copyWithin(states / 4 + index * width, states / 4 + start * width, states / 4 + (start + 1) * width);
        dense(`${layer}.qkv`, states + index * width * 4, 1, qkv, 0, inner);
      }
      const [wanted, out] = firstOnly ? [1, narrow + index * inner * 4] : [length, narrow + start * inner * 4];
      kernel.attend(qkv, length, wanted, inner / headWidth, headWidth, out, areas.attention, ...positionsOf(layer));
      start += length;
    }
  }

  function feedForward(layer: string, rows: number): void {
    dense(`${layer}.attended`, narrow, rows, wide);
    addAndNorm(`${layer}.attention_norm`, states, wide, rows);
    dense(`${layer}.expand`, states, rows, wide);
    kernel.gelu(wide, rows * tensors[`${layer}.expand.bias`].shape[0], Number(network.approximateGelu));
    dense(`${layer}.contract`, wide, rows, narrow);
    addAndNorm(`${layer}.output_norm`, states, narrow, rows);
  }

  /** One row through a layer of the head, whose weights are floats. */
  function floatDense(name: string, x: number, out: number): Float32Array {
    const [inputs, columns] = tensors[`${name}.kernel`].shape;
    kernel.floatProduct(x, 0, addressOf(`${name}.kernel`), columns * 4, inputs, columns, out, 0);
    const row = floats.subarray(out / 4, out / 4 + columns);
    const bias = addressOf(`${name}.bias`) / 4;
    for (let column = 0; column < columns; column++) row[column] += floats[bias + column];
    return row;
  }

  return {
    encode(lengths, firstOnly) {
      const rows = lengths.reduce((sum, length) => sum + length);
      if (tensors['embedding_projection.kernel']) {
        addAndNorm('embedding_norm', narrow, states, rows);
        dense('embedding_projection', narrow, rows, states);
      } else {
        addAndNorm('embedding_norm', states, narrow, rows);
      }
      for (const [index, layer] of layers.entries()) {
        const isCut = firstOnly && index === layers.length - 1;
        attention(layer, lengths, rows, isCut);
        feedForward(layer, isCut ? lengths.length : rows);
      }
    },
    classify(row) {
      kernel.gelu(wide, floatDense('head.pooler', states + row * width * 4, wide).length, 0);
      return floatDense('head.classifier', wide, narrow).slice();
    },
  };
}
