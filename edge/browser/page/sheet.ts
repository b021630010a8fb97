// A file's rows, in and out. It is loaded when a file is dropped, since the CSV libraries are large.

import type { Pair, Verdict } from '../../core/types.ts';
import { rowFormatter } from '../../tables/output.ts';
import { type PairOptions, readPairs } from '../../tables/pairs.ts';
import type { Parsed } from '../../tables/parsed.ts';
import { resultColumns, resultsOf } from '../../tables/results.ts';
import { fileError } from '../../tables/source.ts';

/** The page holds the whole file, and would take hours over more. */
const MAX_BYTES = 20e6;
const CHUNK_BYTES = 65_536;

export interface Sheet {
  name: string;
  /** Of the rows that can be scored, in order. */
  pairs: Pair[];
  /** The reader's guesses, and its reason for each row that cannot be scored. */
  notices: string[];
  problems: string[];
  /** Every row beside its result, as CSV. Rows past the last verdict say that they were not scored. */
  withResults(verdicts: readonly Verdict[]): Blob;
}

async function* chunksOf(file: File): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < file.size; at += CHUNK_BYTES) {
    yield new Uint8Array(await file.slice(at, at + CHUNK_BYTES).arrayBuffer());
  }
}

function csvOf(columns: string[], rows: Parsed<Pair>[], verdicts: readonly Verdict[]): Blob {
  let pairs = 0;
  const marked = rows.map((row) =>
    row.item && ++pairs > verdicts.length ? { ...row, item: undefined, problem: 'it was not scored.' } : row,
  );
  const results = resultsOf(marked, verdicts, 'csv');
  const { header, format } = rowFormatter('csv', columns, resultColumns());
  const text = header + rows.map(({ values }, index) => format(values, results[index])).join('');
  // Excel reads a file as UTF-8 only when it has the mark.
  return new Blob([/\P{ASCII}/u.test(text) ? '\ufeff' : '', text], { type: 'text/csv' });
}

export async function readSheet(file: File, options: PairOptions): Promise<Sheet> {
  const { name, size } = file;
  if (size > MAX_BYTES) throw fileError(name, `it is over ${MAX_BYTES / 1e6} MB. Split it, or use "knowing score".`);
  const notices: string[] = [];
  const table = await readPairs({ name, size, chunks: chunksOf(file), tell: (text) => notices.push(text) }, options);
  const rows: Parsed<Pair>[] = [];
  for await (const row of table.rows) rows.push(row);
  if (rows.length === 0) throw fileError(name, 'it has no rows below its header.');
  return {
    name,
    pairs: rows.flatMap(({ item }) => item ?? []),
    notices,
    problems: rows.flatMap(({ line, problem }) => (problem ? `Line ${line}: ${problem}` : [])),
    withResults: (verdicts) => csvOf(table.columns, rows, verdicts),
  };
}
