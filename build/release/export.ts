// The export stage: the candidate, as a whole artifacts folder that any host can serve.

import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeBundle } from '../../edge/cli/bundle.ts';
import { modelFolder, readCatalogue, readModelManifest } from '../../edge/core/artifacts/model.ts';
import { collectionPath, formatCollection, readCollection } from '../../edge/core/tasks/bundle.ts';
import { encodeEntries } from '../../edge/core/tasks/entries.ts';
import { folderReader, nodeHost } from '../../edge/node/host.ts';
import { closableEngine } from '../../edge/origin/engine.ts';
import { RELEASE_FILE, RELEASE_FORMAT, type ReleaseManifest } from '../../edge/origin/releases.ts';
import { copyModel, listModel } from '../../training/export/folder.ts';
import { readStored, type Stored } from '../../training/export/shared-files.ts';
import { refitToVerifier } from '../../training/pipeline/refit.ts';
import { withProvenance } from './card.ts';
import type { Config } from './config.ts';
import { copyFolder, describeFolder, hashOf, replaceJson } from './files.ts';
import { type BuiltPack, copyWithPack } from './knowledge.ts';
import type { Stages } from './stages.ts';
import { asRelease, type Release } from './store.ts';
import type { Retrained } from './train.ts';

export interface Parts {
  subject: string;
  inputs: string;
  pack?: BuiltPack;
  models: Retrained[];
}

async function addModel(out: string, { id, folder }: Retrained): Promise<void> {
  await copyModel(folder, out, id);
  await listModel(out, id);
  // A model that encodes outlines with its own backbone has a pack of its own name, which changes with it.
  const pack = `knowledge/${id}`;
  if (!existsSync(join(folder, pack))) return;
  await rm(join(out, pack), { recursive: true, force: true });
  await copyFolder(join(folder, pack), join(out, pack));
}

/** Of the models that name one verifier, the first that was trained with its own brings it. Gives those models. */
async function addVerifiers(out: string, models: Retrained[]): Promise<Retrained[]> {
  const bringers = new Map<string, Retrained>();
  for (const model of models) {
    const { verifier } = (await readStored(model.folder, model.id)) as Stored;
    if (!verifier || bringers.has(verifier.id)) continue;
    const [brought, held] = await Promise.all([model.folder, out].map((folder) => readStored(folder, verifier.id)));
    if (!brought || brought.version === held?.version) continue;
    await copyModel(model.folder, out, verifier.id);
    bringers.set(verifier.id, model);
  }
  return [...bringers.values()];
}

async function addModels(out: string, models: Retrained[]): Promise<void> {
  const [bringer] = await addVerifiers(out, models);
  for (const model of models) await addModel(out, model);
  if (!bringer) return;
  const runs = join(out, '..', 'runs');
  const { profile } = bringer.provenance;
  await refitToVerifier({ out, runs, profile, hostOf: (artifacts) => nodeHost({ artifacts }) });
  await rm(runs, { recursive: true, force: true });
}

/** Vectors mean something only to the version that made them, so each collection follows its model. */
async function encodeStale(out: string, encoders: Map<string, string>): Promise<void> {
  const read = folderReader(out);
  const { engine, close } = closableEngine(await nodeHost({ artifacts: out }));
  try {
    for (const [name, model] of encoders) {
      const stored = await readCollection(read, name);
      const { version } = await readModelManifest(read, model);
      if (stored.model === model && stored.version === version) continue;
      const texts = stored.entries.map(({ text }) => text);
      const session = await engine.session({ model, verify: false });
      const entries = await Array.fromAsync(encodeEntries(session, [...texts.entries()]));
      await writeFile(join(out, collectionPath(name)), formatCollection({ ...stored, model, version, entries }));
    }
  } finally {
    await close();
  }
}

async function bundle(out: string, { glossary, collections, faqs }: Config): Promise<void> {
  const read = folderReader(out);
  const encoders = new Map<string, string>();
  for (const name of (await readCatalogue(read)).collections) {
    encoders.set(name, (await readCollection(read, name)).model);
  }
  const [collection, faq] = [collections, faqs].map((files) => new Map(Object.entries(files)));
  if (glossary !== undefined || collection.size + faq.size > 0) {
    // Only a catalogue that lists its collections is taken for a bundle, and may be written in place.
    await replaceJson(join(out, 'manifest.json'), await readCatalogue(read));
    await writeBundle(out, { artifacts: out, glossary, collection, faq });
  }
  if (encoders.size > 0) await encodeStale(out, encoders);
}

async function writeCards(out: string, trained: Release['trained']): Promise<void> {
  const read = folderReader(out);
  for (const id of (await readCatalogue(read)).models) {
    const path = join(out, modelFolder(id), 'README.md');
    const card = existsSync(path) ? await readFile(path, 'utf8') : `# ${id}`;
    await writeFile(path, withProvenance(card, await readModelManifest(read, id), trained[id]));
  }
}

async function assemble(out: string, config: Config, { inputs, pack, models }: Parts): Promise<ReleaseManifest> {
  await rm(out, { recursive: true, force: true });
  await copyWithPack(config.artifacts, out, pack);
  await rm(join(out, RELEASE_FILE), { force: true });
  await addModels(out, models);
  await bundle(out, config);
  const trained = Object.fromEntries(models.map(({ id, provenance }) => [id, provenance]));
  await writeCards(out, trained);
  const files = await describeFolder(out);
  const manifest = { format: RELEASE_FORMAT, id: hashOf(files).slice(0, 12), inputs, trained, files };
  await replaceJson(join(out, RELEASE_FILE), manifest);
  return manifest;
}

/** The configured artifacts with these parts in the place of their own. Everything else is carried along. */
export async function exportRelease(stages: Stages, config: Config, parts: Parts): Promise<Release> {
  const { folder, result } = await stages.run({
    stage: 'export',
    subject: parts.subject,
    inputs: [parts.inputs, parts.models.map(({ provenance }) => provenance)],
    make: (folder) => assemble(join(folder, 'artifacts'), config, parts),
  });
  return asRelease(join(folder, 'artifacts'), result);
}
