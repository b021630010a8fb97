// The safetensors format: | header length, u64 LE | JSON header: name → dtype, shape, data_offsets | data |
import { readFile } from 'node:fs/promises';
import { replaceFile } from '../../edge/node/outputs.ts';
import type { Weights } from './ops.ts';

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

export interface Safetensors {
  weights: Weights;
  metadata: Record<string, string>;
}

export const DECODERS: Record<string, (bytes: ArrayBuffer) => Float32Array> = {
  F32: (bytes) => new Float32Array(bytes),
  F16: (bytes) => Float32Array.from(new Float16Array(bytes)),
  BF16: (bytes) => new Float32Array(Uint32Array.from(new Uint16Array(bytes), (half) => half << 16).buffer),
};

/** Reads every float tensor as float32, and passes over the others. */
export async function readSafetensors(path: string): Promise<Safetensors> {
  const file = await readFile(path);
  try {
    const start = 8 + Number(file.readBigUInt64LE(0));
    if (start > file.length) throw new Error('its header is longer than the file');
    const { __metadata__: metadata = {}, ...entries } = JSON.parse(file.toString('utf8', 8, start));
    const weights: Weights = new Map();
    for (const [name, { dtype, shape, data_offsets }] of Object.entries<Entry>(entries)) {
      const [from, to] = data_offsets.map((offset) => start + offset);
      if (to > file.length) throw new Error(`it ends before ${name} does`);
      if (dtype in DECODERS)
        weights.set(name, { shape, data: DECODERS[dtype](new Uint8Array(file.subarray(from, to)).buffer) });
    }
    return { weights, metadata };
  } catch (cause) {
    throw new Error(`${path} is not a whole safetensors file: ${(cause as Error).message}.`, { cause });
  }
}

/** Writes the whole file or leaves the old one, whenever the process is killed. */
export async function writeSafetensors(path: string, { weights, metadata }: Safetensors): Promise<void> {
  let end = 0;
  const entries = [...weights].map(([name, { shape, data }]): [string, Entry] => {
    end += data.byteLength;
    return [name, { dtype: 'F32', shape, data_offsets: [end - data.byteLength, end] }];
  });
  const header = Buffer.from(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));

  await replaceFile(path, [length, header, ...[...weights.values()].map(({ data }) => bytesOf(data))]);
}

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
