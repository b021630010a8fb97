// All that one model reads of an artifacts folder: what a server shares with browsers, and what a browser downloads.
import { KnowingError } from '../errors.ts';
import type { Precision, ReadFile } from '../host.ts';
import { type PackManifest, readPackManifest } from '../knowledge/manifest.ts';
import type { FileList } from './files.ts';
import {
  type ModelManifest,
  modelFolder,
  readModelManifest,
  readVerifierManifest,
  type VerifierManifest,
} from './model.ts';

/** A browser holds its whole pack in memory. */
const MAX_PACK_BYTES = 256e6;

export interface ModelParts {
  model: ModelManifest;
  verifier: VerifierManifest;
  pack: PackManifest;
}

/** A file by its path below the artifacts folder. */
export type ListedFile = FileList[string] & { path: string };

export const packFolder = ({ knowledge }: ModelManifest): string => `knowledge/${knowledge.pack}`;

export const bytesOf = (files: readonly { bytes: number }[]): number =>
  files.reduce((sum, { bytes }) => sum + bytes, 0);

const listed = (folder: string, files: FileList, wanted = (_name: string): boolean => true): ListedFile[] =>
  Object.entries(files).flatMap(([name, file]) => (wanted(name) ? { ...file, path: `${folder}/${name}` } : []));

/** @throws KnowingError `unknown_model` for a model that cannot run in a browser. */
export async function readParts(read: ReadFile, id: string): Promise<ModelParts> {
  const model = await readModelManifest(read, id);
  if (model.kind !== 'knowing') throw new KnowingError('unknown_model', `${id} does not run in a browser.`);
  const pack = await readPackManifest(read, packFolder(model));
  if (bytesOf(Object.values(pack.files)) > MAX_PACK_BYTES) {
    const limit = `is over ${MAX_PACK_BYTES / 1e6} MB, too large for a browser`;
    throw new KnowingError('unknown_model', `The knowledge pack of ${id} ${limit}.`);
  }
  return { model, pack, verifier: await readVerifierManifest(read, model.verifier.id) };
}

export function manifestPaths({ model, verifier }: ModelParts): string[] {
  return [modelFolder(model.id), modelFolder(verifier.id), packFolder(model)].map(
    (folder) => `${folder}/manifest.json`,
  );
}

export const packFiles = ({ model, pack }: ModelParts): ListedFile[] => listed(packFolder(model), pack.files);

/** A model's files. With a `precision`, the graphs of the other one are left out. */
export function modelFiles(
  { id, files, graphs }: ModelManifest | VerifierManifest,
  precision?: Precision,
): ListedFile[] {
  const isUnused = (name: string): boolean =>
    precision !== undefined &&
    Object.values(graphs).some((graph) => name !== graph[precision] && (name === graph.int8 || name === graph.float));
  return listed(modelFolder(id), files, (name) => !isUnused(name));
}
