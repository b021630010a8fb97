// A pack stores no leads, so they are read again from its sources, which are folders of `KNOWING_DATA/knowledge`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { PackManifest } from '../../edge/core/knowledge/manifest.ts';
import type { Article } from './article.ts';
import { readArticles } from './sources/sources.ts';

type Sources = Pick<PackManifest, 'sources' | 'onlyTerms'>;

export const leadsFolder = (source: string): string =>
  join(process.env.KNOWING_DATA ?? '$KNOWING_DATA', 'knowledge', source);

/** Those of the sources that are there. */
export const atHand = ({ sources, onlyTerms }: Sources): Sources => ({
  sources: sources.filter((source) => existsSync(leadsFolder(source))),
  onlyTerms,
});

/** The first `most` articles. */
export async function leadsOf({ sources, onlyTerms }: Sources, most = Number.POSITIVE_INFINITY): Promise<Article[]> {
  if (!process.env.KNOWING_DATA) throw new Error("KNOWING_DATA is not set, and the outlines' text is read from it.");
  const articles: Article[] = [];
  for await (const article of readArticles(sources.map(leadsFolder), onlyTerms))
    if (articles.push(article) === most) break;
  return articles;
}
