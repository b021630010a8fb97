import type { Parsed } from '../../tables/parsed.ts';
import { openTexts, type TextFileOptions } from '../../tables/texts.ts';
import { reportBadRow } from '../terminal/streams.ts';

export type TextRow = Parsed<string>;

export interface TextRows {
  columns: string[];
  /** A bad row keeps its place among them. */
  rows: TextRow[];
  /** The good rows' texts, and where the row of each one is. */
  texts: string[];
  places: number[];
}

/** A whole file of texts. Its bad rows are reported. */
export async function readTextRows(path: string, options: TextFileOptions): Promise<TextRows> {
  const table = await openTexts(path, options);
  const rows: TextRow[] = [];
  for await (const row of table.rows) {
    if (row.problem) reportBadRow(path, `line ${row.line}: ${row.problem}`);
    rows.push(row);
  }
  // Objects of JSON Lines may differ in their keys.
  const columns = [...new Set([...table.columns, ...rows.flatMap(({ values }) => Object.keys(values))])];
  const places = rows.flatMap(({ item }, index) => (item === undefined ? [] : [index]));
  return { columns, rows, places, texts: rows.flatMap(({ item }) => item ?? []) };
}
