import type { Parsed } from '../../tables/parsed.ts';
import type { Table } from '../../tables/rows.ts';
import { openTexts, type TextFileOptions } from '../../tables/texts.ts';
import { reportBadRow } from '../terminal/streams.ts';

export type TextRow = Parsed<string>;

export interface TextRows<T = string> extends Omit<Table, 'rows'> {
  /** A bad row keeps its place among them. */
  rows: Parsed<T>[];
  /** The good rows' texts, and where the row of each one is. */
  texts: T[];
  places: number[];
}

/** A whole table. Its bad rows are reported. */
export async function allRows<T>(path: string, table: Table<Parsed<T>>): Promise<TextRows<T>> {
  const rows: Parsed<T>[] = [];
  for await (const row of table.rows) {
    if (row.problem) reportBadRow(path, `line ${row.line}: ${row.problem}`);
    rows.push(row);
  }
  // Objects of JSON Lines may differ in their keys.
  const columns = [...new Set([...table.columns, ...rows.flatMap(({ values }) => Object.keys(values))])];
  const places = rows.flatMap(({ item }, index) => (item === undefined ? [] : [index]));
  return { ...table, columns, rows, places, texts: places.map((place) => rows[place].item as T) };
}

export const readTextRows = async (path: string, options: TextFileOptions): Promise<TextRows> =>
  allRows(path, await openTexts(path, options));
