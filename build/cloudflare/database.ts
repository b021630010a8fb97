// The D1 database of feedback and experiments, on this machine and on Cloudflare.
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { unstable_readConfig as readConfig, unstable_splitSqlQuery as splitSql } from 'wrangler';
import type { Database } from '../../edge/api/records/database.ts';
import { DATABASE_BINDING } from '../../edge/worker/settings.ts';
import { MAIN_CONFIG } from './wrangler.ts';

/** wrangler's own record, so that neither it nor we apply a migration twice. */
const MIGRATIONS_TABLE = `CREATE TABLE IF NOT EXISTS d1_migrations (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`;

export interface DeclaredDatabase {
  /** What names its local copy. */
  localId: string;
  migrations: string;
}

/** The database that a wrangler file binds, if it binds one. */
export function declaredDatabase(config = MAIN_CONFIG): DeclaredDatabase | undefined {
  const found = readConfig({ config }).d1_databases.find(({ binding }) => binding === DATABASE_BINDING);
  return (
    found && {
      localId: found.preview_database_id ?? found.database_id ?? found.binding,
      migrations: resolve(dirname(config), found.migrations_dir ?? 'migrations'),
    }
  );
}

/** Applies the migrations that a local database lacks, each whole or not at all. */
export async function migrate(database: Database, folder: string): Promise<void> {
  await database.prepare(MIGRATIONS_TABLE).all();
  const { results: applied } = await database.prepare('SELECT name FROM d1_migrations').all<{ name: string }>();
  for (const name of (await readdir(folder)).filter((name) => name.endsWith('.sql')).sort()) {
    if (applied.some((migration) => migration.name === name)) continue;
    const statements = splitSql(await readFile(join(folder, name), 'utf8')).map((sql) => database.prepare(sql));
    await database.batch([...statements, database.prepare('INSERT INTO d1_migrations (name) VALUES (?)').bind(name)]);
  }
}

/** wrangler's arguments for doing the same on Cloudflare, where the first deploy has made the database. */
export function migrationCommands(config = MAIN_CONFIG): string[][] {
  return declaredDatabase(config)
    ? [['d1', 'migrations', 'apply', DATABASE_BINDING, '--remote', '--config', config]]
    : [];
}
