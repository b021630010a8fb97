import { basename, dirname } from 'node:path';
import { countTerms } from '../../../edge/core/knowledge/analyser.ts';
import { createRanker, termWeight, type WeightedRuns } from '../../../edge/core/knowledge/bm25.ts';
import { readDirectory } from '../../../edge/core/knowledge/directory.ts';
import { decodeOutline } from '../../../edge/core/knowledge/outline.ts';
import { openPack } from '../../../edge/core/knowledge/pack.ts';
import { bucketOf, findTerm, hashTerm } from '../../../edge/core/knowledge/postings.ts';
import { openTable } from '../../../edge/core/knowledge/table.ts';
import { folderReader } from '../../../edge/node/host.ts';
import { COUNT } from './cold-cost.ts';
import type { Query } from './measure.ts';

/**
 * The share of the top five from every posting of every term that the pack returns. It needs no sources and little
 * memory, but titles that are distinct.
 */
export async function agreementWithUnpruned(path: string, queries: Query[]): Promise<number> {
  const [read, folder] = [folderReader(dirname(path)), basename(path)];
  const pack = await openPack(read, folder);
  const { tables } = pack.manifest;
  const { blocks, lengths } = await readDirectory(read, folder, pack.manifest);
  const [postings, tails, outlines] = (['postings', 'tails', 'outlines'] as const).map((name) =>
    openTable(read, `${folder}/${name}`, tables[name], blocks[name]),
  );
  const rank = createRanker(lengths);

  async function allPostings([term, repeats]: [string, number]): Promise<WeightedRuns[]> {
    const [bucket] = await postings.records([bucketOf(hashTerm(term), tables.postings.records)]);
    const entry = findTerm(bucket, term);
    if (!entry) return [];
    const weight = termWeight(repeats, entry.outlines, tables.outlines.records);
    const tail = await tails.records(entry.tail === undefined ? [] : [entry.tail]);
    return [entry.runs, ...tail].map((runs) => ({ weight, runs }));
  }

  let agreed = 0;
  let wanted = 0;
  for (const texts of queries) {
    const hits = rank((await Promise.all([...countTerms(texts)].map(allPostings))).flat(), COUNT);
    const records = await outlines.records(hits.map(({ outline }) => outline));
    const titles = records.map((record) => decodeOutline(record, 0).title);
    agreed += (await pack.retrieve(texts, COUNT)).outlines.filter(({ title }) => titles.includes(title)).length;
    wanted += titles.length;
  }
  return agreed / wanted;
}
