import { distinctNames, type Field, headerProblem, missingFields, placesOf } from './columns.ts';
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
interface Heading {
  ahead: number;
  text: string;
  delimiter: string;
  cells: string[];
}

function headingsOf(text: string, ahead: number, options: FileOptions): Heading[] {
  const chosen = options.delimiter ?? (options.inputFormat === 'tsv' ? '\t' : undefined);
  return (chosen ? [chosen] : DELIMITERS).map((delimiter) => ({
    ahead,
    text,
    delimiter,
    cells: headerCells(text, delimiter),
  }));
}

const widestFirst = (a: Heading, b: Heading): number => b.cells.length - a.cells.length;

/** A single word such as "question" may as well be a cell of data, unless the line above it is plainly no row. */
function followsRow({ ahead, delimiter, cells }: Heading, seen: Heading[]): boolean {
  const filled = (row: string[]): number => row.filter((cell) => cell !== '').length;
  const above = seen.find((other) => other.ahead === ahead - 1 && other.delimiter === delimiter);
  return ahead > 0 && (!above || (filled(above.cells) >= filled(cells) && !NO_ROW.test(above.text)));
}

/** The first of the next `depth` lines that names every field or, failing that, the one most like a header. */
export async function findHeading(
  lines: Lines,
  fields: Field[],
  options: FileOptions,
  depth: number,
): Promise<Heading> {
  const seen: Heading[] = [];
  const missing = ({ cells }: Heading): number => missingFields(fields, cells).length;
  for (let ahead = 0; ahead < depth; ahead++) {
    const line = await lines.peek(ahead);
    if (!line) break;
    const headings = headingsOf(line.text, ahead, options).sort(widestFirst);
    const complete = headings.find((heading) => missing(heading) === 0);
    if (!complete) seen.push(...headings);
    else if (!(fields.length === 1 && !fields[0].chosen && followsRow(complete, seen))) return complete;
  }
  const isTitle = ({ cells }: Heading): number => Number(cells.length < fields.filter((f) => !f.optional).length);
  return seen.sort((a, b) => missing(a) - missing(b) || isTitle(a) - isTitle(b))[0];
}

/** With no header to go by, the delimiter is the one that cuts the most lines into as many cells as the first. */
async function firstRow(lines: Lines, options: FileOptions): Promise<Heading> {
  const sample: string[] = [];
  for (let line = await lines.peek(0); line && sample.length < HEADER_LINES; line = await lines.peek(sample.length)) {
    sample.push(line.text);
  }
  const agreement = ({ cells, delimiter }: Heading): number =>
    cells.length > 1 ? sample.filter((text) => headerCells(text, delimiter).length === cells.length).length : 0;
  return headingsOf(sample[0], 0, options).sort((a, b) => agreement(b) - agreement(a))[0];
}

function dialectOf({ text, delimiter, cells }: Heading, options: FileOptions): Dialect {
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
    columns: distinctNames(header),
    rows: rowsOf(lines, dialect, header, fields),
  };
}

async function headerlessTable(lines: Lines, fields: Field[], options: FileOptions): Promise<Table> {
  const first = await firstRow(lines, options);
  const numbers = first.cells.map((_, place) => String(place + 1));
  const numbered = fields.map((field, place) => ({
    ...field,
    chosen: field.chosen ?? (field.optional ? undefined : String(place + 1)),
  }));
  const problem = headerProblem(numbered, numbers);
  if (problem) throw fileError(lines.name, problem);
  const header = numbers.map((number) => numbered.find(({ chosen }) => chosen === number)?.name ?? `column_${number}`);
  const named = fields.map((field) => ({ ...field, chosen: undefined }));
  return tableOf(lines, dialectOf(first, options), header, named);
}

/** Reads CSV or TSV from its header on. The header shows which delimiter the file has. */
export async function delimitedTable(lines: Lines, fields: Field[], options: FileOptions): Promise<Table> {
  if (options.header === false) return headerlessTable(lines, fields, options);
  const heading = await findHeading(lines, fields, options, HEADER_LINES);
  const problem = headerProblem(fields, heading.cells);
  if (problem) {
    const headerless = missingFields(fields, heading.cells).length > 0;
    throw fileError(lines.name, headerless ? `${problem} If the file has no header, pass --no-header.` : problem);
  }
  const headerLine = (await lines.peek(heading.ahead))?.number;
  if (heading.ahead > 0) lines.tell(`line ${headerLine} is the header, so what stands above it is left out.`);
  lines.passOver(heading.ahead);
  lines.take(1);
  return { ...tableOf(lines, dialectOf(heading, options), heading.cells, fields), headerLine };
}
