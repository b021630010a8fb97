import { distinctNames, type Field, placesOf } from './columns.ts';
import { bestHeading, type Heading, numberedHeader, requireFields } from './header.ts';
import { type Lines, nextFilled } from './lines.ts';
import { type Dialect, headerCells, MAX_COLUMNS, recordReader } from './records.ts';
import { type FileOptions, HEADER_LINES, type Row, type Table } from './rows.ts';
import { fileError } from './source.ts';

const DELIMITERS = ['\t', ',', ';', '|'];
/** A table of one column has no delimiter, and its commas are text. No line holds this one. */
const NO_DELIMITER = '\r';
/** A comment, or the line that tells Excel the delimiter. */
const NO_ROW = /^(# |sep=.$)/;

/** A line that may be the header, cut at one delimiter. */
interface Cut extends Heading {
  ahead: number;
  text: string;
  delimiter: string;
}

function headingsOf(text: string, ahead: number, options: FileOptions): Cut[] {
  const chosen = options.delimiter ?? (options.inputFormat === 'tsv' ? '\t' : undefined);
  return (chosen ? [chosen] : DELIMITERS).map((delimiter) => ({
    ahead,
    text,
    delimiter,
    cells: headerCells(text, delimiter),
  }));
}

/** Each of the next `depth` lines at each delimiter, the widest first. */
export async function* nextHeadings(lines: Lines, options: FileOptions, depth: number): AsyncGenerator<Cut> {
  let above: Cut[] = [];
  for (let ahead = 0; ahead < depth; ahead++) {
    const line = await lines.peek(ahead);
    if (!line) break;
    const cuts = headingsOf(line.text, ahead, options);
    yield* cuts.map((cut, at) => ({ ...cut, above: above[at]?.cells })).sort((a, b) => b.cells.length - a.cells.length);
    above = NO_ROW.test(line.text) ? [] : cuts;
  }
}

/** With no header to go by, the delimiter is the one that cuts the most lines into as many cells as the first. */
async function firstRow(lines: Lines, options: FileOptions): Promise<Cut> {
  const sample: string[] = [];
  for (let line = await lines.peek(0); line && sample.length < HEADER_LINES; line = await lines.peek(sample.length)) {
    sample.push(line.text);
  }
  const agreement = ({ cells, delimiter }: Cut): number =>
    cells.length > 1 ? sample.filter((text) => headerCells(text, delimiter).length === cells.length).length : 0;
  return headingsOf(sample[0], 0, options).sort((a, b) => agreement(b) - agreement(a))[0];
}

function dialectOf({ text, delimiter, cells }: Cut, options: FileOptions): Dialect {
  const named = options.header !== false;
  const undecided = delimiter === '\t' && cells.length > 1 && !(named && text.includes('"'));
  return {
    delimiter: cells.length > 1 ? delimiter : NO_DELIMITER,
    quotes: options.quotes ?? (undecided ? 'either' : 'csv'),
    trim: named && text.includes(`${delimiter} `),
    width: cells.length,
    declared: options.quotes !== undefined,
  };
}

async function* rowsOf(lines: Lines, dialect: Dialect, header: string[], fields: Field[]): AsyncGenerator<Row> {
  const readRecord = recordReader(lines, dialect);
  const columns = distinctNames(header);
  const places = fields.map((field) => [field.name, placesOf(field, header)[0]] as const);
  for (let line = await nextFilled(lines); line; line = await nextFilled(lines)) {
    const { cells, lines: used, problem } = await readRecord(line);
    const width = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
    if (width === 0) {
      lines.passOver(used.length);
      continue;
    }
    lines.take(used.length);
    const surplus = width > header.length;
    const mark = JSON.stringify(dialect.delimiter);
    const values = columns.map((column, place) => [column, cells[place] ?? '']);
    // What has no column stays with the last, so that a bad row loses nothing in the output.
    if (surplus) values[values.length - 1][1] = cells.slice(header.length - 1).join(dialect.delimiter);
    yield {
      line: line.number,
      progress: line.progress,
      values: Object.fromEntries(values.filter(([, value], place) => value !== '' || header[place] !== '')),
      fields: Object.fromEntries(places.map(([name, place]) => [name, cells[place]])),
      problem:
        used.find((each) => each.problem)?.problem ??
        problem ??
        (surplus
          ? `it has ${width} cells, not ${header.length}. Put quotes round a text that holds ${mark}.`
          : undefined),
    };
  }
}

function tableOf(lines: Lines, dialect: Dialect, header: string[], fields: Field[]): Table {
  if (header.length > MAX_COLUMNS) throw fileError(lines.name, `it has over ${MAX_COLUMNS} columns. Remove some.`);
  const delimiter = dialect.delimiter === NO_DELIMITER ? undefined : dialect.delimiter;
  return {
    format: 'delimited',
    delimiter,
    hasMark: lines.hasMark,
    columns: distinctNames(header),
    header,
    rows: rowsOf(lines, dialect, header, fields),
  };
}

async function headerlessTable(lines: Lines, fields: Field[], options: FileOptions): Promise<Table> {
  const first = await firstRow(lines, options);
  const [header, named] = numberedHeader(lines, fields, first.cells.length);
  return { ...tableOf(lines, dialectOf(first, options), header, named), header: false };
}

/** Reads CSV or TSV from its header on. The header shows which delimiter the file has. */
export async function delimitedTable(lines: Lines, fields: Field[], options: FileOptions): Promise<Table> {
  if (options.header === false) return headerlessTable(lines, fields, options);
  const heading = await bestHeading(nextHeadings(lines, options, HEADER_LINES), fields);
  requireFields(lines, fields, heading.cells);
  const headerLine = (await lines.peek(heading.ahead))?.number;
  if (heading.ahead > 0) lines.tell(`line ${headerLine} is the header, so what stands above it is left out.`);
  lines.passOver(heading.ahead);
  lines.take(1);
  return { ...tableOf(lines, dialectOf(heading, options), heading.cells, fields), headerLine };
}
