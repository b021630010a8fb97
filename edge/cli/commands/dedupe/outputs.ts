// The files of --kept and --removed.
import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import { isLosslessNumber } from 'lossless-json';
import { replaceFile } from '../../../node/outputs.ts';
import type { Layout, Written } from '../../../tables/rows.ts';
import { writeTable } from '../../../tables/write.ts';
import { type Findings, textOfRow } from '../../report/duplicates.ts';
import { extensionOf, type Input } from './inputs.ts';

const FORMATS: Record<string, Layout['format']> = {
  '.csv': 'csv',
  '.tsv': 'tsv',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.json': 'json',
  '.xlsx': 'xlsx',
};
const REMOVED_COLUMNS = ['line', 'duplicate_of_line', 'duplicate_of', 'score'];

const isNested = (value: unknown): boolean => typeof value === 'object' && value !== null && !isLosslessNumber(value);

/** The input's own format, unless the name asks for another. Undefined for flat rows under a name that says nothing. */
function formatOf(path: string, { format, delimiter, rows, path: from }: Input): Layout['format'] | undefined {
  const extension = extensionOf(path);
  const isAlike = extension !== '' && extension === extensionOf(from);
  const named = FORMATS[extension];
  if (format === 'lines') return named;
  if (format === 'xlsx') return named ?? (extension === '' ? format : undefined);
  if (format === 'delimited')
    return delimiter && (isAlike || (named === 'csv' && delimiter === ';')) ? { delimiter } : named;
  if (isAlike) return format;
  return (
    named ?? (format === 'json' || rows.some(({ values }) => Object.values(values).some(isNested)) ? format : undefined)
  );
}

function write(path: string, layout: Layout, rows: Written[], added?: string[]): Promise<void> {
  const content = writeTable(layout, rows, added);
  return replaceFile(path, /\.gz$/i.test(path) ? pipeline(content, createGzip(), () => {}) : content);
}

export function writeKept(path: string, input: Input, { groups }: Findings): Promise<void> {
  const removed = new Set<unknown>(groups.flatMap(({ duplicates }) => duplicates.map(({ row }) => row)));
  const rows = input.rows.filter((row) => !removed.has(row)).map((row) => ({ row }));
  const isLine = ({ row }: Written): boolean => {
    const [text, ...others] = Object.values(row.values);
    return others.length === 0 && typeof text === 'string' && !/[\r\n]/.test(text);
  };
  return write(path, { ...input, format: formatOf(path, input) ?? (rows.every(isLine) ? 'lines' : 'csv') }, rows);
}

export function writeRemoved(path: string, input: Input, { groups }: Findings): Promise<void> {
  const rows = groups.flatMap(({ first, duplicates }) =>
    duplicates.map(({ row, score }) => ({
      row,
      results: { line: row.line, duplicate_of_line: first.line, duplicate_of: textOfRow(first), score },
    })),
  );
  const layout = { ...input, header: input.header || undefined, format: formatOf(path, input) ?? 'csv' };
  return write(path, layout, rows, REMOVED_COLUMNS);
}
