import { type Field, missingFields } from './columns.ts';
import { delimitedTable, findHeading } from './delimited.ts';
import { jsonLinesTable } from './json-lines.ts';
import { filledLines, type Lines, nextFilled, readLines } from './lines.ts';
import type { FileOptions, Row, Table } from './rows.ts';
import { fileError, type Source } from './source.ts';

async function* plainRows(lines: Lines, { name }: Field): AsyncGenerator<Row> {
  for await (const { text, number, progress, problem } of filledLines(lines)) {
    yield { line: number, progress, problem, values: { [name]: text }, fields: { [name]: text } };
  }
}

/** Plain lines may hold anything, so only a file's name, a flag or its very first line makes it a table. */
async function isPlainLines(lines: Lines, fields: Field[], options: FileOptions): Promise<boolean> {
  if (fields.length > 1 || fields[0].chosen || options.delimiter || /\.[ct]sv(\.gz)?$/i.test(lines.name)) return false;
  if (options.header === false) return true;
  return missingFields(fields, (await findHeading(lines, fields, options, 1)).cells).length > 0;
}

async function tableOf(lines: Lines, fields: Field[], options: FileOptions): Promise<Table> {
  const { text } = (await nextFilled(lines)) ?? {};
  if (text === undefined) throw fileError(lines.name, 'it is empty.');
  const format = options.inputFormat;
  const looksJson = /\.(jsonl?|ndjson)(\.gz)?$/i.test(lines.name) || /^(\[$|(\[\s*)?\{\s*")/.test(text.trim());
  if (format ? format === 'jsonl' : looksJson) return jsonLinesTable(lines, fields);
  const plain = format ? format === 'lines' : await isPlainLines(lines, fields, options);
  if (!plain) return delimitedTable(lines, fields, options);
  if (fields.length > 1)
    throw fileError(lines.name, 'plain lines hold no pairs. Use --input-format csv, tsv or jsonl.');
  return { format: 'lines', columns: [fields[0].name], rows: plainRows(lines, fields[0]) };
}

/**
 * Reads CSV, TSV, JSON Lines or (for a single field) plain lines, as people save them.
 * What is wrong with the whole file is thrown, and what is wrong with one row is that row's `problem`.
 */
export async function readTable(source: Source, fields: Field[], options: FileOptions = {}): Promise<Table> {
  const lines = await readLines(source, options.encoding);
  async function* closing(rows: AsyncIterable<Row>): AsyncGenerator<Row> {
    try {
      yield* rows;
    } finally {
      await lines.close();
    }
  }
  try {
    const table = await tableOf(lines, fields, options);
    return { ...table, rows: closing(table.rows) };
  } catch (error) {
    await lines.close();
    throw error;
  }
}
