import { damaged, readListed } from '../artifacts/files.ts';
import type { ReadFile } from '../host.ts';
import { uint32At } from './bytes.ts';
import type { PackManifest, TableName } from './manifest.ts';

export const DIRECTORY_FILE = 'directory.bin';

/** Two little-endian 32-bit numbers. */
const ENTRY_BYTES = 8;

/** `count` consecutive outlines that have `length` terms each. */
export interface LengthRun {
  length: number;
  count: number;
}

export interface Directory {
  blocks: Record<TableName, Uint8Array>;
  lengths: LengthRun[];
}

/**
 * Reads the only file, besides the manifest, that stays in memory.
 *
 *     ┌ postings' blocks ┬ tails' blocks ┬ outlines' blocks ┬ length runs ┐
 *
 *     a block        ┌ u32 bytes  ┬ u32 checksum ┐
 *     a length run   ┌ u32 length ┬ u32 count    ┐
 *
 * Outlines are numbered from the shortest to the longest, so a few runs give the exact length of millions.
 */
export async function readDirectory(read: ReadFile, folder: string, manifest: PackManifest): Promise<Directory> {
  const bytes = await readListed(read, folder, manifest.files, DIRECTORY_FILE);
  let end = 0;
  const take = (table: TableName): Uint8Array => {
    const { records, recordsPerBlock } = manifest.tables[table];
    const start = end;
    end += Math.ceil(records / recordsPerBlock) * ENTRY_BYTES;
    return bytes.subarray(start, end);
  };
  const blocks = { postings: take('postings'), tails: take('tails'), outlines: take('outlines') };
  const runs = bytes.subarray(end);
  const lengths = Array.from({ length: runs.length / ENTRY_BYTES }, (_, run) => ({
    length: uint32At(runs, 2 * run),
    count: uint32At(runs, 2 * run + 1),
  }));
  const outlines = lengths.reduce((sum, run) => sum + run.count, 0);
  if (end > bytes.length || outlines !== manifest.tables.outlines.records) {
    throw damaged(`${folder}/manifest.json`, `its tables do not fit ${DIRECTORY_FILE}`);
  }
  return { blocks, lengths };
}
