import { openSource } from '../node/inputs.ts';
import { type Field, SYNONYMS } from './columns.ts';
import { type Parsed, parseRows, textOf } from './parsed.ts';
import type { FileOptions, Table } from './rows.ts';
import { readTable } from './table.ts';

export interface TextFileOptions extends FileOptions {
  /** The column's name, where it is not a usual one. */
  text?: string;
}

export const textField = (chosen?: string): Field => ({
  name: 'text',
  flag: '--text',
  chosen,
  synonyms: SYNONYMS.text,
});

/** Streams a table's `text` column, or a file's plain lines. */
export async function openTexts(path: string, options: TextFileOptions = {}): Promise<Table<Parsed<string>>> {
  const field = textField(options.text);
  return parseRows(await readTable(await openSource(path), [field], options), (fields) => textOf(fields, 'text'));
}
