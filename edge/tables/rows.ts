import type { Line } from './encoding.ts';
import type { OutputFormat } from './output.ts';
import type { SheetCell } from './workbook/cells.ts';

export const INPUT_FORMATS = ['csv', 'tsv', 'jsonl', 'json', 'xlsx', 'lines'] as const;

/** How to read a file where that is not plain from the file. Each has a flag of the same name. */
export interface FileOptions {
  inputFormat?: (typeof INPUT_FORMATS)[number];
  encoding?: string;
  delimiter?: string;
  quotes?: 'csv' | 'literal';
  /** False when the first row is data. Columns are then named by number, from 1. */
  header?: boolean;
  /** A workbook's sheet, by name or by number from 1, and the flag for it if that is not `--sheet`. */
  sheet?: string;
  sheetFlag?: string;
}

export interface Row extends Pick<Line, 'progress' | 'problem'> {
  /** Where the row starts, from 1. */
  line: number;
  /** The row's own columns. */
  values: Record<string, unknown>;
  /** The values of the fields that were asked for, under the fields' names. */
  fields: Record<string, unknown>;
  /** The row as JSON had it, or its cells as a workbook had them, for writing it back. */
  json?: string;
  cells?: SheetCell[];
}

export interface Table<T = Row> {
  format: 'delimited' | 'jsonl' | 'json' | 'xlsx' | 'lines';
  /** Of a delimited table with more than one column. */
  delimiter?: string;
  /** Of a delimited table that has a header. */
  headerLine?: number;
  /** The file starts with a byte-order mark, without which Excel would not read it as Unicode. */
  hasMark?: boolean;
  /** A distinct name for each column, or the keys of the first object of JSON. */
  columns: string[];
  /** The columns' names as they were written, or false if there were none. */
  header?: string[] | false;
  /** How a workbook's sheet looks. */
  sheet?: { name: string; widths: (number | undefined)[]; heading: SheetCell[] };
  /** Every row that is not empty, good or bad, read as it is asked for. */
  rows: AsyncIterable<T>;
}

/** How a table is written. */
export interface Layout extends Pick<Table, 'columns' | 'header' | 'sheet' | 'hasMark'> {
  format: OutputFormat | 'json' | 'xlsx' | 'lines';
}

export interface Written {
  row: Pick<Row, 'values' | 'json' | 'cells'>;
  /** The values of the added columns. */
  results?: Record<string, unknown>;
}

/** How far into a file its header is looked for. */
export const HEADER_LINES = 50;
