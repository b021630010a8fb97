import { join } from 'node:path';
import type { ReadFile } from '../../../edge/core/host.ts';
import { countTerms } from '../../../edge/core/knowledge/analyser.ts';
import { openPack } from '../../../edge/core/knowledge/pack.ts';
import type { Retriever } from '../../../edge/core/knowledge/retriever.ts';
import { pairedBootstrap } from '../../../edge/evaluation/bootstrap.ts';
import { accuracy, type Scored } from '../../../edge/evaluation/classification.ts';
import type { Example } from '../../../training/data/example.ts';
import { withInterval } from '../../../training/evaluate/figures.ts';
import { plainPack, takeApart } from '../../../training/knowledge/trial-packs.ts';
import { forEachText, reranked } from '../../../training/knowledge/trial-rankings.ts';

/** "Cache (computing)" and "caches" name the same term. */
const termKey = (name: string): string => [...countTerms([name.replace(/\(.*?\)/g, '')]).keys()].join();

/** For each pair, a score of 1 when the term that it defines is among the five titles. */
async function hitsOf(retriever: Retriever, pairs: Example[]): Promise<Scored[]> {
  const rows: Scored[] = [];
  for (const { text_a, text_b, group = '' } of pairs) {
    const { outlines } = await retriever.retrieve([text_a, text_b], 5);
    rows.push({ score: Number(outlines.some(({ title }) => termKey(title) === termKey(group))), label: 1, group });
  }
  return rows;
}

/** How often each way of ranking a pack's outlines finds the term, and its gain over plain BM25. */
export async function benchRanking(read: ReadFile, folder: string, scratch: string, pairs: Example[]): Promise<object> {
  const original = await takeApart(read, folder, 1);
  const shipped = await openPack(read, folder);
  const variants: Record<string, Retriever> = {
    shipped,
    'for each text': forEachText(shipped),
    'top 20 by vector': reranked(shipped, original.encoder, 20, 0),
    'top 50 by vector': reranked(shipped, original.encoder, 50, 0),
    'top 20 by vector and BM25': reranked(shipped, original.encoder, 20, 1),
    'top 50 by vector and BM25': reranked(shipped, original.encoder, 50, 1),
  };
  const metric = (rows: readonly Scored[]): number => accuracy(rows, 0.5);
  const plain = await hitsOf(await plainPack(original, join(scratch, 'plain')), pairs);
  const figures: Record<string, object> = { 'plain BM25': { termInTopFive: metric(plain) } };
  for (const [name, retriever] of Object.entries(variants)) {
    const rows = await hitsOf(retriever, pairs);
    const gain = withInterval(pairedBootstrap({ rows, metric }, { rows: plain, metric }));
    figures[name] = { termInTopFive: metric(rows), gain };
  }
  return figures;
}
