// A file that a model and its verifier both have, such as a word table, lies once, in the verifier's folder.
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ModelManifest, modelFilePath, modelFolder } from '../../edge/core/artifacts/model.ts';
import { replaceFile } from '../../edge/node/outputs.ts';

/** The manifest of a model or a verifier, with whatever else it holds left as it was written. */
export type Stored = Pick<ModelManifest, 'id' | 'version' | 'files'> & Partial<Pick<ModelManifest, 'verifier'>>;

const manifestPath = (artifacts: string, id: string): string => join(artifacts, modelFolder(id), 'manifest.json');

export async function readStored(artifacts: string, id: string): Promise<Stored | undefined> {
  const path = manifestPath(artifacts, id);
  return existsSync(path) ? JSON.parse(await readFile(path, 'utf8')) : undefined;
}

/** The manifest as it is stored in this folder. Its version stays, since that goes by the files' contents. */
export async function withShared(artifacts: string, manifest: Stored): Promise<Stored> {
  const verifier = manifest.verifier && (await readStored(artifacts, manifest.verifier.id));
  const held = Object.entries(verifier?.files ?? {});
  const places = new Map(held.map(([name, { sha256 }]) => [sha256, `${verifier?.id}/${name}`]));
  const files = Object.entries(manifest.files).map(([name, { bytes, sha256 }]) => [
    name,
    { bytes, sha256, shared: places.get(sha256) },
  ]);
  return { ...manifest, files: Object.fromEntries(files) };
}

/** Before `coming` replaces a folder, each model gets its own copy of what it reads there and would not find again. */
export async function handBack(artifacts: string, coming: Stored): Promise<void> {
  if (!existsSync(manifestPath(artifacts, coming.id))) return;
  for (const id of await readdir(join(artifacts, 'models'))) {
    const manifest = await readStored(artifacts, id);
    if (manifest?.verifier?.id !== coming.id) continue;
    for (const [name, { shared, ...file }] of Object.entries(manifest.files)) {
      if (!shared || coming.files[shared.split('/')[1]]?.sha256 === file.sha256) continue;
      const bytes = await readFile(join(artifacts, modelFilePath(manifest, name)));
      await replaceFile(join(artifacts, modelFolder(id), name), bytes);
      manifest.files[name] = file;
      await replaceFile(manifestPath(artifacts, id), `${JSON.stringify(manifest, null, 2)}\n`);
    }
  }
}
