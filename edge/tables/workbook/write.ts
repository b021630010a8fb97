// Rows as a workbook of one sheet. A cell that came from a workbook keeps its type and its look.
import { type Cell, type CellValue, cellRef, writeXlsx, XLSX_MAX_ROWS_PER_SHEET } from 'hucre/xlsx';
import { ownName, plainText } from '../output.ts';
import type { Layout, Written } from '../rows.ts';
import type { SheetCell } from './cells.ts';

const MAX_CELL_CHARACTERS = 32_767;

/** A workbook writes a character as `_x000D_`, and so must guard that spelling too. The writer misses these. */
const escaped = (text: string): string =>
  text.replace(
    /_(?=x[\da-f]{4})|[\ufffe\uffff]/gi,
    (mark) => `_x${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

/** A list, an object or a number too long for a sheet becomes text. */
function cellOf(value: unknown): SheetCell {
  return { value: typeof value === 'number' || typeof value === 'boolean' ? value : plainText(value) || null };
}

export async function workbookOf(layout: Layout, rows: Iterable<Written>, added: string[]): Promise<Uint8Array> {
  const { columns, header, sheet } = layout;
  const values: CellValue[][] = [];
  const looks = new Map<string, Partial<Cell>>();

  function add(cells: SheetCell[]): void {
    const row = values.length;
    if (row === XLSX_MAX_ROWS_PER_SHEET) throw new Error('a sheet cannot hold so many rows. Name a CSV file');
    for (const [column, { value, type, style }] of cells.entries()) {
      const text = typeof value === 'string' && type !== 'error' ? value : '';
      if (text.length > MAX_CELL_CHARACTERS) {
        throw new Error(`${cellRef(row, column)} would have more characters than a cell can hold. Name a CSV file`);
      }
      // The writer would make an error of the text "#N/A".
      const richText = text.startsWith('#') ? [{ text: escaped(text) }] : undefined;
      if (style || richText) looks.set(`${row},${column}`, { style, richText });
    }
    values.push(cells.map(({ value }) => (typeof value === 'string' ? escaped(value) : value)));
  }

  const names = (header || columns).map((name) => ownName(name, columns, added));
  if (header !== false)
    add([...names, ...added].map((name, at) => ({ ...cellOf(name), style: sheet?.heading[at]?.style })));
  for (const { row, results } of rows) {
    const own = row.cells ?? columns.map((name) => cellOf(Object.hasOwn(row.values, name) ? row.values[name] : null));
    add([...own, ...added.map((name) => cellOf(results?.[name]))]);
  }
  const widths = sheet?.widths.map((width) => ({ width }));
  return writeXlsx({ sheets: [{ name: sheet?.name ?? 'Sheet1', columns: widths, rows: values, cells: looks }] });
}
