// Hashing, copying and writing, in the ways that a kill or a power cut cannot spoil.
import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { chmod, copyFile, mkdir, open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { FileList } from '../../edge/core/artifacts/files.ts';
import { describeFile } from '../../edge/node/hashes.ts';
import { replaceFile } from '../../edge/node/outputs.ts';
import { listFiles } from '../../training/knowledge/sources/sources.ts';

/** The SHA-256 of plain data. */
export const hashOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** The files below a folder, less hidden ones, by their paths within it and in a fixed order. */
export async function filesIn(folder: string): Promise<string[]> {
  return (await listFiles([folder], [])).map(({ name }) => name.slice(name.indexOf('/') + 1));
}

export async function describeFolder(folder: string): Promise<FileList> {
  const files: FileList = {};
  for (const name of await filesIn(folder)) files[name] = await describeFile(join(folder, name));
  return files;
}

/** Copies the files that `wanted` picks. The copies are writable, even those of a release. */
export async function copyFolder(from: string, to: string, wanted = (_name: string) => true): Promise<void> {
  for (const name of (await filesIn(from)).filter(wanted)) {
    await mkdir(dirname(join(to, name)), { recursive: true });
    await copyFile(join(from, name), join(to, name), constants.COPYFILE_FICLONE);
    await chmod(join(to, name), 0o644);
  }
}

/** Waits until a file is on the disk. */
export async function flush(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}

/** A reader finds the old file or the new one, and never a part. */
export async function replaceJson(path: string, value: unknown): Promise<void> {
  await replaceFile(path, `${JSON.stringify(value, null, 2)}\n`);
}
