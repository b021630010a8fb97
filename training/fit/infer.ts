import { setImmediate } from 'node:timers/promises';
import { startProgress } from '../../edge/node/progress.ts';
import type { Ops, Tokens, Weights } from '../models/ops.ts';
import { type Tensor, tf, toTensor } from '../tf.ts';
import { boundedPieces } from './schedule.ts';
import { packTokens, tfOps } from './tf-ops.ts';

/** Runs fixed weights on many sequences, those of similar length together, and gives each its row of the result. */
export async function inferRows(
  title: string,
  weights: Weights,
  sequences: readonly number[][],
  forward: (o: Ops<Tensor>, tokens: Tokens<Tensor>) => Tensor,
): Promise<Float32Array[]> {
  const parameters = new Map([...weights].map(([name, weight]) => [name, toTensor(weight)]));
  const lengthOf = (index: number): number => sequences[index].length;
  const order = [...sequences.keys()].sort((a, b) => lengthOf(a) - lengthOf(b));
  const rows = new Array<Float32Array>(sequences.length);
  const progress = startProgress(title, sequences.length);
  let done = 0;
  try {
    for (const batch of boundedPieces(order, lengthOf)) {
      const packed = batch.map((index) => ({ ids: sequences[index] }));
      const values = tf.tidy(() => forward(tfOps(parameters, true), packTokens(packed)).dataSync<'float32'>());
      const width = values.length / batch.length;
      for (const [row, index] of batch.entries()) rows[index] = values.slice(row * width, (row + 1) * width);
      done += batch.length;
      progress.update(done);
      await setImmediate();
    }
    return rows;
  } finally {
    progress.stop();
    tf.dispose([...parameters.values()]);
  }
}
