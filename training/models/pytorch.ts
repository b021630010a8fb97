// The files that `torch.save` writes, which older checkpoints such as SciBERT have in place of safetensors.
// Both layouts hold a pickle of tensors that are views of storages:
//
//   zip     <name>/data.pkl, and <name>/data/<key> for each storage
//   legacy  magic, four pickles (version, platform, tensors, storage keys), then each storage after its u64 length
import { readFile } from 'node:fs/promises';
import { unzipSync } from 'fflate';
import { BufferReader, Parser } from 'pickleparser';
import type { Weight, Weights } from './ops.ts';
import { DECODERS } from './safetensors.ts';

const LEGACY_MAGIC = Buffer.from('80028a0a6cfc9c46f9206aa850192e', 'hex');

/** The size of an element, and for floats the safetensors name of their type. */
const STORAGES: Record<string, { bytes: number; dtype?: string }> = {
  FloatStorage: { bytes: 4, dtype: 'F32' },
  HalfStorage: { bytes: 2, dtype: 'F16' },
  BFloat16Storage: { bytes: 2, dtype: 'BF16' },
  LongStorage: { bytes: 8 },
};

interface View {
  key: string;
  offset: number;
  shape: number[];
  strides: number[];
}

interface Archive {
  views: Record<string, View>;
  bytesOf(key: string): Uint8Array | undefined;
}

/** The type of each storage, by its key. */
type Types = Map<string, (typeof STORAGES)[string]>;

/** A pickle may name any Python function. None is run: these few are imitated, and all others are refused. */
function resolveName(module: string, name: string): (...args: never[]) => unknown {
  if (name === 'OrderedDict') return () => ({});
  if (name === '_rebuild_parameter') return (view: View) => view;
  if (name === '_rebuild_tensor_v2') {
    return (key: string, offset: number, shape: number[], strides: number[]): View => ({ key, offset, shape, strides });
  }
  if (Object.hasOwn(STORAGES, name)) return () => STORAGES[name];
  throw new Error(`it holds a ${module}.${name}, and not only weights`);
}

function parserOf(types: Types): Parser {
  function resolve(id: unknown): string {
    const [, typeOf, key] = id as ['storage', () => (typeof STORAGES)[string], string];
    types.set(key, typeOf());
    return key;
  }
  return new Parser({ nameResolver: { resolve: resolveName }, persistentResolver: { resolve } });
}

function openZip(file: Uint8Array, types: Types): Archive {
  const entries = new Map(Object.entries(unzipSync(file)).map(([path, bytes]) => [path.replace(/^.*?\//, ''), bytes]));
  const pickle = entries.get('data.pkl');
  if (!pickle) throw new Error('it has no data.pkl');
  return { views: parserOf(types).parse(pickle), bytesOf: (key) => entries.get(`data/${key}`) };
}

function openLegacy(file: Uint8Array, types: Types): Archive {
  if (!LEGACY_MAGIC.equals(file.subarray(0, LEGACY_MAGIC.length))) throw new Error('it does not start as one');
  const reader = new BufferReader(file);
  reader.skip(LEGACY_MAGIC.length);
  const [, , views, keys] = Array.from({ length: 4 }, () => parserOf(types).read(reader));
  const storages = new Map<string, Uint8Array>();
  for (const key of keys as string[]) {
    const length = reader.uint64() * (types.get(key)?.bytes ?? 0);
    storages.set(key, file.subarray(reader.position, reader.position + length));
    reader.skip(length);
  }
  return { views: views as Archive['views'], bytesOf: (key) => storages.get(key) };
}

/** A view's elements in row-major order. Weights that were converted from TensorFlow are often transposed views. */
function gathered(name: string, storage: Float32Array, { offset, shape, strides }: View): Weight {
  const last = shape.reduce((at, size, axis) => at + (size - 1) * strides[axis], offset);
  if (last >= storage.length) throw new Error(`it ends before ${name} does`);
  const data = new Float32Array(shape.reduce((product, size) => product * size, 1));
  for (let index = 0; index < data.length; index++) {
    let at = offset;
    for (let axis = shape.length - 1, rest = index; axis >= 0; rest = Math.floor(rest / shape[axis--])) {
      at += (rest % shape[axis]) * strides[axis];
    }
    data[index] = storage[at];
  }
  return { shape, data };
}

/** Reads every float tensor of a state dict as float32, and passes over the others. */
export async function readPytorch(path: string): Promise<Weights> {
  const file = new Uint8Array(await readFile(path));
  try {
    const types: Types = new Map();
    const isZip = file[0] === 0x50 && file[1] === 0x4b;
    const { views, bytesOf } = (isZip ? openZip : openLegacy)(file, types);
    const weights: Weights = new Map();
    for (const [name, view] of Object.entries(views)) {
      const dtype = types.get(view?.key)?.dtype;
      if (dtype)
        weights.set(name, gathered(name, DECODERS[dtype](new Uint8Array(bytesOf(view.key) ?? []).buffer), view));
    }
    return weights;
  } catch (cause) {
    throw new Error(`${path} is not a whole PyTorch checkpoint: ${(cause as Error).message}.`, { cause });
  }
}
