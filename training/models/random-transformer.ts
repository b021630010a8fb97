import type { Random } from '../../edge/core/random.ts';
import type { Weights } from './ops.ts';
import { MAX_TOKENS, type TransformerConfig } from './transformer.ts';

export interface Size {
  family: 'bert' | 'albert';
  words: number;
  width: number;
}

/** A two-layer transformer with random weights, for checks that need no download. */
export function randomTransformer(
  { family, words, width }: Size,
  random: Random,
): { config: TransformerConfig; weights: Weights } {
  const weights: Weights = new Map();
  const add = (name: string, shape: number[], spread: number, centre = 0): void => {
    const data = Float32Array.from(
      { length: shape.reduce((a, b) => a * b) },
      () => centre + spread * (2 * random() - 1),
    );
    weights.set(name, { shape, data });
  };
  const dense = (name: string, inputs: number, outputs: number): void => {
    add(`${name}.kernel`, [inputs, outputs], 1 / Math.sqrt(inputs));
    add(`${name}.bias`, [outputs], 0.1);
  };
  const norm = (name: string, size: number): void => {
    add(`${name}.gain`, [size], 0.1, 1);
    add(`${name}.bias`, [size], 0.1);
  };

  const albert = family === 'albert';
  const embedded = albert ? width / 2 : width;
  add('words', [words, embedded], 1);
  add('positions', [MAX_TOKENS, embedded], 0.1);
  add('types', [2, embedded], 0.1);
  norm('embedding_norm', embedded);
  if (albert) dense('embedding_projection', embedded, width);
  for (const layer of albert ? ['layer.0'] : ['layer.0', 'layer.1']) {
    dense(`${layer}.qkv`, width, 3 * width);
    dense(`${layer}.attended`, width, width);
    norm(`${layer}.attention_norm`, width);
    dense(`${layer}.expand`, width, 2 * width);
    dense(`${layer}.contract`, 2 * width, width);
    norm(`${layer}.output_norm`, width);
  }
  return { config: { family, layers: 2, heads: 2, width, epsilon: 1e-12, approximateGelu: albert }, weights };
}
