import { LRUCache } from 'lru-cache';
import { damaged, readListed } from '../artifacts/files.ts';
import type { Host, ReadFile } from '../host.ts';
import { together } from '../once.ts';
import { createRanker, termWeight, type WeightedRuns } from './bm25.ts';
import { readDirectory } from './directory.ts';
import { isSmall, type PackManifest, readPackManifest, SMALL_PACK_BYTES, type TableName } from './manifest.ts';
import { decodeOutline } from './outline.ts';
import { bucketOf, findTerm, hashTerm, type TermEntry } from './postings.ts';
import { type QueryTerm, queryTerms } from './query.ts';
import type { Retriever } from './retriever.ts';
import { type BlockCache, openTable, type Table, tableFile } from './table.ts';

const MIB = 2 ** 20;
/** For a pack that is not small. */
const POSTINGS_CACHE_BYTES = 8 * MIB;
const OUTLINE_CACHE_BYTES = 2 * MIB;
/** What a cached value costs beyond its bytes. */
const ENTRY_OVERHEAD = 256;

/** What one query may spend on the low-scoring postings of very common terms. Within it, the ranking is exact. */
const TAIL_BYTES = 1_250_000;
const TAIL_READS = 16;

export interface Pack extends Retriever {
  readonly manifest: PackManifest;
}

type FoundTerm = TermEntry & WeightedRuns;

/**
 * Opens a knowledge pack. It reads the manifest and the directory now, and the rest as queries need it. For a host
 * that lacks ranges, it reads a small pack's tables now too.
 *
 * @example
 * const pack = await openPack(host.read, 'knowledge/wikipedia');
 * const { outlines } = await pack.retrieve(['RAM loses its contents.', 'Main memory is volatile.'], 5);
 */
export async function openPack(
  read: ReadFile,
  folder: string,
  { spareBytes = 0, lacksRanges = false }: Pick<Host, 'spareBytes' | 'lacksRanges'> = {},
): Promise<Pack> {
  const manifest = await readPackManifest(read, folder);
  const directory = await readDirectory(read, folder, manifest);
  const isKeptWhole = isSmall(manifest.files);

  async function table(name: TableName, cache?: BlockCache): Promise<Table> {
    const opened = openTable(read, `${folder}/${name}`, manifest.tables[name], directory.blocks[name], cache);
    const isOneFile = tableFile(name, 0) in manifest.files && !(tableFile(name, 1) in manifest.files);
    if (lacksRanges && isKeptWhole && isOneFile) {
      opened.hold(await readListed(read, folder, manifest.files, tableFile(name, 0)));
    }
    return opened;
  }

  const blockCache = byteCache<string>((isKeptWhole ? SMALL_PACK_BYTES + MIB : POSTINGS_CACHE_BYTES) + spareBytes);
  const [postings, tails, outlines] = await together([
    table('postings', blockCache),
    table('tails', blockCache),
    table('outlines', isKeptWhole || spareBytes > 0 ? blockCache : undefined),
  ]);
  const readOutlines = isKeptWhole ? outlines.records : cachedRecords(outlines);
  const rank = createRanker(directory.lengths);

  return {
    manifest,
    dimensions: manifest.dimensions,
    async retrieve(texts, count, memo) {
      const terms = await lookUp(queryTerms(texts, memo), postings, manifest);
      const hits = rank(await withTails(terms, tails), count);
      const records = await readOutlines(hits.map((hit) => hit.outline));
      const found = hits.map((hit, i) => decodeOutline(records[i], hit.score, manifest.urlPrefix));
      if (found.some(({ vector }) => vector.length !== manifest.dimensions)) {
        throw damaged(`${folder}/outlines`, `a vector does not have ${manifest.dimensions} numbers`);
      }
      return { outlines: found, bestPossible: terms.reduce((sum, term) => sum + term.weight, 0) };
    },
  };
}

function byteCache<Key extends string | number>(maxSize: number): LRUCache<Key, Uint8Array> {
  return new LRUCache({ maxSize, sizeCalculation: (bytes) => bytes.length + ENTRY_OVERHEAD });
}

/** Outlines that share a block are unrelated, so the cache keeps single records. */
function cachedRecords(table: Table): Table['records'] {
  const cache = byteCache<number>(OUTLINE_CACHE_BYTES);
  return async (numbers) => {
    const cached = numbers.map((number) => cache.get(number));
    const missing = numbers.filter((_, i) => !cached[i]);
    const fresh = (await table.records(missing)).map((view) => view.slice());
    for (const [i, number] of missing.entries()) cache.set(number, fresh[i]);
    return numbers.map((number, i) => cached[i] ?? fresh[missing.indexOf(number)]);
  };
}

async function lookUp(query: QueryTerm[], postings: Table, { tables }: PackManifest): Promise<FoundTerm[]> {
  const buckets = await postings.records(query.map(({ term }) => bucketOf(hashTerm(term), tables.postings.records)));
  return query.flatMap(({ term, repeats }, i) => {
    const entry = findTerm(buckets[i], term);
    return entry ? [{ ...entry, weight: termWeight(repeats, entry.outlines, tables.outlines.records) }] : [];
  });
}

/** Adds the tails of the weightiest terms. The choice ignores the cache, so that a ranking never depends on it. */
async function withTails(terms: FoundTerm[], tails: Table): Promise<WeightedRuns[]> {
  const chosen: number[] = [];
  let budget = TAIL_BYTES;
  for (const { tail } of terms.toSorted((a, b) => b.weight - a.weight)) {
    if (tail === undefined || tails.cost(tail) > budget || chosen.length === TAIL_READS) continue;
    budget -= tails.cost(tail);
    chosen.push(tail);
  }
  const records = await tails.records(chosen);
  return terms.flatMap((term) => {
    const runs = term.tail === undefined ? undefined : records[chosen.indexOf(term.tail)];
    return runs ? [term, { weight: term.weight, runs }] : [term];
  });
}
