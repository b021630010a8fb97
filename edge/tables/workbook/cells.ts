// A sheet's cells as values that JSON and CSV can hold.
import type { Cell, Sheet } from 'hucre/xlsx';
import { LosslessNumber } from 'lossless-json';
import type { Workbook } from './archive.ts';

export type SheetCell = Pick<Cell, 'value' | 'style'> & Partial<Pick<Cell, 'type' | 'formula'>>;

/** The day before the first that a sheet can count, in each of its two calendars. */
const NO_DAY = /^(1899-12-31|1904-01-01) /;

export function cellAt({ longNumbers }: Workbook, sheet: Sheet, row: number, column: number): SheetCell {
  const cell = sheet.cells?.get(`${row},${column}`) ?? { value: sheet.rows[row]?.[column] ?? null };
  const digits = typeof cell.value === 'number' && longNumbers.get(`${row},${column},${cell.value}`);
  return digits ? { ...cell, value: digits, type: 'number' } : cell;
}

/** In ISO's order, whatever the sheet shows, and without a day or a time that the cell does not have. */
function dateText(date: Date): string {
  if (Number.isNaN(date.getTime())) return '';
  const text = date
    .toISOString()
    .replace('T', ' ')
    .replace(/(\.000)?Z$/, '');
  return NO_DAY.test(text) ? text.replace(NO_DAY, '') : text.replace(' 00:00:00', '');
}

export function valueIn({ value, type, style }: SheetCell): unknown {
  if (value instanceof Date) return dateText(value);
  if (typeof value === 'string' && type === 'number') return new LosslessNumber(value);
  // A postcode or a part number gets its leading zeros from its format.
  const zeros = style?.numFmt?.match(/^0{2,}$/)?.[0];
  return zeros && /^\d+$/.test(String(value)) ? String(value).padStart(zeros.length, '0') : (value ?? '');
}

/** Some programs write a formula and leave its value to the spreadsheet that opens it. */
export const lacksValue = ({ value, formula }: SheetCell): boolean => formula !== undefined && value === null;

/** Gives each row below `top` the value of a cell that is merged down to it, so that it can stand without the others. */
export function spreadMerges({ rows, cells, merges = [] }: Sheet, top: number): void {
  const reached = new Map<number, number>();
  for (const { startRow, startCol, endRow } of merges.toSorted((a, b) => a.startRow - b.startRow)) {
    const [value, cell] = [rows[startRow]?.[startCol], cells?.get(`${startRow},${startCol}`)];
    if (value == null || startRow < (reached.get(startCol) ?? top)) continue;
    reached.set(startCol, endRow + 1);
    for (let row = startRow + 1; row <= endRow && row < rows.length; row++) {
      // A row that holds nothing else is only the lower part of a tall one.
      if (rows[row].every((other) => other === null)) continue;
      rows[row][startCol] = value;
      if (cell) cells?.set(`${row},${startCol}`, cell);
      else cells?.delete(`${row},${startCol}`);
    }
  }
}
