// What the searches for duplicates share: a list's distinct rows, a batch at a time, each with the earlier ones near it.
import type { Session } from '../types.ts';
import { mapWithPauses } from '../work.ts';
import { type Copies, countCopies, sentenceHashes } from './boilerplate.ts';
import { candidatesIn } from './candidates.ts';
import { createJudge, type Judge } from './duplicate-judge.ts';
import { exactIndex, type VectorIndex } from './neighbours.ts';
import { cellsIn, type DistinctRow, distinctRows, type EncodedRow, encodeRows, likeness, type Row } from './rows.ts';
import { embeddingBy, spacesOf } from './spaces.ts';

/** A wrong merge loses data, so unless the caller sets a threshold the model's own is raised to this. */
export const DEDUPE_THRESHOLD = 0.85;
/** The likeness below which no row is worth the model's time. */
export const MIN_LIKENESS = 0.5;
/** Rows whose checks can run together. */
const BATCH = 128;

export interface DedupeOptions {
  /** Defaults to the model's own, raised to {@link DEDUPE_THRESHOLD}. */
  threshold?: number;
  /** Must be what the session was made with. @default true */
  strict?: boolean;
  /** An empty index in which to look for candidates. Defaults to an exact search. */
  index?: VectorIndex;
  /** Called with the number of distinct rows that have been placed, and their total. */
  onProgress?: (done: number, total: number) => void;
}

export interface Newcomer {
  row: EncodedRow;
  /** Earlier rows that it may duplicate, the most alike first. */
  near: EncodedRow[];
}

export interface Batch {
  newcomers: Newcomer[];
  /** What a duplicate must score. */
  threshold: number;
  /** Under this, two rows differ. */
  refusal: number;
}

export interface DuplicateSearch extends Judge {
  rows: DistinctRow[];
  /** Each of two searches offers a newcomer up to `count` of the earlier rows that are candidates. */
  batches(count: number, isCandidate?: (row: DistinctRow) => boolean): AsyncGenerator<Batch>;
}

const longestText = ({ cells }: DistinctRow): string =>
  [...cells.values()].reduce((longest, { raw }) => (raw.length > longest.length ? raw : longest), '');

export async function startSearch(
  session: Session,
  lists: Record<string, readonly Row[]>,
  { strict = true, threshold: given, index, onProgress }: DedupeOptions,
): Promise<DuplicateSearch> {
  const rows = await distinctRows(session, lists, strict);
  const cells = cellsIn(rows);
  const copies: Copies = new Map();
  await mapWithPauses(session.work, cells, ({ raw }) => countCopies(copies, sentenceHashes(session, raw)));

  async function* batches(count: number, isCandidate = (_: DistinctRow): boolean => true): AsyncGenerator<Batch> {
    const filled = rows.filter(({ cells }) => cells.size > 0);
    let done = 0;
    for (const [rank, { model, places }] of (await spacesOf(session, filled.map(longestText))).entries()) {
      const threshold = given ?? Math.max(model.threshold, DEDUPE_THRESHOLD);
      const candidates = candidatesIn((rank === 0 && index) || exactIndex(), count);
      const earlier: EncodedRow[] = [];
      const own = places.map((place) => filled[place]);
      let [newcomers, left]: [Newcomer[], number] = [[], own.length];
      for await (const row of encodeRows(embeddingBy(session, model), own, copies)) {
        const near = candidates
          .find(row)
          .map((id) => ({ other: earlier[id], alike: likeness(earlier[id], row) }))
          .filter(({ alike }) => alike >= MIN_LIKENESS)
          .sort((a, b) => b.alike - a.alike);
        newcomers.push({ row, near: near.map(({ other }) => other) });
        if (isCandidate(row)) candidates.add(earlier.push(row) - 1, row);
        if (--left > 0 && newcomers.length < BATCH) continue;
        yield { newcomers, threshold, refusal: Math.min(threshold, model.threshold) };
        done += newcomers.length;
        newcomers = [];
        onProgress?.(done, filled.length);
      }
    }
  }

  return { ...(await createJudge(session, cells, strict)), rows, batches };
}
