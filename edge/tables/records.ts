// csv-parse is given one record at a time, because its stream cannot go back to the line after a stray quote.
import { type CsvError, type Options, parse } from 'csv-parse/sync';
import type { Line } from './encoding.ts';
import type { Lines } from './lines.ts';

/** Room for two texts of the longest kind. A quote that stays open for longer is a stray one. */
const MAX_RECORD_CHARACTERS = 200_000;
/** As many as Excel has. */
export const MAX_COLUMNS = 16_384;
/** A file with more doubtful cells than this has them on purpose. */
const DOUBTS_TOLD = 10;
const OR_LITERAL = ', or pass --quotes literal if quotes are part of the texts';

export interface Dialect {
  delimiter: string;
  /** `either` is for TSV, which some programs quote as CSV and others write with its quotes as they come. */
  quotes: 'csv' | 'literal' | 'either';
  /** The file has spaces beside its delimiters. */
  trim: boolean;
  /** How many cells a row has. */
  width: number;
  /** The user has said how quotes are meant, so none is doubted. */
  declared: boolean;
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
  return (Array.isArray(cells) ? cells : text.split(delimiter)).slice(0, MAX_COLUMNS + 1).map((cell) => cell.trim());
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
  const problem = `a quote is never closed. Close it${OR_LITERAL}.`;
  return { ...literalRecord(line, dialect), problem };
}

/**
 * Whether a record's lines read as rows of their own, as they do between a stray quote and a later one such as `27"`.
 * A comma with a space after it is prose, unless the header has them too.
 */
function hidesRows({ lines, cells }: CellRecord, { delimiter, trim, width }: Dialect): boolean {
  const isProse = (cell: string, place: number): boolean => place > 0 && !trim && delimiter !== '\t' && cell[0] === ' ';
  const isRow = ({ text }: Line): boolean =>
    text.split(delimiter).filter((cell, place) => !isProse(cell, place)).length >= Math.min(width, cells.length);
  return lines.length > 1 && isRow(lines[0]) && lines.slice(1).some(isRow);
}

/**
 * Makes the function that reads the record at the current line, without moving past it.
 *
 * Where quotes may be either kind, they are CSV's when they follow its rules and guard a character that programs
 * quote for. One row that breaks the rules shows that the file's quotes are literal.
 */
export function recordReader(source: Lines, dialect: Dialect): (line: Line) => Promise<CellRecord> {
  const isWhole = (line: Line): boolean => literalRecord(line, dialect).cells.length === dialect.width;
  const joinsRows = ({ lines }: CellRecord): boolean =>
    lines.length > 1 && lines.every((line) => !line.text || isWhole(line));
  let provedLiteral = false;
  let doubts = 0;

  /** Two stray quotes can make valid CSV. Only the wrong number of cells proves it, so otherwise the user is told. */
  function checked(record: CellRecord): CellRecord {
    const { cells, lines } = record;
    if (!hidesRows(record, dialect)) return record;
    const isMisfit = cells.length !== dialect.width && (joinsRows(record) || cells.slice(dialect.width).some(Boolean));
    if (isMisfit) return lenientRecord(lines[0], dialect);
    if (!dialect.declared && ++doubts <= DOUBTS_TOLD) {
      const span = `lines ${lines[0].number} to ${lines.at(-1)?.number} are read as one row`;
      const more = doubts === DOUBTS_TOLD ? ' Later ones are not named.' : '';
      source.tell(`${span}, because a quote joins them. If it is a stray one, remove it${OR_LITERAL}.${more}`);
    }
    return record;
  }

  return async (line) => {
    if (dialect.quotes === 'literal' || !line.text.includes('"')) return literalRecord(line, dialect);
    if (provedLiteral && isWhole(line)) return literalRecord(line, dialect);
    const quoted = await quotedRecord(source, line, dialect);
    if (dialect.quotes === 'csv') return quoted ? checked(quoted) : lenientRecord(line, dialect);
    if (!quoted || joinsRows(quoted)) provedLiteral = true;
    else if (quoted.cells.some((cell) => /[\t\n",;]/.test(cell))) return checked(quoted);
    return literalRecord(line, dialect);
  };
}
