import { SYNONYMS } from '../../core/files/columns.ts';
import { type Parsed, parseRows, textOf } from '../../core/files/parsed.ts';
import type { FileOptions, Table } from '../../core/files/rows.ts';
import { readTable } from '../../core/files/table.ts';
import { openSource } from './bytes.ts';

export interface TextFileOptions extends FileOptions {
  /** The column's name, where it is not a usual one. */
  text?: string;
}

/** Streams a table's `text` column, or a file's plain lines. */
export async function openTexts(path: string, options: TextFileOptions = {}): Promise<Table<Parsed<string>>> {
  const field = { name: 'text', flag: '--text', chosen: options.text, synonyms: SYNONYMS.text };
  return parseRows(await readTable(await openSource(path), [field], options), (fields) => textOf(fields, 'text'));
}
