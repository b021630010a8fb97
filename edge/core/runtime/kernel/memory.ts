// A network's weights in an instance of the kernel. Each has a memory of its own that is sized once, so views of it stay
// valid and the collector frees it.
import type { StoredWeights } from '../../artifacts/network.ts';

const PAGE = 2 ** 16;

/** The exports of edge/kernels/index.ts. */
export type Kernel = Record<
  'pack' | 'dense' | 'floatProduct' | 'attend' | 'addAndNorm' | 'gelu',
  (...addressesAndSizes: number[]) => void
>;

export interface Files {
  read(file: string): Promise<Uint8Array>;
  /** Given a file that has been copied, for a host that cannot wait for the collector. */
  discard?(bytes: Uint8Array): void;
}

export interface Loaded<Area extends string> {
  kernel: Kernel;
  /** The address of each area of scratch space. */
  areas: Record<Area, number>;
  /** The whole memory. */
  floats: Float32Array;
  addressOf(tensor: string): number;
  /** A file from a tensor's start on. */
  bytesOf(tensor: string): Uint8Array;
}

/** JavaScript looks words up, so a file of nothing else is not copied, and one host's networks share it by its hash. */
const wordTables = new WeakMap<WebAssembly.Module, Record<string, WeakRef<Uint8Array>>>();

const aligned = (bytes: number): number => Math.ceil(bytes / 64) * 64;

/** `sizes` are the bytes of each area. */
export async function loadWeights<Area extends string>(
  module: WebAssembly.Module,
  { files, tensors }: StoredWeights,
  { read, discard }: Files,
  sizes: Record<Area, number>,
): Promise<Loaded<Area>> {
  const places = Object.entries(tensors);
  const isTable = (file: string): boolean => places.every(([name, place]) => place.file !== file || name === 'words');
  const packed = places.filter(([name]) => name.endsWith('.kernel') && tensors[`${name}.scale`]);

  // The first page holds the kernel's own data.
  let end = PAGE;
  function reserve(bytes: number): number {
    end += aligned(bytes);
    return end - aligned(bytes);
  }
  const copied = Object.keys(files).filter((file) => !isTable(file));
  const starts = Object.fromEntries(copied.map((file) => [file, reserve(files[file].bytes)]));
  const scratch = end;
  const areas = Object.fromEntries(Object.entries<number>(sizes).map(([area, bytes]) => [area, reserve(bytes)]));
  const largest = Math.max(0, ...packed.map(([, { shape }]) => shape[0] * shape[1]));
  const pages = Math.ceil(Math.max(end, scratch + largest) / PAGE);

  // The largest file comes first, while there is most room to hash it.
  const held: Record<string, Uint8Array> = {};
  for (const file of Object.keys(files).filter(isTable)) {
    const { sha256 } = files[file];
    held[file] = wordTables.get(module)?.[sha256]?.deref() ?? (await read(file));
    wordTables.set(module, { ...wordTables.get(module), [sha256]: new WeakRef(held[file]) });
  }
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  for (const file of copied) {
    const bytes = await read(file);
    held[file] = new Uint8Array(memory.buffer, starts[file], files[file].bytes);
    held[file].set(bytes);
    discard?.(bytes);
  }

  const kernel = new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Kernel;
  const addressOf = (tensor: string): number => starts[tensors[tensor].file] + tensors[tensor].offset;
  for (const [name, { shape }] of packed) kernel.pack(addressOf(name), shape[0], shape[1], scratch);
  // Spare rows and columns are multiplied too, and what is left here would be slow, denormal floats.
  new Uint8Array(memory.buffer, scratch, largest).fill(0);
  return {
    kernel,
    areas: areas as Record<Area, number>,
    floats: new Float32Array(memory.buffer),
    addressOf,
    bytesOf: (tensor) => held[tensors[tensor].file].subarray(tensors[tensor].offset),
  };
}
