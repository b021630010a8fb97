import * as fc from 'fast-check';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { stringify } from 'lossless-json';
import { expect, test } from 'vitest';
import { DATE, PERCENT, POSTCODE, read, TIME, workbook, write } from './files.ts';

const readRows = (rows, options) => read('rows.xlsx', workbook([{ rows }]), options);
const valuesOf = ({ rows }) => rows.map(({ values }) => values);

const TYPED = [
  ['text', 'day', 'moment', 'time', 'share', 'postcode', 'sum', 'done', 'id'],
  [
    { t: 'str', f: 'A1&amp;"!"', v: 'text!' },
    { s: DATE, v: 45306 },
    { s: DATE, v: 45306.5 },
    { s: TIME, v: 0.75 },
    { s: PERCENT, v: 0.25 },
    { s: POSTCODE, v: 501 },
    { f: '1+2', v: 3 },
    { t: 'b', v: 1 },
    { v: '1234567890123456789' },
  ],
];
const AS_JSON =
  '[{"text":"text!","day":"2024-01-15","moment":"2024-01-15 12:00:00","time":"18:00:00","share":0.25,' +
  '"postcode":"00501","sum":3,"done":true,"id":1234567890123456789}]';

test('dates, numbers and formulas give their values, and keep their types in a workbook', async () => {
  const table = await readRows(TYPED);
  expect(stringify(valuesOf(table))).toBe(AS_JSON);
  const again = await read('again.xlsx', await write(table, table.rows));
  expect(stringify(valuesOf(again))).toBe(AS_JSON.replace(/\d{19}/, '"$&"'));
  const [, day, , , share] = again.rows[0].cells;
  expect([day.value, share.style.numFmt]).toEqual([new Date('2024-01-15'), '0%']);
});

test("an old Mac's dates count from 1904", async () => {
  const book = workbook([{ rows: [['text'], [{ s: DATE, v: 43844 }]] }], { is1904: true });
  expect((await read('mac.xlsx', book)).texts).toEqual(['2024-01-15']);
});

test('a title, empty rows and a stray style are passed over, and a line is a row of the sheet', async () => {
  const rows = [
    [],
    ['Tickets'],
    [],
    [null, 'id', 'Text'],
    [null, 1, 'a'],
    [' '],
    [null, 2, 0.1 + 0.2],
    [{ at: 'XFD1048576', s: DATE }],
  ];
  const table = await read('-', workbook([{ rows, merges: ['A2:C2'] }]));
  expect(table.rows.map(({ line, fields }) => [line, fields.text])).toEqual([
    [5, 'a'],
    [7, '0.3'],
  ]);
  expect(table.notices).toEqual([expect.stringMatching(/^row 4 is the header/)]);
});

test('a cell that is merged downwards belongs to each of its rows', async () => {
  const rows = [['topic', 'text'], ['Billing', 'a'], [null, 'b'], ['Tall', 'c'], [], [null, 'd']];
  expect(valuesOf(await read('rows.xlsx', workbook([{ rows, merges: ['A2:A3', 'A4:A5', 'B4:B5'] }])))).toEqual([
    { topic: 'Billing', text: 'a' },
    { topic: 'Billing', text: 'b' },
    { topic: 'Tall', text: 'c' },
    { topic: '', text: 'd' },
  ]);
});

test('the sheet is the first that shows and has the column, unless one is named', async () => {
  const book = workbook([
    { name: 'Old', state: 'hidden', rows: [['text'], ['old']] },
    { name: 'Notes', rows: [['About this export']] },
    { name: 'Train', rows: [['text'], ['a']] },
    { name: 'Test', rows: [['text'], ['b']] },
  ]);
  expect(await read('book.xlsx', book)).toMatchObject({
    texts: ['a'],
    notices: [expect.stringMatching(/"Train" is read, and not "Notes", "Test".*--sheet/)],
  });
  expect(await read('book.xlsx', book, { sheet: 'test' })).toMatchObject({ texts: ['b'], notices: [] });
  expect((await read('book.xlsx', book, { sheet: '1' })).texts).toEqual(['old']);
  await expect(read('book.xlsx', book, { sheet: 'Dev' })).rejects.toThrow(/no sheet "Dev" among "Old", "Notes"/);
});

test('an error, or a formula that was never worked out, is no text', async () => {
  expect((await readRows([['text'], [{ t: 'e', f: '1/0', v: '#DIV/0!' }], [{ f: 'B1' }], ['a']])).texts).toEqual([
    expect.stringMatching(/^A2 holds the error #DIV\/0!/),
    expect.stringMatching(/^A3 is a formula with no saved value/),
    'a',
  ]);
});

test('a sheet with no header is read by number, and written with none', async () => {
  const rows = [
    ['a', 1],
    ['b', 2],
  ];
  await expect(readRows(rows)).rejects.toThrow(/no text among the columns "a", "1".*--no-header/);
  const table = await readRows(rows, { header: false });
  expect((await read('again.xlsx', await write(table, table.rows), { header: false })).texts).toEqual(['a', 'b']);
});

test('any text comes out of a workbook as the text that went in', async () => {
  const awkward = fc.constantFrom('=1+1', '#N/A', '007', ' a ', 'a\r\nb', '_x0041_', '\x01', '<&>', 'TRUE', '\ufffe');
  const text = fc
    .array(fc.oneof(awkward, fc.string({ unit: 'binary' })), { maxLength: 2 })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(fc.array(text, { minLength: 20, maxLength: 30 }), async (texts) => {
      const book = await write(
        { format: 'xlsx', columns: ['id', 'text'] },
        texts.map((text, id) => ({ values: { id, text } })),
      );
      expect((await read('texts.xlsx', book)).texts).toEqual(texts);
      const parts = unzipSync(book);
      expect(strFromU8(parts['xl/worksheets/sheet1.xml'])).not.toMatch(/<f>|t="e"/);
      expect(
        Object.values(parts)
          .map((xml) => strFromU8(xml))
          .join(''),
      ).not.toMatch(/[^\t\n -\ufffd]/);
    }),
    { seed: 19, numRuns: 10 },
  );
});

test('a text that no cell can hold is not cut short', async () => {
  await expect(
    write({ format: 'xlsx', columns: ['text'] }, [{ values: { text: 'a'.repeat(32_768) } }]),
  ).rejects.toThrow(/A2 would have more/);
});

const SMALL = workbook([{ rows: [['text'], ['hello']] }], { level: 0 });

function claiming(size) {
  const book = Buffer.from(SMALL);
  book.writeUInt32LE(size, book.lastIndexOf('PK\x01\x02') + 24);
  return book;
}

test.each([
  ['an .xls', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /old \.xls workbook, or one with a password.*Save it as/],
  ['another archive', zipSync({ 'rows.csv': Buffer.from('text\na') }), /zip archive, but no \.xlsx/],
  ['a cut workbook', SMALL.subarray(0, 900), /damaged or cut short/],
  ['a changed byte', Buffer.from(SMALL.toString('latin1').replace('hello', 'jello'), 'latin1'), /damaged/],
  ['too much to unpack', claiming(65 * 2 ** 20), /unpacks to over 64 MB/],
  ['a far stray value', workbook([{ rows: [['text'], [{ at: 'XFD99999', v: 1 }]] }]), /span A1:XFD99999/],
  ['an empty workbook', workbook([{ rows: [] }]), /it is empty/],
])('%s is refused with its cause', async (_, content, message) => {
  await expect(read('rows.xlsx', content)).rejects.toThrow(message);
});
