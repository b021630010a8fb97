// Writes models into an artifacts folder.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileList } from '../../edge/core/artifacts/files.ts';
import { CATALOGUE_FORMAT, modelFilePath, modelFolder, readCatalogue } from '../../edge/core/artifacts/model.ts';
import { replaceFile, replaceFolder } from '../../edge/node/outputs.ts';
import { handBack, readStored, type Stored, withShared } from './shared-files.ts';

export type Files = Map<string, Uint8Array>;

export const jsonFile = (value: unknown, indent = 0): Uint8Array =>
  Buffer.from(`${JSON.stringify(value, null, indent)}\n`);

const sha256 = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

/** The part of a manifest that follows from the files. */
export function describeFiles(files: Files): { version: string; files: FileList } {
  const list = Object.fromEntries(
    [...files.keys()].sort().map((name) => {
      const bytes = files.get(name) as Uint8Array;
      return [name, { bytes: bytes.length, sha256: sha256(bytes) }];
    }),
  );
  return { version: sha256(jsonFile(list)).slice(0, 8), files: list };
}

/** A file that the model's verifier has too is not stored again. So write the verifier first. */
export async function writeModel(artifacts: string, manifest: Stored, files: Files, card: string): Promise<void> {
  await handBack(artifacts, manifest);
  const stored = await withShared(artifacts, manifest);
  await replaceFolder(join(artifacts, modelFolder(manifest.id)), async (folder) => {
    for (const [name, bytes] of files) if (!stored.files[name]?.shared) await writeFile(join(folder, name), bytes);
    await writeFile(join(folder, 'manifest.json'), jsonFile(stored, 2));
    await writeFile(join(folder, 'README.md'), card);
  });
}

/** Copies a model or a verifier into another artifacts folder, in the place of the one that has its name. */
export async function copyModel(from: string, to: string, id: string): Promise<void> {
  const manifest = (await readStored(from, id)) as Stored;
  const files: Files = new Map();
  for (const name of Object.keys(manifest.files)) {
    files.set(name, await readFile(join(from, modelFilePath(manifest, name))));
  }
  const card = join(from, modelFolder(id), 'README.md');
  await writeModel(to, manifest, files, existsSync(card) ? await readFile(card, 'utf8') : `# ${id}`);
}

/** Copies a pack or a verifier from one artifacts folder to another, which may hold the same one already. */
export async function carryOver(from: string, to: string, folder: string): Promise<void> {
  const manifestIn = (artifacts: string): string => join(artifacts, folder, 'manifest.json');
  if (!existsSync(manifestIn(to))) {
    await replaceFolder(join(to, folder), (fresh) =>
      cp(join(from, folder), fresh, { recursive: true, dereference: true }),
    );
  } else if (!(await readFile(manifestIn(from))).equals(await readFile(manifestIn(to)))) {
    throw new Error(
      `${join(to, folder)} differs from ${join(from, folder)}, which this model needs. Name another --out.`,
    );
  }
}

/** Lets callers ask for the model. The first one listed stays the default. */
export async function listModel(artifacts: string, id: string): Promise<void> {
  const path = join(artifacts, 'manifest.json');
  const before = existsSync(path) ? await readCatalogue(() => readFile(path)) : undefined;
  const models = [...new Set([...(before?.models ?? []), id])];
  await replaceFile(path, jsonFile({ ...before, format: CATALOGUE_FORMAT, models }, 2));
}
