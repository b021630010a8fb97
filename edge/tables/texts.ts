import { openSource } from '../node/inputs.ts';
import { SYNONYMS } from './columns.ts';
import { type Parsed, parseRows, textOf } from './parsed.ts';
import type { FileOptions, Table } from './rows.ts';
import { readTable } from './table.ts';

export interface TextFileOptions extends FileOptions {
  /** The column's name, where it is not a usual one. */
  text?: string;
}

/** Streams a table's `text` column, or a file's plain lines. */
export async function openTexts(path: string, options: TextFileOptions = {}): Promise<Table<Parsed<string>>> {
  const field = { name: 'text', flag: '--text', chosen: options.text, synonyms: SYNONYMS.text };
  return parseRows(await readTable(await openSource(path), [field], options), (fields) => textOf(fields, 'text'));
}
