// Reads the pairs that approved keys have labelled, for retraining.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { unstable_readConfig as readConfig } from 'wrangler';
import { oldestKept } from '../../edge/api/records/expiry.ts';
import { cleanText } from '../../edge/core/text/clean.ts';
import type { Pair } from '../../edge/core/types.ts';
import { DATABASE_BINDING, retentionDaysSchema } from '../../edge/worker/settings.ts';
import { KEY_FILE, readKeyFile } from '../keys/key-file.ts';
import { databaseFolder, LOCAL_STATE } from '../local/state.ts';
import { declaredDatabase } from './database.ts';
import { MAIN_CONFIG, unattendedWrangler } from './wrangler.ts';

export interface FeedbackSource {
  database: 'local' | 'remote';
  /** The file that `npm run keys` wrote. */
  keys?: string;
  /** The folder of the local database. */
  state?: string;
  /** The public Worker's wrangler file. */
  config?: string;
}

export interface FeedbackPair extends Pair {
  label: 0 | 1;
  /** The model that answered. */
  model: string;
}

type Row = FeedbackPair & { row: number; labelled_at: number };

const ROWS_A_QUERY = 2000;

/** Equal for two pairs of the same clean texts, in either order. */
export const identityOf = ({ text_a, text_b }: Pair): string =>
  [cleanText(text_a), cleanText(text_b)].sort().join('\n');

async function query({ database, state, config }: Required<FeedbackSource>, sql: string): Promise<Row[]> {
  const place = database === 'local' ? ['--local', '--persist-to', resolve(state)] : ['--remote'];
  const flags = [...place, '--config', resolve(config), '--json', '--command', sql];
  const output = await unattendedWrangler(['d1', 'execute', DATABASE_BINDING, ...flags]).catch((cause) => {
    const reason = cause.message.replace(/\s+/g, ' ');
    throw new Error(`wrangler could not read the feedback in the ${database} database: ${reason}`, { cause });
  });
  return JSON.parse(output)[0].results;
}

async function labelledRows(source: Required<FeedbackSource>, hashes: string[]): Promise<Row[]> {
  const retentionDays = retentionDaysSchema.parse(readConfig({ config: source.config }).vars.RETENTION_DAYS);
  const rows: Row[] = [];
  for (;;) {
    // wrangler binds no values. These are numbers, and hashes that the key file's schema has held to be hexadecimal.
    const page = await query(
      source,
      `SELECT rowid AS row, labelled_at, text_a, text_b, label, model FROM answers INDEXED BY labels_by_design
       WHERE label IS NOT NULL AND text_a IS NOT NULL AND key_sha256 IN (${hashes.map((hash) => `'${hash}'`)})
         AND created_at >= ${oldestKept({ retentionDays })} AND rowid > ${rows.at(-1)?.row ?? 0}
       ORDER BY rowid LIMIT ${ROWS_A_QUERY}`,
    );
    rows.push(...page);
    if (page.length < ROWS_A_QUERY) return rows;
  }
}

/**
 * Each distinct pair once, with its latest label and in the order of those. Approval is read
 * now and not when the label came, so taking it back keeps all of that key's labels out.
 */
export async function approvedPairs(options: FeedbackSource): Promise<FeedbackPair[]> {
  const { database, keys = KEY_FILE, state = LOCAL_STATE, config = MAIN_CONFIG } = options;
  const hashes = (await readKeyFile(keys)).filter(({ approved }) => approved).map(({ sha256 }) => sha256);
  if (hashes.length === 0 || !declaredDatabase(config)) return [];
  if (database === 'local' && !existsSync(databaseFolder(state))) return [];
  const rows = await labelledRows({ database, keys, state, config }, hashes);
  const pairs = new Map<string, FeedbackPair>();
  for (const { text_a, text_b, label, model } of rows.sort((a, b) => a.labelled_at - b.labelled_at)) {
    const key = identityOf({ text_a, text_b });
    pairs.delete(key);
    pairs.set(key, { text_a, text_b, label, model });
  }
  return [...pairs.values()];
}
