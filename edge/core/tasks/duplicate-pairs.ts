import type { Session, Warning } from '../types.ts';
import { candidatesIn } from './candidates.ts';
import { type DedupeOptions, type DistinctText, startSearch } from './duplicate-search.ts';
import { exactIndex } from './neighbours.ts';
import { searchEachSpace } from './spaces.ts';

/** Wider than the search for a group, which stops at its first success. */
const CANDIDATES = 32;

export interface DuplicatePair {
  /** The index of the earlier text. */
  first: number;
  second: number;
  score: number;
}

export interface DuplicatePairs {
  /** By `first`, then by `second`. */
  pairs: DuplicatePair[];
  warnings: Warning[];
}

async function pairsByOneModel(
  session: Session,
  texts: readonly string[],
  options: DedupeOptions,
): Promise<DuplicatePairs> {
  const search = await startSearch(session, texts, options);
  const candidates = candidatesIn(options.index ?? exactIndex(), CANDIDATES);
  const earlier: DistinctText[] = [];
  const pairs: DuplicatePair[] = [];
  for await (const entry of search.entries()) {
    const [index, ...copies] = entry.indices;
    for (const copy of copies) pairs.push({ first: index, second: copy, score: 1 });
    for (const other of candidates.find(entry).map((id) => earlier[id])) {
      const score = (await search.differs(entry, [other])) ? undefined : await search.confirm(other, entry);
      if (score !== undefined) pairs.push({ first: other.indices[0], second: index, score });
    }
    candidates.add(earlier.length, entry);
    earlier.push(entry);
  }
  return { pairs, warnings: search.warnings() };
}

/**
 * Pairs of texts that mean the same, with those that no grouping can hold: A~B and B~C where A and C differ. An exact
 * copy is paired only with its original. Make the session with `dedupeSessionOptions`.
 */
export async function duplicatePairs(
  session: Session,
  texts: readonly string[],
  options: DedupeOptions = {},
): Promise<DuplicatePairs> {
  const { parts, warnings } = await searchEachSpace(pairsByOneModel, session, texts, options);
  const pairs = parts.flatMap(({ found, places }) =>
    found.pairs.map(({ first, second, score }) => ({ first: places[first], second: places[second], score })),
  );
  return { pairs: pairs.sort((a, b) => a.first - b.first || a.second - b.second), warnings };
}
