import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';

/** A file's content. A name that ends in `.gz` is unpacked. */
export async function readUnpacked(path: string): Promise<Buffer> {
  const bytes = await readFile(path);
  return path.endsWith('.gz') ? gunzipSync(bytes) : bytes;
}

export interface Layout {
  /** The fewest columns that a row may have. */
  columns: number;
  /** Whether the first row names the columns. */
  header: boolean;
  /** The delimiter of a file with CSV quoting. Without it, tabs separate the cells and quotes are literal. */
  quoted?: ',' | '\t';
}

/** A damaged file gives an error with its path and row number, never a shorter set. */
export async function readRows<T>(path: string, layout: Layout, convert: (cells: string[]) => T): Promise<T[]> {
  let where = '';
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readUnpacked(path));
    const rows = splitRows(text, layout).slice(layout.header ? 1 : 0);
    if (rows.length === 0) throw new Error('it has no rows');
    return rows.map((cells, index) => {
      where = `, row ${index + 1}`;
      if (cells.length < layout.columns) throw new Error(`expected ${layout.columns} columns, found ${cells.length}`);
      return convert(cells);
    });
  } catch (cause) {
    throw new Error(`Could not read ${path}${where}: ${(cause as Error).message}.`, { cause });
  }
}

function splitRows(text: string, { quoted }: Layout): string[][] {
  if (quoted) return parse(text, { delimiter: quoted, skip_empty_lines: true, relax_column_count: true });
  return text
    .split(/\r\n?|\n/)
    .filter((line) => line.trim() !== '')
    .map((line) => line.split('\t'));
}

/** A cell that holds a number from 0 to `most`. */
export function scoreIn(cell: string, most: number): number {
  const score = cell.trim() === '' ? Number.NaN : Number(cell);
  if (!(score >= 0 && score <= most)) throw new Error(`expected a number from 0 to ${most}, found "${cell}"`);
  return score;
}

/** A cell that holds 0 or 1. */
export function labelIn(cell: string): boolean {
  const label = scoreIn(cell, 1);
  if (!Number.isInteger(label)) throw new Error(`expected 0 or 1, found "${cell}"`);
  return label === 1;
}
