import type { Database, Records } from './database.ts';

const DAY_MS = 86_400_000;
const TABLES = ['answers', 'exposures'];
/** D1 runs one query at a time, so none may be long. */
const ROWS_A_ROUND = 5000;
/** Two queries a round, of the 1,000 that an invocation may make. */
const MOST_ROUNDS = 400;
const SWEEP_INTERVAL_MS = 60_000;

const nextSweeps = new WeakMap<Database, number>();

/** A row from before this time has expired, whether or not it has been deleted yet. */
export function oldestKept({ retentionDays }: Pick<Records, 'retentionDays'>): number {
  return Math.floor(Date.now() - retentionDays * DAY_MS);
}

/** Deletes some of the expired rows, and says whether there may be more. */
async function expireSome(records: Records): Promise<boolean> {
  let isFull = false;
  for (const table of TABLES) {
    const sql = `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE created_at < ? LIMIT ?)`;
    const { meta } = await records.database.prepare(sql).bind(oldestKept(records), ROWS_A_ROUND).all();
    isFull ||= meta.changes >= ROWS_A_ROUND;
  }
  return isFull;
}

/** For a scheduled run, which also reaches a deployment that has no traffic. */
export async function expire(records: Records): Promise<void> {
  for (let round = 0; round < MOST_ROUNDS; round++) if (!(await expireSome(records))) return;
}

/** For a request: one round a minute, or one a request while there is a backlog. */
export async function expireIfDue(records: Records): Promise<void> {
  if (Date.now() < (nextSweeps.get(records.database) ?? 0)) return;
  nextSweeps.set(records.database, Date.now() + SWEEP_INTERVAL_MS);
  if (await expireSome(records)) nextSweeps.delete(records.database);
}
