import type { LRUCache } from 'lru-cache';
import { damaged, readArtifact } from '../artifacts/files.ts';
import type { ReadFile } from '../host.ts';
import { uint32At } from './bytes.ts';
import type { TableShape } from './manifest.ts';

/** Checked blocks only, never promises: in workerd one request must not wait for another's read. */
export type BlockCache = LRUCache<string, Uint8Array>;

/**
 * Numbered records, kept in blocks. A block is the unit of reading, checking and caching.
 *
 *     a file    ┌ block ┬ block ┬ … ┐                      blocksPerFile of them
 *     a block   ┌ u32 end ┬ … ┬ record ┬ … ┐               recordsPerBlock of each; ends count from the first record
 *
 * A table with one block a file is read without ranges, which static assets may ignore.
 */
export interface Table {
  /** The bytes that reading this record costs. */
  cost(record: number): number;
  /** Caches all the blocks of a table that is one file, which the caller has checked. */
  hold(file: Uint8Array): void;
  /** Views into the records' blocks, each of which is read once. */
  records(numbers: readonly number[]): Promise<Uint8Array[]>;
}

export const tableFile = (table: string, file: number): string => `${table}/${String(file).padStart(4, '0')}.bin`;

/** The first four bytes of the SHA-256. */
export async function checksum(block: Uint8Array): Promise<number> {
  return uint32At(new Uint8Array(await crypto.subtle.digest('SHA-256', block as Uint8Array<ArrayBuffer>)), 0);
}

/** Opens the table in `folder`. `entries` is its part of the pack's directory. */
export function openTable(
  read: ReadFile,
  folder: string,
  { recordsPerBlock, blocksPerFile }: TableShape,
  entries: Uint8Array,
  cache?: BlockCache,
): Table {
  const blockOf = (record: number): number => Math.floor(record / recordsPerBlock);
  const sizeOf = (block: number): number => uint32At(entries, 2 * block);
  const keyOf = (block: number): string => `${folder}/${block}`;

  async function readBlock(block: number): Promise<Uint8Array> {
    const cached = cache?.get(keyOf(block));
    if (cached) return cached;

    const path = tableFile(folder, Math.floor(block / blocksPerFile));
    const range = { offset: 0, length: sizeOf(block) };
    for (let before = block - (block % blocksPerFile); before < block; before++) range.offset += sizeOf(before);
    const bytes = await readArtifact(read, path, blocksPerFile > 1 ? range : undefined);
    if (bytes.length !== range.length) throw damaged(path, `a read gave ${bytes.length} bytes, not ${range.length}`);
    if ((await checksum(bytes)) !== uint32At(entries, 2 * block + 1)) throw damaged(path, 'a checksum is wrong');
    // The cache must not keep alive a larger buffer of the host's.
    cache?.set(keyOf(block), bytes.buffer.byteLength > bytes.length ? new Uint8Array(bytes) : bytes);
    return bytes;
  }

  function recordIn(block: Uint8Array, record: number): Uint8Array {
    const slot = record % recordsPerBlock;
    const first = 4 * recordsPerBlock;
    return block.subarray(first + (slot === 0 ? 0 : uint32At(block, slot - 1)), first + uint32At(block, slot));
  }

  return {
    cost: (record) => sizeOf(blockOf(record)),
    hold(file) {
      for (let block = 0, start = 0; block < entries.length / 8; start += sizeOf(block++)) {
        cache?.set(keyOf(block), file.subarray(start, start + sizeOf(block)));
      }
    },
    async records(numbers) {
      const wanted = [...new Set(numbers.map(blockOf))];
      const blocks = await Promise.all(wanted.map(readBlock));
      return numbers.map((record) => recordIn(blocks[wanted.indexOf(blockOf(record))], record));
    },
  };
}
