// Every training module imports TensorFlow.js from here, so that the back end is chosen once.
import util from 'node:util';
import * as tf from '@tensorflow/tfjs';
import type { Weight } from './models/ops.ts';

/** Set by `nativeEnvironment()`: the library must be preloaded, so a running process cannot opt in. */
export const isNative = process.env.KNOWING_NATIVE === '1';

// Production mode silences the advice to install the native library, and skips checks that only debugging needs.
tf.enableProdMode();
if (isNative) {
  // The package calls two functions that Node 23 removed.
  Object.assign(util, { isNullOrUndefined: (value: unknown) => value == null, isArray: Array.isArray });
  await import('@tensorflow/tfjs-node-gpu');
} else {
  await tf.setBackend('cpu');
}

export { tf };
export type Tensor = tf.Tensor;

export const toTensor = ({ data, shape }: Weight): Tensor => tf.tensor(data, shape, 'float32');
export const toWeight = (tensor: Tensor): Weight => ({ data: tensor.dataSync<'float32'>(), shape: tensor.shape });

/** [rows, width]. TensorFlow.js would copy an array of arrays one number at a time. */
export function stacked(rows: readonly Float32Array[]): Tensor {
  const data = new Float32Array(rows.length * rows[0].length);
  for (const [at, row] of rows.entries()) data.set(row, at * row.length);
  return tf.tensor(data, [rows.length, rows[0].length]);
}
