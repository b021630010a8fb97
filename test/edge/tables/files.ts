import { strToU8, zipSync } from 'fflate';
import { readTable } from '../../../edge/tables/table.ts';
import { writeTable } from '../../../edge/tables/write.ts';

/** Reads a whole table, in chunks of `step` bytes. */
export async function read(
  name,
  content,
  { fields = [{ name: 'text', flag: '--text' }], step = 65_536, ...options } = {},
) {
  const [bytes, notices] = [Buffer.from(content), []];
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += step) yield bytes.subarray(at, at + step);
  }
  const table = await readTable({ name, chunks: chunks(), tell: (text) => notices.push(text) }, fields, options);
  const rows = await Array.fromAsync(table.rows);
  return { ...table, rows, notices, texts: rows.map(({ fields, problem }) => problem ?? fields.text) };
}

export async function write(layout, rows) {
  const parts = await Array.fromAsync(
    writeTable(
      layout,
      rows.map((row) => ({ row })),
    ),
  );
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

const SCHEMAS = 'http://schemas.openxmlformats.org';
const KINDS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const links = (pairs) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${pairs
    .map(([kind, target], at) => `<Relationship Id="rId${at}" Type="${KINDS}/${kind}" Target="${target}"/>`)
    .join('')}</Relationships>`;

/** The numbers of the styles that {@link workbook} has. */
export const [DATE, TIME, PERCENT, POSTCODE] = [1, 2, 3, 4];

function cellXml(cell, address) {
  if (cell === null) return '';
  if (typeof cell === 'string') return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  const { at = address, v, f, ...attributes } = typeof cell === 'number' ? { v: cell } : cell;
  const written = Object.entries(attributes).map(([name, value]) => ` ${name}="${value}"`);
  const content = (f ? `<f>${f}</f>` : '') + (v === undefined ? '' : `<v>${v}</v>`);
  return `<c r="${at}"${written.join('')}${content ? `>${content}</c>` : '/>'}`;
}

function sheetXml({ rows, merges = [] }) {
  const data = rows.map(
    (cells, row) =>
      `<row r="${row + 1}">${cells.map((cell, column) => cellXml(cell, 'ABCDEFGHIJ'[column] + (row + 1))).join('')}</row>`,
  );
  const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join('');
  return `<worksheet ${MAIN}><sheetData>${data.join('')}</sheetData>${merged && `<mergeCells>${merged}</mergeCells>`}</worksheet>`;
}

/** A workbook made without the library that reads it. A cell is a text, a number, null, or its XML's `{t, s, f, v}`. */
export function workbook(sheets, { is1904 = false, level = 6 } = {}) {
  const listed = sheets.map(
    ({ name = 'Sheet1', state = 'visible' }, at) =>
      `<sheet name="${name}" sheetId="${at + 1}" state="${state}" r:id="rId${at}"/>`,
  );
  const formats = [0, 14, 21, 9, 164].map((id) => `<xf numFmtId="${id}" applyNumberFormat="1"/>`).join('');
  const parts = {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"/>`,
    '_rels/.rels': links([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${KINDS}"><workbookPr date1904="${+is1904}"/><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links([
      ...sheets.map((_, at) => ['worksheet', `worksheets/sheet${at + 1}.xml`]),
      ['styles', 'styles.xml'],
    ]),
    'xl/styles.xml': `<styleSheet ${MAIN}><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>${formats}</cellXfs></styleSheet>`,
    ...Object.fromEntries(sheets.map((sheet, at) => [`xl/worksheets/sheet${at + 1}.xml`, sheetXml(sheet)])),
  };
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), { level }),
  );
}
