import { createHash } from 'node:crypto';
import { appendFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type FileList, sha256 } from '../../edge/core/artifacts/files.ts';
import type { TableName, TableShape } from '../../edge/core/knowledge/manifest.ts';
import { checksum, tableFile } from '../../edge/core/knowledge/table.ts';
import { ByteWriter } from './byte-writer.ts';

export type BlockLayout = Omit<TableShape, 'records'>;

export interface WrittenTable {
  shape: TableShape;
  /** The table's part of the pack's directory. */
  entries: Uint8Array;
  files: FileList;
}

export interface TableWriter {
  /** Appends a record, and gives its number. */
  add(record: Uint8Array): Promise<number>;
  close(): Promise<WrittenTable>;
}

/** Writes a table, in the layout that edge/core/knowledge/table.ts draws, holding one block at a time. */
export function createTable(folder: string, name: TableName, layout: BlockLayout): TableWriter {
  const [ends, body, entries] = [new ByteWriter(), new ByteWriter(), new ByteWriter()];
  const files: FileList = {};
  let hash = createHash('sha256');
  let records = 0;
  let blocks = 0;

  async function flush(): Promise<void> {
    while (ends.bytes.length < 4 * layout.recordsPerBlock) ends.uint32(body.bytes.length);
    const block = ends.raw(body.bytes).bytes;
    const file = tableFile(name, Math.floor(blocks / layout.blocksPerFile));
    if (blocks++ % layout.blocksPerFile === 0) {
      hash = createHash('sha256');
      await mkdir(join(folder, name), { recursive: true });
    }
    await appendFile(join(folder, file), block);
    files[file] = { bytes: (files[file]?.bytes ?? 0) + block.length, sha256: hash.update(block).copy().digest('hex') };
    entries.uint32(block.length).uint32(await checksum(block));
    ends.clear();
    body.clear();
  }

  return {
    async add(record) {
      ends.uint32(body.raw(record).bytes.length);
      if (++records % layout.recordsPerBlock === 0) await flush();
      return records - 1;
    },
    async close() {
      if (records % layout.recordsPerBlock !== 0) await flush();
      return { shape: { records, ...layout }, entries: entries.bytes, files };
    },
  };
}

/** Makes one file of a table's files. The blocks stay as they are. */
export async function joinFiles(folder: string, table: WrittenTable): Promise<WrittenTable> {
  const names = Object.keys(table.files);
  if (names.length < 2) return table;
  const parts = [];
  for (const name of names) parts.push(await readFile(join(folder, name)));
  const bytes = Buffer.concat(parts);
  await writeFile(join(folder, names[0]), bytes);
  for (const name of names.slice(1)) await rm(join(folder, name));
  const shape = { ...table.shape, blocksPerFile: table.shape.blocksPerFile * names.length };
  return { ...table, shape, files: { [names[0]]: { bytes: bytes.length, sha256: await sha256(bytes) } } };
}
