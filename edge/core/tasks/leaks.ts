import type { Session, Warning } from '../types.ts';
import type { RowPair } from './duplicate-judge.ts';
import { type DedupeOptions, startSearch } from './duplicate-search.ts';
import type { DistinctRow, Row } from './rows.ts';

const CANDIDATES = 16;
/** How many of the nearest rows that no rule tells apart are checked. */
const MAX_TRIES = 4;

export interface Leak {
  /** The place of the row in its own list. */
  index: number;
  /** The place in the other list of the nearest row that means the same. */
  against: number;
  score: number;
}

export interface Leaks {
  /** By `index`, at most one for each. */
  matches: Leak[];
  warnings: Warning[];
}

/** The rows that are already in another list. Make the session with `dedupeSessionOptions`. */
export async function duplicatesAgainst(
  session: Session,
  rows: readonly Row[],
  against: readonly Row[],
  options: DedupeOptions = {},
): Promise<Leaks> {
  const search = await startSearch(session, { against, rows }, options);
  const isKnown = ({ indices }: DistinctRow): boolean => indices[0] < against.length;
  const matches: Leak[] = [];
  function match(known: DistinctRow, { indices }: DistinctRow, score: number): void {
    for (const at of indices) {
      if (at >= against.length) matches.push({ index: at - against.length, against: known.indices[0], score });
    }
  }

  for (const row of search.rows.filter(isKnown)) match(row, row, 1);
  for await (const { newcomers, threshold } of search.batches(CANDIDATES, isKnown)) {
    let open: RowPair[][] = [];
    for (const { row, near } of newcomers.filter(({ row }) => !isKnown(row))) {
      const tries: RowPair[] = [];
      for (const other of near) {
        if (tries.length < MAX_TRIES && !(await search.differs([[other, row]]))) tries.push([other, row]);
      }
      if (tries.length > 0) open.push(tries);
    }
    while (open.length > 0) {
      const pairs = open.map((tries) => tries.shift() as RowPair);
      const scores = await search.confirm(pairs, threshold);
      for (const [at, score] of scores.entries()) if (score !== undefined) match(...pairs[at], score);
      open = open.filter((tries, at) => scores[at] === undefined && tries.length > 0);
    }
  }
  return { matches: matches.sort((a, b) => a.index - b.index), warnings: search.warnings() };
}
