// One sheet of a workbook as a table. A row's line is its number in the sheet.
import { cellRef, type Sheet } from 'hucre/xlsx';
import { distinctNames, type Field, missingFields, placesOf, quoted } from '../columns.ts';
import { bestHeading, type Heading, numberedHeader, requireFields } from '../header.ts';
import { plainText } from '../output.ts';
import { type FileOptions, HEADER_LINES, type Row, type Table } from '../rows.ts';
import { fileError, type Source } from '../source.ts';
import { openWorkbook, type Workbook } from './archive.ts';
import { cellAt, lacksValue, type SheetCell, spreadMerges, valueIn } from './cells.ts';

interface Candidate extends Heading {
  sheet: Sheet;
  /** The header's row, from 0. */
  at: number;
}

const NO_VALUE = 'is a formula with no saved value. Open the workbook in a spreadsheet, and save it.';

const isFilled = (value: unknown): boolean => value !== null && String(value).trim() !== '';
const widthOf = (row: unknown[]): number => row.findLastIndex(isFilled) + 1;

function* headingsOf(sheet: Sheet): Generator<Candidate> {
  const cellsAt = (at: number): string[] =>
    (sheet.rows[at] ?? []).slice(0, widthOf(sheet.rows[at] ?? [])).map((value) => plainText(valueIn({ value })).trim());
  const first = sheet.rows.findIndex((row) => row.some(isFilled));
  for (let at = first; at < first + HEADER_LINES; at++) yield { sheet, at, cells: cellsAt(at), above: cellsAt(at - 1) };
}

/** The sheet that the flag names, or else the first that shows and has the columns. */
async function chooseSheet(
  source: Source,
  { sheets }: Workbook,
  fields: Field[],
  options: FileOptions,
): Promise<Candidate> {
  const { sheet: wanted } = options;
  const named = sheets.find(({ name }) => name.toLowerCase() === wanted?.toLowerCase()) ?? sheets[Number(wanted) - 1];
  if (wanted !== undefined && !named) {
    throw fileError(
      source.name,
      `there is no sheet ${quoted([wanted])} among ${quoted(sheets.map(({ name }) => name))}.`,
    );
  }
  const offered = named ? [named] : sheets.filter(({ hidden, veryHidden }) => !hidden && !veryHidden);
  const filled = offered.filter(({ rows }) => rows.some((row) => row.some(isFilled)));
  if (filled.length === 0) throw fileError(source.name, 'it is empty.');
  const all = await Promise.all(filled.map((sheet) => bestHeading(headingsOf(sheet), fields)));
  const chosen =
    all.find(({ cells }) => options.header === false || missingFields(fields, cells).length === 0) ?? all[0];
  const others = filled.filter((sheet) => sheet !== chosen.sheet).map(({ name }) => name);
  if (others.length > 0) {
    const cure = `To read another, pass ${options.sheetFlag ?? '--sheet'}.`;
    source.tell(`the sheet ${quoted([chosen.sheet.name])} is read, and not ${quoted(others)}. ${cure}`);
  }
  return chosen;
}

function problemOf(cell: SheetCell, row: number, column: number): string | undefined {
  if (lacksValue(cell)) return `${cellRef(row, column)} ${NO_VALUE}`;
  return cell.type === 'error' ? `${cellRef(row, column)} holds the error ${cell.value}. Mend it.` : undefined;
}

/** A field is text, as it would be in CSV. A sheet shows 15 digits of a fraction. */
const fieldOf = (value: unknown): string =>
  plainText(typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(15)) : value);

export async function workbookTable(source: Source, wanted: Field[], options: FileOptions): Promise<Table> {
  const workbook = await openWorkbook(source);
  const { sheet, at, cells: heading } = await chooseSheet(source, workbook, wanted, options);
  const isHeaded = options.header !== false;
  const top = isHeaded ? at + 1 : 0;
  const width = sheet.rows
    .slice(top)
    .reduce((most, row) => Math.max(most, widthOf(row)), isHeaded ? heading.length : 0);
  const padded = Array.from({ length: width }, (_, column) => heading[column] ?? '');
  if (isHeaded) requireFields(source, wanted, heading);
  const [header, fields] = isHeaded ? [padded, wanted] : numberedHeader(source, wanted, width);
  if (isHeaded && sheet.rows.slice(0, at).some((row) => row.some(isFilled))) {
    source.tell(`row ${top} is the header, so what stands above it is left out.`);
  }
  spreadMerges(sheet, top);
  const columns = distinctNames(header);
  const places = fields.map((field) => [field.name, placesOf(field, header)[0]] as const).filter(([, at]) => at >= 0);
  const cellsOf = (row: number): SheetCell[] => columns.map((_, column) => cellAt(workbook, sheet, row, column));

  async function* rows(): AsyncGenerator<Row> {
    let isTold = false;
    for (let row = top; row < sheet.rows.length; row++) {
      const cells = cellsOf(row);
      const lacking = cells.findIndex(lacksValue);
      if (lacking >= 0 && !isTold) source.tell(`${cellRef(row, lacking)} ${NO_VALUE} Such cells are read as empty.`);
      isTold ||= lacking >= 0;
      if (lacking < 0 && !sheet.rows[row].some(isFilled)) continue;
      const values = columns.map((column, place) => [column, valueIn(cells[place])] as const);
      yield {
        line: row + 1,
        progress: (row + 1) / sheet.rows.length,
        cells,
        values: Object.fromEntries(values.filter(([, value], place) => value !== '' || header[place] !== '')),
        fields: Object.fromEntries(places.map(([name, place]) => [name, fieldOf(values[place][1])])),
        problem: places.map(([, place]) => problemOf(cells[place], row, place)).find(Boolean),
      };
    }
  }
  const look = { name: sheet.name, widths: columns.map((_, at) => sheet.columns?.[at]?.width), heading: cellsOf(at) };
  return { format: 'xlsx', columns, header: isHeaded && header, sheet: look, rows: rows() };
}
