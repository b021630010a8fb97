// All that one model reads of an artifacts folder: what a server shares with browsers, and what a browser downloads.
import { KnowingError } from '../errors.ts';
import type { Precision, ReadFile } from '../host.ts';
import { type PackManifest, readPackManifest } from '../knowledge/manifest.ts';
import { defaultsAmong } from '../models/language.ts';
import type { FileList } from './files.ts';
import {
  infoOf,
  type ModelManifest,
  modelFilePath,
  modelFolder,
  readModelManifest,
  readVerifierManifest,
  type ServedManifest,
  type VerifierManifest,
} from './model.ts';

/** A browser holds its whole pack in memory. */
const MAX_PACK_BYTES = 256e6;

export interface ModelParts {
  model: ModelManifest;
  verifier: VerifierManifest;
  /** A model that retrieves no outlines has none. */
  pack?: PackManifest;
}

/** A file by its path below the artifacts folder. */
export type ListedFile = FileList[string] & { path: string };

export const packFolder = ({ knowledge }: ModelManifest): string => `knowledge/${knowledge.pack}`;

export const bytesOf = (files: readonly { bytes: number }[]): number =>
  files.reduce((sum, { bytes }) => sum + bytes, 0);

/** @throws KnowingError `unknown_model` for a model that cannot run in a browser. */
async function readParts(read: ReadFile, id: string): Promise<ModelParts> {
  const model = await readModelManifest(read, id);
  if (model.kind !== 'knowing') throw new KnowingError('unknown_model', `${id} does not run in a browser.`);
  const pack = model.knowledge.outlines > 0 ? await readPackManifest(read, packFolder(model)) : undefined;
  if (bytesOf(Object.values(pack?.files ?? {})) > MAX_PACK_BYTES) {
    const limit = `is over ${MAX_PACK_BYTES / 1e6} MB, too large for a browser`;
    throw new KnowingError('unknown_model', `The knowledge pack of ${id} ${limit}.`);
  }
  return { model, pack, verifier: await readVerifierManifest(read, model.verifier.id) };
}

/**
 * What a browser may run of these models: the first, and each other that is the first for a language and is at hand.
 *
 * @throws KnowingError `unknown_model` if the first cannot run in a browser.
 */
export async function readBrowserModels(read: ReadFile, [first, ...others]: string[]): Promise<ModelParts[]> {
  const parts = await readParts(read, first);
  const manifests = await Promise.all(others.map((id) => readModelManifest(read, id).catch(() => [])));
  const defaults = defaultsAmong([parts.model, ...manifests.flat()].map(infoOf)).slice(1);
  return [parts, ...(await Promise.all(defaults.map(({ id }) => readParts(read, id).catch(() => [])))).flat()];
}

export function manifestPaths({ model, verifier, pack }: ModelParts): string[] {
  const folders = [modelFolder(model.id), modelFolder(verifier.id), ...(pack ? [packFolder(model)] : [])];
  return folders.map((folder) => `${folder}/manifest.json`);
}

export const packFiles = ({ model, pack }: ModelParts): ListedFile[] =>
  Object.entries(pack?.files ?? {}).map(([name, file]) => ({ ...file, path: `${packFolder(model)}/${name}` }));

/** The models' files, with one that they share listed once. With a `precision`, the other's graphs are left out. */
export function modelFiles(manifests: (ServedManifest | VerifierManifest)[], precision?: Precision): ListedFile[] {
  const files = new Map<string, ListedFile>();
  for (const manifest of manifests) {
    const graphs = precision === undefined ? [] : Object.values(manifest.graphs);
    for (const [name, { bytes, sha256 }] of Object.entries(manifest.files)) {
      const isUnused = graphs.some(
        (one) => name !== one[precision as Precision] && [one.int8, one.float].includes(name),
      );
      const path = modelFilePath(manifest, name);
      if (!isUnused) files.set(path, { bytes, sha256, path });
    }
  }
  return [...files.values()];
}
