import { type Field, missingFields } from './columns.ts';
import { delimitedTable, nextHeadings } from './delimited.ts';
import { bestHeading } from './header.ts';
import { jsonTable } from './json-rows.ts';
import { filledLines, type Lines, nextFilled, readLines } from './lines.ts';
import type { FileOptions, Row, Table } from './rows.ts';
import { fileError, type Source, startsWith, withHead } from './source.ts';

const JSON_NAME = /\.(jsonl?|ndjson)(\.gz)?$/i;

/** A plain line may start with a bracket too, as "[bug] It fails" does. The NULs are UTF-16's. */
function isArray(name: string, head: Uint8Array, format: FileOptions['inputFormat']): boolean {
  if (format && format !== 'json' && format !== 'jsonl') return false;
  const start = new TextDecoder()
    .decode(head.subarray(0, 4096))
    .replace(/^\ufffd+|\0/g, '')
    .replace(/^(```|\/\/).*/, '')
    .trimStart();
  if (format || JSON_NAME.test(name)) return start.startsWith('[');
  return /^\[[ \t]*([\r\n]|\{\s*("|$)|\]\s*$|"([^"\\\n]|\\.)*"\s*(,\s*"|\]\s*$))/.test(start);
}

async function* plainRows(lines: Lines, { name }: Field): AsyncGenerator<Row> {
  for await (const { text, number, progress, problem } of filledLines(lines)) {
    yield { line: number, progress, problem, values: { [name]: text }, fields: { [name]: text } };
  }
}

/** Plain lines may hold anything, so only a file's name, a flag or its very first line makes it a table. */
async function isPlainLines(lines: Lines, fields: Field[], options: FileOptions): Promise<boolean> {
  if (fields.length > 1 || fields[0].chosen || options.delimiter || /\.[ct]sv(\.gz)?$/i.test(lines.name)) return false;
  if (options.header === false) return true;
  const { cells } = await bestHeading(nextHeadings(lines, options, 1), fields);
  return missingFields(fields, cells).length > 0;
}

async function tableOf(lines: Lines, fields: Field[], options: FileOptions): Promise<Table> {
  const { text } = (await nextFilled(lines)) ?? {};
  if (text === undefined) throw fileError(lines.name, 'it is empty.');
  const format = options.inputFormat;
  const looksJson = JSON_NAME.test(lines.name) || /^\{\s*"/.test(text.trim());
  if (format ? format.startsWith('json') : looksJson) return jsonTable(lines, fields, 'jsonl');
  const plain = format ? format === 'lines' : await isPlainLines(lines, fields, options);
  if (!plain) return delimitedTable(lines, fields, options);
  if (fields.length > 1)
    throw fileError(lines.name, 'plain lines hold no pairs. Use --input-format csv, tsv or jsonl.');
  return { format: 'lines', columns: [fields[0].name], rows: plainRows(lines, fields[0]) };
}

/**
 * Reads CSV, TSV, JSON Lines, a JSON array, a workbook or (for a single field) plain lines, as people save them.
 * What is wrong with the whole file is thrown, and what is wrong with one row is that row's `problem`.
 */
export async function readTable(file: Source, fields: Field[], options: FileOptions = {}): Promise<Table> {
  const { head, chunks } = await withHead(file.chunks);
  const source = { ...file, chunks };
  if (startsWith(head, 'PK\x03\x04') || options.inputFormat === 'xlsx') {
    return (await import('./workbook/read.ts')).workbookTable(source, fields, options);
  }
  const array = isArray(source.name, head, options.inputFormat) ? await import('./json-array.ts') : undefined;
  const lines = await readLines(source, options.encoding, array?.itemsOf);
  async function* closing(rows: AsyncIterable<Row>): AsyncGenerator<Row> {
    try {
      yield* rows;
    } finally {
      await lines.close();
    }
  }
  try {
    const table = await (array ? jsonTable(lines, fields, 'json') : tableOf(lines, fields, options));
    return { ...table, rows: closing(table.rows) };
  } catch (error) {
    await lines.close();
    throw error;
  }
}
