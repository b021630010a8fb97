import { sha256 } from '../../core/artifacts/files.ts';
import { partsByWeight } from '../../core/parts.ts';

export type Value = string | number | null;

export interface Statement {
  bind(...values: Value[]): Statement;
  all<Row>(): Promise<{ results: Row[]; meta: { changes: number } }>;
}

/** What is used of a D1 binding. Its tables are in edge/worker/migrations. */
export interface Database {
  prepare(sql: string): Statement;
  batch(statements: Statement[]): Promise<unknown>;
}

/** A database, and what the owner lets it hold. */
export interface Records {
  database: Database;
  /** The share of verdicts that are kept for feedback. */
  feedbackSample: number;
  storeTexts: boolean;
  retentionDays: number;
}

/** With the longest texts, and six bytes for each character, a row is well under D1's 2 MB for a bound value. */
const CHARACTERS_A_STATEMENT = 200_000;

/** 128 bits of a hash, in hexadecimal. No two lists of parts have the same. */
export async function fingerprint(...parts: unknown[]): Promise<string> {
  return (await sha256(new TextEncoder().encode(JSON.stringify(parts)))).slice(0, 32);
}

/** A fingerprint as a uniform number in [0, 1). */
export function fractionOf(fingerprint: string): number {
  return Number.parseInt(fingerprint.slice(0, 12), 16) / 2 ** 48;
}

function jsonLists(rows: readonly object[]): string[] {
  const texts = rows.map((row) => JSON.stringify(row));
  return partsByWeight(texts, CHARACTERS_A_STATEMENT, ({ length }) => length).map((list) => `[${list.join()}]`);
}

/** Runs `sql`, which reads its rows from `json_each(?)`: D1 binds only 100 values, and counts every statement. */
export async function writeRows(database: Database, sql: string, rows: readonly object[]): Promise<void> {
  if (rows.length > 0) await database.batch(jsonLists(rows).map((list) => database.prepare(sql).bind(list)));
}

/** The end of an `INSERT INTO table`, for {@link writeRows}. */
export function fromRows(columns: readonly string[]): string {
  const values = columns.map((column) => `value ->> '${column}'`);
  // Without a WHERE, SQLite would read a following ON CONFLICT as part of a join.
  return `(${columns.join(', ')}) SELECT ${values.join(', ')} FROM json_each(?) WHERE true`;
}

/** D1's messages name tables and limits, and never a bound value. */
export function describeDatabaseFailure(error: unknown): string {
  return `The database failed: ${String(error instanceof Error ? error.message : error).slice(0, 200)}`;
}
