import type { Line } from './encoding.ts';

export const INPUT_FORMATS = ['csv', 'tsv', 'jsonl', 'lines'] as const;

/** How to read a file where that is not plain from the file. Each has a flag of the same name. */
export interface FileOptions {
  inputFormat?: (typeof INPUT_FORMATS)[number];
  encoding?: string;
  delimiter?: string;
  quotes?: 'csv' | 'literal';
  /** False when the first row is data. Columns are then named by number, from 1. */
  header?: boolean;
}

export interface Row extends Pick<Line, 'progress' | 'problem'> {
  /** Where the row starts, from 1. */
  line: number;
  /** The row's own columns. */
  values: Record<string, unknown>;
  /** The values of the fields that were asked for, under the fields' names. */
  fields: Record<string, unknown>;
}

export interface Table<T = Row> {
  format: 'delimited' | 'jsonl' | 'lines';
  /** Of a delimited table with more than one column. */
  delimiter?: string;
  /** Of a delimited table that has a header. */
  headerLine?: number;
  /** The header, or the keys of the first object of JSON Lines. */
  columns: string[];
  /** Every row that is not empty, good or bad, read as it is asked for. */
  rows: AsyncIterable<T>;
}

/** How far into a file its header is looked for. */
export const HEADER_LINES = 50;
