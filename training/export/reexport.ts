// Writes a folder's graphs again as the exporter writes them today. The files of weights stay as they are.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  MODEL_FORMAT,
  type ModelManifest,
  modelFolder,
  readCatalogue,
  readModelFile,
  readModelManifest,
  readVerifierManifest,
  type VerifierManifest,
} from '../../edge/core/artifacts/model.ts';
import type { ReadFile } from '../../edge/core/host.ts';
import { folderReader } from '../../edge/node/host.ts';
import type { Weights } from '../models/ops.ts';
import { importWeights, type Provenance, type VerifierProvenance } from './draft.ts';
import { describeFiles, type Files, writeModel } from './folder.ts';
import { asInt8, type Exported, knowingGraphs, type Store, verifierGraphs } from './graphs.ts';
import { externalTensors, placeOf } from './onnx-writer.ts';

type Manifest = ModelManifest | VerifierManifest;

/** Finds weights where the folder's graphs have them. */
function storeOf(manifest: Manifest, files: Files): Store {
  const all = Object.values(manifest.graphs).flatMap(({ float }) => [
    ...externalTensors(files.get(float) as Uint8Array),
  ]);
  return (_, weights) => {
    const tensors = new Map(all.filter(([name]) => weights.has(name.replace(/\.scale$/, ''))));
    const names = [...tensors.values()].map((tensor) => placeOf(tensor).file).sort();
    return { tensors, files: new Map(names.map((name) => [name, files.get(name) as Uint8Array])) };
  };
}

export async function filesOf(read: ReadFile, manifest: Manifest): Promise<Files> {
  const files: Files = new Map();
  for (const name of Object.keys(manifest.files)) files.set(name, await readModelFile(read, manifest, name));
  return files;
}

/** For a model of which only the head has changed. Weights that were made int8 again would differ in their last bits. */
export async function keepingEncoder(read: ReadFile, manifest: ModelManifest): Promise<Store> {
  const kept = storeOf(manifest, await filesOf(read, manifest));
  return (name, weights) => (name === 'encoder' ? kept : asInt8)(name, weights);
}

/** Gives the new version. */
async function rewrite(
  artifacts: string,
  manifest: Manifest,
  graphsOf: (weights: Weights, store: Store) => Exported,
): Promise<string> {
  const read = folderReader(artifacts);
  const old = await filesOf(read, manifest);
  const { graphs, files } = graphsOf(await importWeights(read, manifest), storeOf(manifest, old));
  const replaced = Object.values(manifest.graphs).flatMap(({ int8, float, network }) => [int8, float, network]);
  for (const [name, bytes] of old) if (!replaced.includes(name)) files.set(name, bytes);

  const textOf = (name: string): Promise<string> => readFile(join(artifacts, modelFolder(manifest.id), name), 'utf8');
  // As it is written, so that its fields keep their order.
  const written = { ...JSON.parse(await textOf('manifest.json')), graphs, ...describeFiles(files) };
  if (manifest.kind === 'knowing') written.verifier = manifest.verifier;
  await writeModel(artifacts, written, files, (await textOf('README.md')).replace(manifest.version, written.version));
  return written.version;
}

/** Covers the Knowing models of the current format and their verifiers, and gives each one's new version. */
export async function reexport(artifacts: string): Promise<Map<string, string>> {
  const read = folderReader(artifacts);
  const versions = new Map<string, string>();
  for (const id of (await readCatalogue(read)).models) {
    const manifest = await readModelManifest(read, id);
    if (manifest.kind !== 'knowing' || manifest.format !== MODEL_FORMAT) continue;
    const name = manifest.verifier.id;
    if (!versions.has(name)) {
      const verifier = await readVerifierManifest(read, name);
      const { config } = verifier.training as VerifierProvenance;
      versions.set(name, await rewrite(artifacts, verifier, (...stored) => verifierGraphs(config, ...stored)));
    }
    const { config } = manifest.training as Provenance;
    const verifier = { id: name, version: versions.get(name) as string };
    versions.set(
      id,
      await rewrite(artifacts, { ...manifest, verifier }, (...stored) => knowingGraphs(config, ...stored)),
    );
  }
  return versions;
}
