import type { Session, SessionOptions, Warning } from '../types.ts';
import type { RowPair } from './duplicate-judge.ts';
import { type Batch, type DedupeOptions, type DuplicateSearch, MIN_LIKENESS, startSearch } from './duplicate-search.ts';
import { type DistinctRow, type EncodedRow, likeness, type Row } from './rows.ts';

/** How many earlier rows each search offers. */
const CANDIDATES = 16;
/** How many groups may refuse a row before it is kept. */
const MAX_TRIES = 4;
/** How many of a group's duplicates may be asked about a newcomer, and among how many of the latest they are sought. */
const [MAX_ASKED, MAX_SEARCHED] = [16, 256];
/** A shorter list may make as many checks as one of this many rows. */
const SHORT_LIST = 100;

export interface DuplicateGroup {
  /** The index of the group's first row. */
  keep: number;
  /** The later rows, each with its score against the kept one. For several cells, that is the lowest. */
  duplicates: { index: number; score: number }[];
}

export interface Duplicates {
  groups: DuplicateGroup[];
  warnings: Warning[];
}

interface Group {
  kept: EncodedRow;
  members: { row: EncodedRow; score: number }[];
}

/** A row that has no group yet. */
interface Waiting {
  row: EncodedRow;
  /** The earlier rows whose groups it may still try. */
  near: EncodedRow[];
  tries: number;
}

/** One row's try at one group, with the duplicates that must not differ from it. */
interface Attempt {
  row: EncodedRow;
  group: Group;
  asked: RowPair[];
}

interface Effort {
  /** The least likeness that is worth a check. */
  floor: number;
  /** How many of a group's duplicates are asked. */
  asked: number;
}

/**
 * The options of a session for {@link dedupe}: strict unless told otherwise, with room to encode each text once.
 * `maxTokens` bounds that room (1.5 KB a token); past it, a text that has been forgotten is encoded again.
 */
export function dedupeSessionOptions(options: SessionOptions = {}, maxTokens = 200_000): SessionOptions {
  return { keepTokens: maxTokens, ...options, strict: options.strict ?? true, explain: false };
}

/**
 * The more checks a row is costing, the likelier a check must be to pay. So a row costs about as much in a long list as
 * in a short one, whatever the model's cosines are like. A near-copy is always checked.
 */
function effortAt(checksARow: number): Effort {
  return {
    floor: Math.min(0.85, MIN_LIKENESS + 0.2 * checksARow ** 2),
    asked: checksARow < 0.7 ? MAX_ASKED : 1,
  };
}

/** "Turn it on" and "turn it off" can both pass for "switch it". A reversal is a near-copy, so the nearest come first. */
function nearestMembers({ members }: Group, row: EncodedRow, count: number): RowPair[] {
  return members
    .slice(-MAX_SEARCHED)
    .map((member) => ({ other: member.row, alike: likeness(member.row, row) }))
    .sort((a, b) => b.alike - a.alike)
    .slice(0, count)
    .map(({ other }) => [other, row]);
}

function createGrouping(search: DuplicateSearch): { place(batch: Batch): Promise<void>; groups: Group[] } {
  const groups: Group[] = [];
  const groupOf = new Map<EncodedRow, Group>();
  const rows = search.rows.length;
  let checks = 0;

  /** The neighbour whose group is the likeliest to take a row, going by both that neighbour and the kept row. */
  function likeliest({ row, near }: Waiting, { floor }: Effort): EncodedRow | undefined {
    const chances = near.map((other) => (likeness(other, row) + likeness(groupOf.get(other)?.kept ?? other, row)) / 2);
    const best = Math.max(floor, ...chances);
    return near[chances.indexOf(best)];
  }

  /** Keeps a row that has no group left to try. It waits while its next one is not settled, or is being tried. */
  async function nextAttempt(waiting: Waiting, effort: Effort, taken: Map<Group, Attempt>): Promise<void> {
    const { row } = waiting;
    for (let next = likeliest(waiting, effort); next && waiting.tries < MAX_TRIES; next = likeliest(waiting, effort)) {
      const group = groupOf.get(next);
      if (!group || taken.has(group)) return;
      waiting.near = waiting.near.filter((other) => groupOf.get(other) !== group);
      const asked = nearestMembers(group, row, effort.asked);
      if (await search.differs([[group.kept, row], ...asked])) continue;
      waiting.tries++;
      taken.set(group, { row, group, asked });
      return;
    }
    groups.push({ kept: row, members: [] });
    groupOf.set(row, groups[groups.length - 1]);
  }

  /** The kept row must mean the same as the newcomer that it will stand for. The others must only not differ from it. */
  async function decide(attempts: Attempt[], { threshold, refusal }: Batch): Promise<void> {
    const withKept = attempts.map(({ group, row }): RowPair => [group.kept, row]);
    const scores = await search.confirm(withKept, threshold);
    const asked = attempts.flatMap(({ asked }, at) => (scores[at] === undefined ? [] : asked));
    const answers = await search.confirm(asked, refusal);
    const refused = new Set(asked.filter((_, at) => answers[at] === undefined).map(([, row]) => row));
    checks += withKept.length + asked.length;
    for (const [at, { row, group }] of attempts.entries()) {
      const score = scores[at];
      if (score === undefined || refused.has(row)) continue;
      group.members.push({ row, score });
      groupOf.set(row, group);
    }
  }

  async function place(batch: Batch): Promise<void> {
    let left = batch.newcomers.map((newcomer): Waiting => ({ ...newcomer, tries: 0 }));
    while (left.length > 0) {
      // The rows to come are reckoned at one check each.
      const effort = effortAt((checks + rows - groupOf.size) / Math.max(SHORT_LIST, rows));
      const taken = new Map<Group, Attempt>();
      for (const waiting of left) await nextAttempt(waiting, effort, taken);
      await decide([...taken.values()], batch);
      left = left.filter(({ row }) => !groupOf.has(row));
    }
  }

  return { place, groups };
}

function withCopies(members: { row: DistinctRow; score: number }[]): DuplicateGroup {
  const [{ index: keep }, ...duplicates] = members
    .flatMap(({ row, score }) => row.indices.map((index) => ({ index, score })))
    .sort((a, b) => a.index - b.index);
  return { keep, duplicates };
}

/**
 * Groups rows that mean the same. A row is checked against the row that is kept in its place, and against the nearest
 * of that row's other duplicates, so A~B and B~C do not put A with C. Make the session with
 * {@link dedupeSessionOptions}.
 */
export async function dedupe(
  session: Session,
  texts: readonly Row[],
  options: DedupeOptions = {},
): Promise<Duplicates> {
  const search = await startSearch(session, { texts }, options);
  const { place, groups } = createGrouping(search);
  for await (const batch of search.batches(CANDIDATES)) await place(batch);
  const empty = search.rows.filter(({ cells }) => cells.size === 0).map((kept) => ({ kept, members: [] }));
  const all = [...groups, ...empty].map(({ kept, members }) => withCopies([{ row: kept, score: 1 }, ...members]));
  return {
    groups: all.filter(({ duplicates }) => duplicates.length > 0).sort((a, b) => a.keep - b.keep),
    warnings: search.warnings(),
  };
}
