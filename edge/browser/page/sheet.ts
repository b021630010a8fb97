// A file's rows, in and out. It goes out in the format that it came in, with every line in its place.
import type { Pair } from '../../core/types.ts';
import { type OutputFormat, rowFormatter } from '../../tables/output.ts';
import { type PairOptions, readPairs } from '../../tables/pairs.ts';
import type { Parsed } from '../../tables/parsed.ts';
import { headerCells } from '../../tables/records.ts';
import { resultColumns, resultsOf } from '../../tables/results.ts';
import type { Table } from '../../tables/rows.ts';
import { fileError } from '../../tables/source.ts';
import type { Finding } from './finding.ts';

/** The page holds the whole file, and would take hours over more. */
const MAX_BYTES = 20e6;
const CHUNK_BYTES = 65_536;

export interface Sheet {
  name: string;
  /** Of the rows that can be scored, in order, and the line on which each starts. */
  pairs: Pair[];
  lines: number[];
  /** The reader's guesses, and its reason for each row that cannot be scored. */
  notices: string[];
  problems: string[];
  /** Every row beside its result. Rows past the last finding say that they were not scored. */
  withResults(findings: readonly Finding[]): Promise<File>;
}

interface Contents extends Omit<Table, 'rows'> {
  rows: Parsed<Pair>[];
  /** Titles and empty rows. */
  otherLines: { number: number; text: string }[];
}

async function* chunksOf(file: File): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < file.size; at += CHUNK_BYTES) {
    yield new Uint8Array(await file.slice(at, at + CHUNK_BYTES).arrayBuffer());
  }
}

/** The command's results, with the page's own warnings, and with no verdict where the page shows none. */
function resultsFor(
  rows: Parsed<Pair>[],
  findings: readonly Finding[],
  format: OutputFormat,
): Record<string, unknown>[] {
  let pairs = 0;
  const marked = rows.map((row) =>
    row.item && ++pairs > findings.length ? { ...row, item: undefined, problem: 'it was not scored.' } : row,
  );
  const verdicts = findings.map(({ verdict, doubt }) => ({
    ...verdict,
    paraphrase: doubt ? null : verdict.paraphrase,
  }));
  return resultsOf(marked, verdicts, format);
}

/** A title is written as a row of its own, so that it cannot be taken for a formula either. */
function otherLine(text: string, delimiter: string): string {
  const cells = headerCells(text, delimiter);
  return cells.join('') === '' ? `${text}\n` : rowFormatter({ delimiter }, cells, []).header;
}

function written(contents: Contents, findings: readonly Finding[]): string {
  const { columns, rows, otherLines, delimiter = ',', headerLine = 0 } = contents;
  const format = contents.format === 'jsonl' ? 'jsonl' : { delimiter };
  const formatter = rowFormatter(format, columns, resultColumns());
  const results = resultsFor(rows, findings, format);
  const lines = [
    { number: headerLine, text: formatter.header },
    ...otherLines.map(({ number, text }) => ({ number, text: otherLine(text, delimiter) })),
    ...rows.map(({ line, values }, index) => ({ number: line, text: formatter.format(values, results[index]) })),
  ];
  const whole = lines
    .sort((a, b) => a.number - b.number)
    .map(({ text }) => text)
    .join('');
  // Excel reads a file as UTF-8 only when it has the mark, and JSON may not have it.
  return format !== 'jsonl' && /\P{ASCII}/u.test(whole) ? `\ufeff${whole}` : whole;
}

/** An array or a workbook has no lines to keep in place. Their writer is downloaded when such a file is read. */
async function writerFor(contents: Contents): Promise<(findings: readonly Finding[]) => Promise<BlobPart[]>> {
  const { format, rows } = contents;
  if (format !== 'json' && format !== 'xlsx') return async (findings) => [written(contents, findings)];
  const [{ writeTable }] = await Promise.all([
    import('../../tables/write.ts'),
    format === 'xlsx' && import('../../tables/workbook/write.ts'),
  ]);
  return async (findings) => {
    const results = resultsFor(rows, findings, format === 'json' ? 'jsonl' : 'csv');
    const scored = rows.map((row, index) => ({ row, results: results[index] }));
    const layout = { ...contents, format, header: contents.header || undefined };
    const parts: unknown[] = [];
    for await (const part of writeTable(layout, scored, resultColumns())) parts.push(part);
    return parts as BlobPart[];
  };
}

export async function readSheet(file: File, options: PairOptions): Promise<Sheet> {
  const { name, size } = file;
  if (size > MAX_BYTES) throw fileError(name, `it is over ${MAX_BYTES / 1e6} MB. Split it, or use "knowing score".`);
  const notices: string[] = [];
  const otherLines: Contents['otherLines'] = [];
  const table = await readPairs(
    {
      name,
      size,
      chunks: chunksOf(file),
      tell: (text) => notices.push(text),
      passOver: (line) => otherLines.push(line),
    },
    options,
  );
  const rows: Parsed<Pair>[] = [];
  for await (const row of table.rows) rows.push(row);
  if (rows.length === 0) throw fileError(name, 'it has no rows below its header.');
  const scoredName = name.replace(/(\.\w+)?$/, table.format === 'xlsx' ? '.scored.xlsx' : '.scored$1');
  const write = await writerFor({ ...table, rows, otherLines });
  return {
    name,
    pairs: rows.flatMap(({ item }) => item ?? []),
    lines: rows.flatMap(({ item, line }) => (item ? line : [])),
    notices,
    problems: rows.flatMap(({ line, problem }) => (problem ? `Line ${line}: ${problem}` : [])),
    // With a type that says text, a browser might add an extension of its own.
    withResults: async (findings) => new File(await write(findings), scoredName, { type: 'application/octet-stream' }),
  };
}
