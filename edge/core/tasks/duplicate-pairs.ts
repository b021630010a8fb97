import type { Session, Warning } from '../types.ts';
import type { RowPair } from './duplicate-judge.ts';
import { type DedupeOptions, startSearch } from './duplicate-search.ts';
import type { Row } from './rows.ts';

/** Wider than the search for a group, which stops at its first success. */
const CANDIDATES = 32;

export interface DuplicatePair {
  /** The index of the earlier row. */
  first: number;
  second: number;
  score: number;
}

export interface DuplicatePairs {
  /** By `first`, then by `second`. */
  pairs: DuplicatePair[];
  warnings: Warning[];
}

/**
 * Pairs of rows that mean the same, with those that no grouping can hold: A~B and B~C where A and C differ. An exact
 * copy is paired only with its original. Make the session with `dedupeSessionOptions`.
 */
export async function duplicatePairs(
  session: Session,
  texts: readonly Row[],
  options: DedupeOptions = {},
): Promise<DuplicatePairs> {
  const search = await startSearch(session, { texts }, options);
  const pairs = search.rows.flatMap(({ indices: [first, ...copies] }) =>
    copies.map((second) => ({ first, second, score: 1 })),
  );
  for await (const { newcomers, threshold } of search.batches(CANDIDATES)) {
    const open: RowPair[] = [];
    for (const { row, near } of newcomers) {
      for (const other of near) if (!(await search.differs([[other, row]]))) open.push([other, row]);
    }
    for (const [at, score] of (await search.confirm(open, threshold)).entries()) {
      const [first, second] = open[at].map(({ indices }) => indices[0]);
      if (score !== undefined) pairs.push({ first, second, score });
    }
  }
  return { pairs: pairs.sort((a, b) => a.first - b.first || a.second - b.second), warnings: search.warnings() };
}
