// A cache's entries in an SQLite file. Each change gives its card the next `turn`, which is how processes follow
// one another. A removed entry leaves an empty card for a while.
import { mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type Database from 'libsql';
import { KnowingError } from '../../core/errors.ts';
import { type Card, FORMAT, requireFormat, type Shelf } from './shelf.ts';

/** "Know" in ASCII. */
const APPLICATION_ID = 0x4b6e6f77;
/** A process that is further behind than this reads all the cards again. */
const KEPT_TURNS = 10_000;
const PAGE = 1000;
const PATIENCE_MS = 30_000;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS entries (id TEXT PRIMARY KEY, entry TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS cards (turn INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, card TEXT);
  CREATE INDEX IF NOT EXISTS removed ON cards (turn) WHERE card IS NULL;
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT};`;

type Query = <Row>(sql: string, ...values: (string | number)[]) => Row[];

const failure = (path: string, cause: Error): KnowingError =>
  new KnowingError('artifact_unavailable', `The cache ${path} cannot be used: ${cause.message}.`, { cause });

/** SQLite's own wait for another process's lock would hold up the event loop, so a step is tried again instead. */
async function patiently<T>(path: string, step: () => T): Promise<T> {
  for (const start = performance.now(); ; await setTimeout(1 + Math.random() * 4)) {
    try {
      return step();
    } catch (cause) {
      if (cause instanceof KnowingError) throw cause;
      const isBusy = (cause as NodeJS.ErrnoException).code?.startsWith('SQLITE_BUSY');
      if (!isBusy || performance.now() - start > PATIENCE_MS) throw failure(path, cause as Error);
    }
  }
}

function inTransaction(db: Database.Database, write: () => void): void {
  db.exec('BEGIN IMMEDIATE');
  try {
    write();
    db.exec('COMMIT');
  } finally {
    if (db.inTransaction) db.exec('ROLLBACK');
  }
}

/** Changes nothing in a file that it refuses. */
function setUp(db: Database.Database, query: Query, path: string): void {
  const [{ id, format, tables }] = query<{ id: number; format: number; tables: number }>(`
    SELECT application_id AS id, user_version AS format, (SELECT count(*) FROM sqlite_master) AS tables
    FROM pragma_application_id, pragma_user_version`);
  if (tables > 0 && id !== APPLICATION_ID) {
    throw new KnowingError('invalid_field', `${path} is some other database. Name a new file for the cache.`);
  }
  if (tables > 0) requireFormat(format, `The cache ${path}`);
  // A commit then outlives its process. A power cut may undo the last ones, and leaves the file sound.
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
  if (tables === 0) inTransaction(db, () => db.exec(SCHEMA));
}

export async function openFileShelf(given: string): Promise<Shelf> {
  const path = resolve(given);
  const db = await mkdir(dirname(path), { recursive: true })
    .then(async () => new (await import('libsql')).default(path))
    .catch((cause) => Promise.reject(failure(path, cause)));
  const statements = new Map<string, Database.Statement>();
  const query: Query = (sql, ...values) => {
    const statement = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, statement);
    return statement.all(values) as never;
  };
  await patiently(path, () => setUp(db, query, path)).catch((error) => {
    db.close();
    throw error;
  });

  const select = <Row>(...call: Parameters<Query>): Promise<Row[]> => patiently(path, () => query<Row>(...call));
  const write = (steps: () => void): Promise<void> => patiently(path, () => inTransaction(db, steps));
  let seen = 0;

  async function* cardsAfter(start: number): AsyncGenerator<[string, Card?]> {
    const sql = 'SELECT turn, id, card FROM cards WHERE turn > ? ORDER BY turn LIMIT ?';
    let turn = start;
    for (let count = PAGE; count === PAGE; ) {
      const rows = await select<{ turn: number; id: string; card: string | null }>(sql, turn, PAGE);
      for (const { id, card } of rows) yield [id, card === null ? undefined : JSON.parse(card)];
      [turn, count] = [rows.at(-1)?.turn ?? turn, rows.length];
    }
    seen = turn;
  }

  return {
    read: async (id) => (await select<{ entry: string }>('SELECT entry FROM entries WHERE id = ?', id))[0]?.entry,
    put: (id, card, entry) =>
      write(() => {
        query('REPLACE INTO entries VALUES (?, ?)', id, entry);
        query('REPLACE INTO cards (id, card) VALUES (?, ?)', id, JSON.stringify(card));
      }),
    reencode: (id, encoding) =>
      write(() => {
        const sql = `UPDATE cards SET card = json_replace(card, '$.encoding', json(?)) WHERE id = ?`;
        query(sql, JSON.stringify(encoding), id);
      }),
    remove: (ids) =>
      write(() => {
        query('DELETE FROM entries WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids));
        query('REPLACE INTO cards (id) SELECT value FROM json_each(?)', JSON.stringify(ids));
        query('DELETE FROM cards WHERE card IS NULL AND turn < (SELECT max(turn) FROM cards) - ?', KEPT_TURNS);
      }),
    touch: (id) => write(() => query('REPLACE INTO cards (id, card) SELECT id, card FROM cards WHERE id = ?', id)),
    async changes() {
      const [{ last }] = await select<{ last: number }>('SELECT ifnull(max(turn), 0) AS last FROM cards');
      const start = last - seen > KEPT_TURNS ? 0 : seen;
      return { isWhole: start === 0, cards: cardsAfter(start) };
    },
    async close() {
      // The library keeps the log until its statements are collected, and a copy of the file alone should be whole.
      await patiently(path, () => db.exec('PRAGMA wal_checkpoint(TRUNCATE)')).finally(() => db.close());
    },
  };
}
