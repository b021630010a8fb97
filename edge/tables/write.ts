// A table's rows as a whole file, in any format that can be read.
import { rowFormatter } from './output.ts';
import type { Layout, Written } from './rows.ts';

/** A row of JSON to which nothing is added is written as it was read. */
export async function* writeTable(
  layout: Layout,
  rows: Iterable<Written>,
  added: string[] = [],
): AsyncGenerator<string | Uint8Array> {
  const { format, columns, header, hasMark } = layout;
  if (format === 'xlsx') return yield await (await import('./workbook/write.ts')).workbookOf(layout, rows, added);
  if (format === 'lines') {
    for (const { row } of rows) yield `${Object.values(row.values)[0]}\n`;
  } else if (format === 'json' || format === 'jsonl') {
    const formatter = rowFormatter('jsonl', columns, added);
    let before = '[';
    for (const { row, results } of rows) {
      const json = (results ? undefined : row.json) ?? formatter.format(row.values, results ?? {}).trimEnd();
      yield format === 'json' ? `${before}\n${json}` : `${json.replace(/\n\s*/g, '').trim()}\n`;
      before = ',';
    }
    if (format === 'json') yield before === '[' ? '[]\n' : '\n]\n';
  } else {
    const formatter = rowFormatter(format, columns, added);
    if (hasMark) yield '\ufeff';
    if (header !== false) yield rowFormatter(format, header ?? columns, added).header;
    for (const { row, results = {} } of rows) yield formatter.format(row.values, results);
  }
}
