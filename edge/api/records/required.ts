// For the routes that exist to read and write the database. Unlike a check, they fail when it does.
import type { ApiContext, Settings } from '../deployment.ts';
import { Problem } from '../problem.ts';
import { describeDatabaseFailure, type Records } from './database.ts';

const NO_DATABASE = {
  edge: 'This deployment has no database, so it keeps no feedback and no experiments. Its owner can bind one as DB.',
  origin: 'An origin keeps no feedback and no experiments. Send this, and the checks that it concerns, to the Worker.',
};

export function requireRecords(c: ApiContext, { records }: Settings): Records {
  if (records) return records;
  throw new Problem('no_database', NO_DATABASE[c.env.place]);
}

export function databaseFailed(c: ApiContext, error: unknown): never {
  c.var.notes.error = describeDatabaseFailure(error);
  throw new Problem('database_unavailable', "The database failed. Try again; the owner's log has the cause.");
}
