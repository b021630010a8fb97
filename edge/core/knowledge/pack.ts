import { LRUCache } from 'lru-cache';
import { damaged } from '../artifacts/files.ts';
import type { ReadFile } from '../host.ts';
import { createRanker, termWeight, type WeightedRuns } from './bm25.ts';
import { readDirectory } from './directory.ts';
import { type PackManifest, readPackManifest, type TableName } from './manifest.ts';
import { decodeOutline } from './outline.ts';
import { bucketOf, findTerm, hashTerm, type TermEntry } from './postings.ts';
import { type QueryTerm, queryTerms } from './query.ts';
import type { Retriever } from './retriever.ts';
import { type BlockCache, openTable, type Table } from './table.ts';

const MIB = 2 ** 20;
/** A pack of this size is kept whole. */
const WHOLE_PACK_BYTES = 20 * MIB;
/** For a larger pack. */
const POSTINGS_CACHE_BYTES = 8 * MIB;
const OUTLINE_CACHE_BYTES = 2 * MIB;
/** What a cached value costs beyond its bytes. */
const ENTRY_OVERHEAD = 256;

/** What one query may spend on the low-scoring postings of very common terms. Within it, the ranking is exact. */
const TAIL_BYTES = 1_250_000;
const TAIL_READS = 16;

export interface Pack extends Retriever {
  readonly manifest: PackManifest;
  /** Reads all of a pack that is kept whole, after which a retrieval reads nothing. It leaves a larger one alone. */
  readAhead(): Promise<void>;
}

type FoundTerm = TermEntry & WeightedRuns;

/**
 * Opens a knowledge pack. It reads the manifest and the directory now, and the rest as queries need it. With
 * `spareBytes` it keeps that much more of what it has read.
 *
 * @example
 * const pack = await openPack(host.read, 'knowledge/wikipedia');
 * const { outlines } = await pack.retrieve(['RAM loses its contents.', 'Main memory is volatile.'], 5);
 */
export async function openPack(read: ReadFile, folder: string, spareBytes = 0): Promise<Pack> {
  const manifest = await readPackManifest(read, folder);
  const directory = await readDirectory(read, folder, manifest);
  const table = (name: TableName, cache?: BlockCache): Table =>
    openTable(read, `${folder}/${name}`, manifest.tables[name], directory.blocks[name], cache);
  const packBytes = Object.values(manifest.files).reduce((sum, { bytes }) => sum + bytes + ENTRY_OVERHEAD, 0);
  // A pack that is laid out for ranges has more blocks than are worth a read each.
  const isKeptWhole = packBytes <= WHOLE_PACK_BYTES && manifest.tables.outlines.blocksPerFile === 1;
  const blockCache = byteCache<string>((isKeptWhole ? WHOLE_PACK_BYTES : POSTINGS_CACHE_BYTES) + spareBytes);
  const postings = table('postings', blockCache);
  const tails = table('tails', blockCache);
  const outlines = table('outlines', isKeptWhole || spareBytes > 0 ? blockCache : undefined);
  const readOutlines = isKeptWhole ? outlines.records : cachedRecords(outlines);
  const rank = createRanker(directory.lengths);

  return {
    manifest,
    dimensions: manifest.dimensions,
    async readAhead() {
      for (const one of isKeptWhole ? [postings, tails, outlines] : []) await one.readAhead();
    },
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
