import { type CsvError, type Options, parse } from 'csv-parse/sync';
import type { Line, Lines } from './lines.ts';

/** Room for two texts of the longest kind. A quote that stays open for longer is a stray one. */
const MAX_RECORD_CHARACTERS = 200_000;

export interface Dialect {
  delimiter: string;
  /** `either` is for TSV, which some programs quote as CSV and others write with its quotes as they come. */
  quotes: 'csv' | 'literal' | 'either';
  /** The file has spaces beside its delimiters. */
  trim: boolean;
  /** How many cells a row has. */
  width: number;
}

export interface CellRecord {
  cells: string[];
  /** The lines that it was read from. */
  lines: Line[];
  problem?: string;
}

/** The cells of one record, or csv-parse's code for why it is not one. */
function parseRecord(text: string, options: Options): string[] | string {
  try {
    return parse(text, { ...options, record_delimiter: '\n' })[0] ?? [];
  } catch (error) {
    return (error as CsvError).code;
  }
}

/** A line's cells, read leniently: for headers, whose dialect is not known yet. */
export function headerCells(text: string, delimiter: string): string[] {
  const cells = text.includes('"') && parseRecord(text, { delimiter, trim: true, relax_quotes: true });
  return (Array.isArray(cells) ? cells : text.split(delimiter)).map((cell) => cell.trim());
}

const hasOddQuotes = ({ text }: Line): boolean => text.split('"').length % 2 === 0;

/** The current line and those after it, up to the one that closes its quote. */
async function linesUntilClosed(source: Lines, first: Line): Promise<Line[] | undefined> {
  const lines = [first];
  for (let characters = 0; characters < MAX_RECORD_CHARACTERS; ) {
    const line = await source.peek(lines.length);
    if (!line) break;
    lines.push(line);
    if (hasOddQuotes(line)) return lines;
    characters += line.text.length + 1;
  }
  return undefined;
}

/** The record at the current line, if it follows CSV's rules for quotes. */
async function quotedRecord(source: Lines, first: Line, { delimiter, trim }: Dialect): Promise<CellRecord | undefined> {
  const alone = parseRecord(first.text, { delimiter, trim });
  if (Array.isArray(alone)) return { cells: alone, lines: [first] };
  const lines = alone === 'CSV_QUOTE_NOT_CLOSED' ? await linesUntilClosed(source, first) : undefined;
  if (!lines) return undefined;
  const cells = parseRecord(lines.map(({ text }) => text).join('\n'), { delimiter, trim });
  return Array.isArray(cells) ? { cells, lines } : undefined;
}

function literalRecord(line: Line, { delimiter, trim }: Dialect): CellRecord {
  return { cells: line.text.split(delimiter).map((cell) => (trim ? cell.trim() : cell)), lines: [line] };
}

/** A line whose quotes break the rules is read alone, so that it cannot swallow the rows after it. */
function lenientRecord(line: Line, dialect: Dialect): CellRecord {
  const readings = [dialect.trim, true].map((trim) =>
    parseRecord(line.text, { delimiter: dialect.delimiter, trim, relax_quotes: true }),
  );
  const parsed = readings.filter((cells) => Array.isArray(cells));
  const cells = parsed.find(({ length }) => length === dialect.width) ?? parsed.at(0);
  if (cells) return { cells, lines: [line] };
  const problem = 'a quote is never closed. Close it, or pass --quotes literal if quotes are part of the texts.';
  return { ...literalRecord(line, dialect), problem };
}

/**
 * Makes the function that reads the record at the current line, without moving past it.
 *
 * Where quotes may be either kind, they are CSV's when they follow its rules and guard a character that programs
 * quote for. One row that breaks the rules shows that the file's quotes are literal.
 */
export function recordReader(source: Lines, dialect: Dialect): (line: Line) => Promise<CellRecord> {
  const isWhole = (line: Line): boolean => literalRecord(line, dialect).cells.length === dialect.width;
  let provedLiteral = false;
  return async (line) => {
    if (dialect.quotes === 'literal' || !line.text.includes('"')) return literalRecord(line, dialect);
    if (provedLiteral && isWhole(line)) return literalRecord(line, dialect);
    const quoted = await quotedRecord(source, line, dialect);
    if (dialect.quotes === 'csv') return quoted ?? lenientRecord(line, dialect);
    const joinsRows = quoted && quoted.lines.length > 1 && quoted.lines.every((each) => !each.text || isWhole(each));
    if (!quoted || joinsRows) provedLiteral = true;
    else if (quoted.cells.some((cell) => /[\t\n",;]/.test(cell))) return quoted;
    return literalRecord(line, dialect);
  };
}
