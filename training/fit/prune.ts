// Structured pruning: takes the attention heads and feed-forward units that matter least out of a transformer.
import type { Ops, Weight, Weights } from '../models/ops.ts';
import { headsOf, type TransformerConfig } from '../models/transformer.ts';
import { type Tensor, tf, toTensor, toWeight } from '../tf.ts';
import { tfOps } from './tf-ops.ts';

export interface Backbone {
  config: TransformerConfig;
  weights: Weights;
}

/** What the model gives for one batch, each tensor scaled by how much it matters. */
export type Probe = (o: Ops<Tensor>) => Tensor[];

/** A head or a feed-forward unit. `dense` is the layer that reads it, and `cost` its multiplications for a token. */
interface Part {
  dense: string;
  index: number;
  cost: number;
  importance: number;
}

/** Kernels multiply faster when their sizes are multiples of this. */
const UNITS_TOGETHER = 32;

const range = (count: number, first = 0): number[] => Array.from({ length: count }, (_, index) => first + index);

/**
 * A part's importance is how far the outputs move when it is scaled, squared. Gradients along random directions add up
 * to that. `means` holds each dense layer's mean input.
 */
function weighParts({ config, weights }: Backbone, probes: Probe[]): { parts: Part[]; means: Weights } {
  const headWidth = config.width / config.heads;
  const readers = range(config.layers).flatMap((layer) => [
    { dense: `layer.${layer}.attended`, size: headWidth, cost: 4 * headWidth },
    { dense: `layer.${layer}.contract`, size: 1, cost: 2 },
  ]);
  const means: Weights = new Map();
  const squares = tf.tidy(() => {
    const o = tfOps(new Map([...weights].map(([name, weight]) => [name, toTensor(weight)])), true);
    const ones = readers.map(({ dense }) => tf.ones([o.weight(`${dense}.kernel`).shape[0]]));
    let sums: Tensor[] = readers.map(() => tf.scalar(0));
    for (const [seed, outputsOf] of probes.entries()) {
      const probe = (...scales: Tensor[]): Tensor => {
        const dense: typeof o.dense = (name, x) => {
          const place = readers.findIndex((reader) => reader.dense === name);
          if (place < 0) return o.dense(name, x);
          const [latest, earlier] = [toWeight(x.reshape([-1, scales[place].size]).mean(0)), means.get(name)?.data];
          if (earlier) latest.data = latest.data.map((value, at) => earlier[at] + (value - earlier[at]) / (seed + 1));
          means.set(name, latest);
          const mean = toTensor(latest);
          return o.dense(name, x.sub(mean).mul(scales[place]).add(mean));
        };
        const along = (x: Tensor): Tensor => x.mul(tf.randomUniform(x.shape, -1, 1, 'float32', seed + 1)).sum();
        return tf.addN(outputsOf({ ...o, dense }).map(along));
      };
      const before = sums;
      sums = tf.tidy(() =>
        tf
          .grads(probe)(ones)
          .map((gradient, place) => gradient.reshape([-1, readers[place].size]).sum(1).square().add(before[place])),
      );
    }
    return sums;
  });
  const parts = readers.flatMap(({ dense, cost }, place) =>
    Array.from(squares[place].dataSync(), (importance, index) => ({ dense, index, cost, importance })),
  );
  tf.dispose(squares);
  return { parts, means };
}

/** The parts to keep within `budget`, by the layer that reads them. Each layer keeps some. */
function chooseParts(parts: Part[], budget: number): Map<string, number[]> {
  const bundles = [...Map.groupBy(parts, ({ dense }) => dense).values()].flatMap((own) => {
    const ranked = own.toSorted((a, b) => b.importance - a.importance);
    const size = own[0].dense.endsWith('contract') ? UNITS_TOGETHER : 1;
    return range(Math.ceil(own.length / size)).map((place) => {
      const members = ranked.slice(place * size, (place + 1) * size);
      const [cost, importance] = [members.length * own[0].cost, members.reduce((sum, one) => sum + one.importance, 0)];
      return { members, cost, worth: place === 0 ? Number.MAX_VALUE : importance / cost };
    });
  });
  let left = budget;
  const kept = bundles
    .sort((a, b) => b.worth - a.worth)
    .filter(({ cost, worth }) => {
      left -= cost;
      return left >= 0 || worth === Number.MAX_VALUE;
    })
    .flatMap(({ members }) => members);
  const byLayer = [...Map.groupBy(kept, ({ dense }) => dense)];
  return new Map(byLayer.map(([dense, own]) => [dense, own.map(({ index }) => index).sort((a, b) => a - b)]));
}

/**
 * Keeps `share` of the layers' multiplications, judged on `probes`. What a removed part gave on average goes into the
 * next bias.
 */
export function prune(backbone: Backbone, probes: Probe[], share: number): Backbone {
  const { config } = backbone;
  const headWidth = config.width / config.heads;
  const { parts, means } = weighParts(backbone, probes);
  const kept = chooseParts(parts, share * parts.reduce((sum, { cost }) => sum + cost, 0));
  const weights = new Map(backbone.weights);
  const take = (name: string): Tensor => toTensor(weights.get(name) as Weight);

  function keep(writer: string, columns: number[], reader: string, rows: number[]): void {
    const [kernel, mean] = [take(`${reader}.kernel`), toTensor(means.get(reader) as Weight)];
    const through = (inputs: Tensor, matrix: Tensor): Tensor => inputs.reshape([1, -1]).matMul(matrix).flatten();
    const lost = through(mean, kernel).sub(through(mean.gather(rows), kernel.gather(rows)));
    weights
      .set(`${writer}.kernel`, toWeight(take(`${writer}.kernel`).gather(columns, 1)))
      .set(`${writer}.bias`, toWeight(take(`${writer}.bias`).gather(columns)))
      .set(`${reader}.kernel`, toWeight(kernel.gather(rows)))
      .set(`${reader}.bias`, toWeight(take(`${reader}.bias`).add(lost)));
  }

  const keptHeads = range(config.layers).map((index) => {
    const layer = `layer.${index}`;
    const [heads, units] = [kept.get(`${layer}.attended`), kept.get(`${layer}.contract`)] as number[][];
    const rows = heads.flatMap((head) => range(headWidth, head * headWidth));
    const columns = range(3).flatMap((third) => rows.map((row) => third * headsOf(config, index) * headWidth + row));
    tf.tidy(() => {
      keep(`${layer}.qkv`, columns, `${layer}.attended`, rows);
      keep(`${layer}.expand`, units, `${layer}.contract`, units);
      for (const table of config.buckets ? ['position_keys', 'position_queries'] : []) {
        weights.set(`${layer}.${table}`, toWeight(take(`${layer}.${table}`).gather(rows, 1)));
      }
    });
    return heads.length;
  });
  return { config: { ...config, keptHeads }, weights };
}
