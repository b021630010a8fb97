// Packs that differ from a finished one in one way, for measuring. They reuse its vectors, which are most of the work.

import { basename, dirname } from 'node:path';
import type { ReadFile } from '../../edge/core/host.ts';
import { countTerms } from '../../edge/core/knowledge/analyser.ts';
import { readDirectory } from '../../edge/core/knowledge/directory.ts';
import { type PackManifest, readPackManifest } from '../../edge/core/knowledge/manifest.ts';
import { decodeOutline } from '../../edge/core/knowledge/outline.ts';
import { openPack, type Pack } from '../../edge/core/knowledge/pack.ts';
import type { Outline } from '../../edge/core/knowledge/retriever.ts';
import { openTable } from '../../edge/core/knowledge/table.ts';
import { folderReader } from '../../edge/node/host.ts';
import { type Article, embeddedText } from './article.ts';
import { buildPack } from './build-pack.ts';
import { type Encoder, openEncoder } from './encoder.ts';
import { leadsOf } from './leads.ts';

/** A finished pack taken apart. */
export interface Original {
  articles: Article[];
  /** The pack's encoder. It embeds no text twice, and none whose vector the pack has. */
  encoder: Encoder;
}

export const openPackIn = (folder: string): Promise<Pack> => openPack(folderReader(dirname(folder)), basename(folder));

async function outlinesByTitle(
  read: ReadFile,
  folder: string,
  manifest: PackManifest,
): Promise<Map<string, Outline[]>> {
  const { blocks } = await readDirectory(read, folder, manifest);
  const shape = manifest.tables.outlines;
  const records = await openTable(read, `${folder}/outlines`, shape, blocks.outlines).records(
    Array.from({ length: shape.records }, (_, number) => number),
  );
  const outlines = records.map((record) => decodeOutline(record, 0));
  return Map.groupBy(outlines, ({ title }) => title);
}

export async function takeApart(read: ReadFile, folder: string, threads?: number): Promise<Original> {
  const manifest = await readPackManifest(read, folder);
  if (manifest.encoder === null) throw new Error(`${folder} has no vectors.`);
  const articles = await leadsOf(manifest);
  const byTitle = await outlinesByTitle(read, folder, manifest);
  const known = new Map<string, Float32Array>();
  for (const article of articles) {
    const outlines = byTitle.get(article.title);
    if (outlines?.length === 1) known.set(embeddedText(article), outlines[0].vector);
  }
  const fresh = await openEncoder(manifest.encoder, threads);
  async function embed(text: string): Promise<Float32Array> {
    const vector = known.get(text) ?? (await fresh.embed(text));
    known.set(text, vector);
    return vector;
  }
  return { articles, encoder: { ...fresh, embed } };
}

/** The same outlines, with every word of the title and the lead counted once. */
export async function plainPack({ articles, encoder }: Original, out: string): Promise<Pack> {
  await buildPack(articles, out, { encoder, weigh: ({ title, text }) => countTerms([title, text]) });
  return openPackIn(out);
}

/**
 * The outlines with `more` added. Only those among the best `count` for one of the queries get a vector, so the pack
 * answers those queries as a complete one would, and is good for no others.
 */
export async function enlargedPack(
  { articles, encoder }: Original,
  more: readonly Article[],
  { queries, count }: { queries: readonly string[][]; count: number },
  out: string,
): Promise<void> {
  const all = [...articles, ...more];
  await buildPack(all, out);
  const lexical = await openPackIn(out);
  const titles = new Set<string>();
  for (const texts of queries)
    for (const { title } of (await lexical.retrieve(texts, count)).outlines) titles.add(title);
  const needed = new Set(all.filter(({ title }) => titles.has(title)).map(embeddedText));
  const filler = new Float32Array(encoder.dimensions).fill(1);
  const embed: Encoder['embed'] = (text) => (needed.has(text) ? encoder.embed(text) : filler);
  await buildPack(all, out, { encoder: { ...encoder, embed } });
}

/** Reads the pack `folder` from the artifacts folder `other`, and all else through `read`. */
export function withPackFrom(other: string, folder: string, read: ReadFile): ReadFile {
  const readOther = folderReader(other);
  return (path, range) => (path.startsWith(`${folder}/`) ? readOther : read)(path, range);
}
