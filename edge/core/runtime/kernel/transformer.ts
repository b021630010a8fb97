// training/models/transformer.ts, as calls of the kernel. Several sequences may lie one after another in the rows.
import type { TransformerNetwork } from '../../artifacts/network.ts';
import type { Loaded } from './memory.ts';

/** `states` are a layer's input and output, `narrow` is as wide as they are, and `wide` holds part of a wider step. */
export type Area = 'states' | 'narrow' | 'wide' | 'rounded' | 'attention' | 'buckets';

export const widthOf = ({ tensors, layers }: TransformerNetwork): number => tensors[`${layers[0]}.qkv.kernel`].shape[0];

/** The rows that the kernel multiplies at a time. */
const BLOCK = 64;

/** The bytes of each area, as edge/kernels asks for them. */
export function areaSizes(network: TransformerNetwork): Record<Area, number> {
  const { tokens, tensors, headWidth, buckets } = network;
  const widest = Math.max(
    ...Object.entries(tensors).flatMap(([name, { shape }]) => (name.endsWith('.kernel') ? shape : [])),
  );
  const rows = (width: number): number => (tokens + 4) * width * 4;
  return {
    states: rows(widthOf(network)),
    narrow: rows(widthOf(network)),
    wide: Math.max(rows(widthOf(network)), rows(3 * headWidth), BLOCK * widest * 4),
    rounded: BLOCK * widest * 2,
    attention: (buckets ? tokens + 7 * headWidth + 8 : headWidth + 4) * (tokens + 32) * 4,
    buckets: 2 * tokens * 4,
  };
}

/** Some of a layer's columns, which go into rows of `pitch` floats. */
type Columns = [first: number, count: number, pitch: number];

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
  const wideFloats = areaSizes(network).wide / 4;
  new Int32Array(floats.buffer, areas.buckets).set(buckets ?? []);

  function dense(name: string, x: number, rows: number, out: number, part?: Columns): void {
    const [inputs, columns] = tensors[`${name}.kernel`].shape;
    const [first, count, pitch] = part ?? [0, columns, columns];
    const weights = addressOf(`${name}.kernel`) + first * inputs;
    const [scales, bias] = [`${name}.kernel.scale`, `${name}.bias`].map((tensor) => addressOf(tensor) + first * 4);
    kernel.dense(x, rows, inputs, weights, scales, bias, count, out, pitch * 4, areas.rounded);
  }

  function addAndNorm(name: string, x: number, added: number, rows: number): void {
    const [size] = tensors[`${name}.gain`].shape;
    kernel.addAndNorm(x, added, rows, size, addressOf(`${name}.gain`), addressOf(`${name}.bias`), epsilon);
  }

  function positionsOf(layer: string, first: number): number[] {
    if (!buckets) return [0, 0, 0, 0, 0];
    const tables = ['keys', 'queries'].map((part) => `${layer}.position_${part}`);
    const addresses = tables.flatMap((table) => [addressOf(table) + first, addressOf(`${table}.scale`)]);
    return [areas.buckets + (buckets.length >> 1) * 4, ...addresses];
  }

  /** Leaves the heads' outputs in `narrow`. It takes as many heads at a time as `wide` has room for. */
  function attention(layer: string, lengths: number[], rows: number, firstOnly: boolean): void {
    const [inner] = tensors[`${layer}.attended.kernel`].shape;
    const most = Math.floor(wideFloats / (3 * (rows + 4) * headWidth)) * headWidth;
    for (let first = 0; first < inner; first += most) {
      const size = Math.min(most, inner - first);
      const project = (part: number, start: number, count: number): void => {
        const [x, out] = [states + start * width * 4, wide + (start * 3 + part) * size * 4];
        dense(`${layer}.qkv`, x, count, out, [part * inner + first, size, 3 * size]);
      };
      for (const part of firstOnly ? [1, 2] : [0, 1, 2]) project(part, 0, rows);
      const positions = positionsOf(layer, first);
      let start = 0;
      for (const [index, length] of lengths.entries()) {
        if (firstOnly) project(0, start, 1);
        const [wanted, row] = firstOnly ? [1, index] : [length, start];
        const [qkv, out] = [wide + start * size * 12, narrow + (row * inner + first) * 4];
        kernel.attend(qkv, length, wanted, size / headWidth, headWidth, inner, out, areas.attention, ...positions);
        start += length;
      }
    }
  }

  function keepFirstRows(lengths: number[]): void {
    let start = states / 4;
    for (const [index, length] of lengths.entries()) {
      floats.copyWithin(states / 4 + index * width, start, start + width);
      start += length * width;
    }
  }

  function feedForward(layer: string, rows: number): void {
    dense(`${layer}.attended`, narrow, rows, wide);
    addAndNorm(`${layer}.attention_norm`, states, wide, rows);
    for (let start = 0; start < rows; start += BLOCK) {
      const count = Math.min(BLOCK, rows - start);
      dense(`${layer}.expand`, states + start * width * 4, count, wide);
      kernel.gelu(wide, count * tensors[`${layer}.expand.bias`].shape[0], Number(network.approximateGelu));
      dense(`${layer}.contract`, wide, count, narrow + start * width * 4);
    }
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
        if (isCut) keepFirstRows(lengths);
        feedForward(layer, isCut ? lengths.length : rows);
      }
    },
    classify(row) {
      kernel.gelu(wide, floatDense('head.pooler', states + row * width * 4, wide).length, 0);
      return floatDense('head.classifier', wide, narrow).slice();
    },
  };
}
