import { existsSync } from 'node:fs';
import { readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type FileList, sha256 } from '../../edge/core/artifacts/files.ts';
import { ANALYSER_VERSION } from '../../edge/core/knowledge/analyser.ts';
import { DIRECTORY_FILE } from '../../edge/core/knowledge/directory.ts';
import { isSmall, PACK_FORMAT, type PackManifest } from '../../edge/core/knowledge/manifest.ts';
import { replaceFolder } from '../../edge/node/outputs.ts';
import { ByteWriter } from './byte-writer.ts';
import { packCard } from './card.ts';
import { readFrames } from './frames.ts';
import { chooseLayout, type Layout, type LayoutName } from './layout.ts';
import { mergePostings } from './merge-postings.ts';
import { countOutlines, type Numbering, numberOutlines } from './numbering.ts';
import type { Part } from './part.ts';
import { createTable, joinFiles, type WrittenTable } from './table-writer.ts';

/** What the manifest and the card say of a pack, and how it is laid out. */
export interface PackDescription
  extends Pick<PackManifest, 'encoder' | 'dimensions' | 'sources' | 'urlPrefix' | 'onlyTerms'> {
  terms?: string;
  withText?: boolean;
  layout?: LayoutName;
}

const PACK_ENTRIES = ['manifest.json', 'README.md', DIRECTORY_FILE, 'postings', 'tails', 'outlines'];

/** Throws unless `out` is absent, empty, or holds a pack and nothing else. */
export async function assertReplaceable(out: string): Promise<void> {
  if (!existsSync(out)) return;
  if (!(await stat(out)).isDirectory()) throw new Error(`${out} is a file. Name a new or empty folder.`);
  const names = await readdir(out);
  if (names.length === 0 || (names.includes(DIRECTORY_FILE) && names.every((name) => PACK_ENTRIES.includes(name)))) {
    return;
  }
  throw new Error(`${out} holds files that are not a knowledge pack's. Name a new or empty folder.`);
}

/** Merges parts into the pack `out`. A pack that is there already stays until the new one is complete. */
export async function mergeParts(parts: readonly Part[], out: string, about: PackDescription): Promise<PackManifest> {
  await assertReplaceable(out);
  const numbering = numberOutlines(parts);
  const total = countOutlines(numbering.lengths);
  if (total === 0) throw new Error('The sources hold no articles to index.');
  return replaceFolder(out, (draft) => writePack(parts, numbering, draft, chooseLayout(total, about.layout), about));
}

async function writePack(
  parts: readonly Part[],
  numbering: Numbering,
  folder: string,
  layout: Layout,
  about: PackDescription,
): Promise<PackManifest> {
  let { tables, names } = await writeTables(parts, numbering, folder, layout);
  const directory = new ByteWriter();
  for (const { entries } of tables) directory.raw(entries);
  for (const { length, count } of numbering.lengths) directory.uint32(length).uint32(count);
  const listed = { [DIRECTORY_FILE]: { bytes: directory.bytes.length, sha256: await sha256(directory.bytes) } };
  const files = (): FileList => Object.assign({}, listed, ...tables.map((table) => table.files));
  if (isSmall(files())) tables = await Promise.all(tables.map((table) => joinFiles(folder, table)));
  const [postings, tails, outlines] = tables;
  const manifest: PackManifest = {
    format: PACK_FORMAT,
    analyser: ANALYSER_VERSION,
    encoder: about.encoder,
    dimensions: about.dimensions,
    sources: about.sources,
    terms: about.terms ?? 'Not stated. The terms of the sources apply.',
    urlPrefix: about.urlPrefix,
    names,
    onlyTerms: about.onlyTerms,
    tables: { postings: postings.shape, tails: tails.shape, outlines: outlines.shape },
    files: files(),
  };
  await writeFile(join(folder, DIRECTORY_FILE), directory.bytes);
  await writeFile(join(folder, 'manifest.json'), `${JSON.stringify(manifest, null, 1)}\n`);
  await writeFile(join(folder, 'README.md'), packCard(manifest, about.withText ?? false));
  return manifest;
}

/** The postings, the tails and the outlines, and how many names they hold. */
async function writeTables(
  parts: readonly Part[],
  numbering: Numbering,
  folder: string,
  layout: Layout,
): Promise<{ tables: WrittenTable[]; names: number }> {
  const postings = createTable(folder, 'postings', layout.postings);
  const tails = createTable(folder, 'tails', layout.tails);
  const names = await mergePostings(parts, numbering, layout.buckets, { postings, tails });

  const outlines = createTable(folder, 'outlines', layout.outlines);
  const readers = parts.map((part) => readFrames(join(part.folder, 'outlines.bin')));
  for (const { part, count } of numbering.stretches) {
    for (let i = 0; i < count; i++) await outlines.add(readers[part].next().value as Uint8Array);
  }
  return { tables: [await postings.close(), await tails.close(), await outlines.close()], names };
}
