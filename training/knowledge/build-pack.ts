import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { PackManifest } from '../../edge/core/knowledge/manifest.ts';
import { type Article, type ArticleOptions, indexArticle } from './article.ts';
import { mergeParts, type PackDescription } from './merge.ts';
import { createPart } from './part.ts';

export type PackOptions = ArticleOptions & Partial<Pick<PackDescription, 'sources' | 'terms' | 'layout' | 'onlyTerms'>>;

/**
 * Builds a pack in the folder `out` from articles that fit in memory.
 *
 * @example
 * const encoder = { name: 'toy', dimensions: 2, embed: (text) => Float32Array.of(1, text.length) };
 * await buildPack([{ title: 'Cache', text: 'A small, fast store.' }], 'artifacts/knowledge/notes', { encoder });
 */
export async function buildPack(
  articles: Iterable<Article>,
  out: string,
  options: PackOptions = {},
): Promise<PackManifest> {
  const part = createPart();
  for (const article of articles) part.add(await indexArticle(article, options));
  const scratch = await mkdtemp(join(tmpdir(), 'knowing-pack-'));
  try {
    const { encoder, sources = [], ...rest } = options;
    const about = { ...rest, sources, encoder: encoder?.name ?? null, dimensions: encoder?.dimensions ?? 0 };
    return await mergeParts([await part.write(join(scratch, 'part'))], out, about);
  } finally {
    await rm(scratch, { recursive: true });
  }
}
