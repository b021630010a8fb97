// What an export stores for each weight:
//
//   a backbone kernel [inputs, outputs]   uint8 around 128, and `<name>.scale` [outputs]
//   an embedding table [rows, width]      uint8 around 128, and `<name>.scale` [rows, 1]
//   heads, biases, gains, tiny tables     float32
//
// ONNX Runtime multiplies signed kernels faster, but on a CPU without VNNI it adds each two rows' products in 16 bits,
// which can saturate. So kernels are written unsigned. Those of formats 1 and 2 may be int8.
import { clamp } from 'es-toolkit/math';
import { isHead, type Weight, type Weights } from '../models/ops.ts';

export const ZERO_POINT = 128;

export interface Stored {
  data: Float32Array | Uint8Array | Int8Array | Int32Array | BigInt64Array;
  shape: number[];
}

const zeroOf = (levels: Stored['data']): number => (levels instanceof Uint8Array ? ZERO_POINT : 0);
const isKernel = (name: string): boolean => name.endsWith('.kernel');
const staysFloat = (name: string, { shape }: Weight): boolean => isHead(name) || shape.length < 2 || shape[0] <= 2;

/** Which scale the value at `index` has. */
const scaleIndex = (name: string, [, columns]: number[]): ((index: number) => number) =>
  isKernel(name) ? (index) => index % columns : (index) => Math.floor(index / columns);

/** A value is rounded up when its fraction and `dither` reach one. By default that is to the nearest level. */
export function quantize(weights: Weights, dither = (): number => 0.5): Map<string, Stored> {
  const stored = new Map<string, Stored>();
  for (const [name, weight] of weights) {
    if (staysFloat(name, weight)) {
      stored.set(name, weight);
      continue;
    }
    const { data, shape } = weight;
    const at = scaleIndex(name, shape);
    const scaleShape = isKernel(name) ? [shape[1]] : [shape[0], 1];
    const scales = new Float32Array(scaleShape[0]).fill(1e-12);
    for (let index = 0; index < data.length; index++)
      scales[at(index)] = Math.max(scales[at(index)], Math.abs(data[index]) / 127);
    const levels = new Uint8Array(data.length);
    for (let index = 0; index < data.length; index++)
      levels[index] = clamp(Math.floor(data[index] / scales[at(index)] + dither()), -127, 127) + ZERO_POINT;
    stored.set(name, { data: levels, shape }).set(`${name}.scale`, { data: scales, shape: scaleShape });
  }
  return stored;
}

export function dequantize(stored: Map<string, Stored>): Weights {
  const weights: Weights = new Map();
  for (const [name, { data, shape }] of stored) {
    if (name.endsWith('.scale')) continue;
    if (data instanceof Uint8Array || data instanceof Int8Array) {
      const zero = zeroOf(data);
      const scales = stored.get(`${name}.scale`)?.data as Float32Array;
      const at = scaleIndex(name, shape);
      weights.set(name, {
        shape,
        data: new Float32Array(data).map((level, index) => (level - zero) * scales[at(index)]),
      });
    } else {
      weights.set(name, { shape, data: data as Float32Array });
    }
  }
  return weights;
}
