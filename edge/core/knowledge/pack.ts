import { LRUCache } from 'lru-cache';
import { damaged, readListed } from '../artifacts/files.ts';
import type { Host, ReadFile } from '../host.ts';
import { together } from '../once.ts';
import { createRanker, scoresOf, termWeight, type WeightedRuns } from './bm25.ts';
import { readDirectory } from './directory.ts';
import { isSmall, type PackManifest, readPackManifest, SMALL_PACK_BYTES, type TableName } from './manifest.ts';
import { decodeOutline } from './outline.ts';
import { bucketOf, findTerm, hashTerm, postingsOf, type TermEntry } from './postings.ts';
import { queryTerms } from './query.ts';
import type { Lookup, Outline, Retriever } from './retriever.ts';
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

/** In a pack that is not small, each may cost a read. */
const NAMES_A_PAIR = { small: 256, large: 24 };
const SENSES_A_NAME = 12;

export interface Pack extends Retriever {
  readonly lookup: Lookup;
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

  const { records: total } = manifest.tables.outlines;

  async function entriesOf(terms: readonly string[]): Promise<(TermEntry | undefined)[]> {
    const buckets = await postings.records(
      terms.map((term) => bucketOf(hashTerm(term), manifest.tables.postings.records)),
    );
    return terms.map((term, i) => findTerm(buckets[i], term));
  }

  async function outlinesOf(numbers: readonly number[], scores: number[] = []): Promise<Outline[]> {
    return (await readOutlines(numbers)).map((record, i) => {
      const outline = decodeOutline(record, scores[i] ?? 0, manifest.urlPrefix);
      if (outline.vector.length === manifest.dimensions) return { ...outline, number: numbers[i] };
      throw damaged(`${folder}/outlines`, `a vector does not have ${manifest.dimensions} numbers`);
    });
  }

  return {
    manifest,
    dimensions: manifest.dimensions,
    async retrieve(texts, count, memo) {
      const query = queryTerms(texts, memo);
      const terms = (await entriesOf(query.map(({ term }) => term))).flatMap((entry, i) =>
        entry ? [{ ...entry, weight: termWeight(query[i].repeats, entry.outlines, total) }] : [],
      );
      const hits = rank(await withTails(terms, tails), count);
      const found = await outlinesOf(
        hits.map((hit) => hit.outline),
        hits.map((hit) => hit.score),
      );
      return { outlines: found, bestPossible: terms.reduce((sum, term) => sum + term.weight, 0) };
    },
    lookup: {
      namesAPair: manifest.names > 0 ? NAMES_A_PAIR[isKeptWhole ? 'small' : 'large'] : 0,
      senses: async (terms) =>
        (await entriesOf(terms)).map((entry) =>
          entry
            ? postingsOf(entry.runs, SENSES_A_NAME).map(({ outline, frequency }) => ({ outline, kind: frequency }))
            : [],
        ),
      outlines: outlinesOf,
      async scores(stems, numbers) {
        const score = scoresOf(directory.lengths, numbers);
        return (await entriesOf(stems)).map((entry) => {
          const weight = termWeight(1, entry?.outlines ?? 1, total);
          return {
            outlines: entry?.outlines ?? 0,
            weight,
            scores: score({ weight, runs: entry?.runs ?? new Uint8Array() }),
          };
        });
      },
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
