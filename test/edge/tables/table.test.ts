import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { KnowingError } from '../../../edge/core/errors.ts';
import { rowFormatter } from '../../../edge/tables/output.ts';
import { readTable } from '../../../edge/tables/table.ts';

const TEXT = [{ name: 'text', flag: '--text' }];

async function read(content, { name = 'rows.csv', ...options } = {}) {
  const [notices, passed] = [[], []];
  async function* chunks() {
    yield Buffer.from(content);
  }
  const source = { name, chunks: chunks(), tell: (text) => notices.push(text), passOver: (line) => passed.push(line) };
  const table = await readTable(source, TEXT, options);
  const rows = await Array.fromAsync(table.rows);
  return { ...table, rows, texts: rows.map(({ fields }) => fields.text), notices, passed };
}

describe('a stray quote', () => {
  const TICKETS = 'id,text\n1,"The printer is jammed\n2,I cannot log in\n3,A monitor of 27"\n4,The wifi is slow\n';

  test('that a later one closes is named with its lines, unless the flag says that quotes are meant', async () => {
    expect((await read(TICKETS)).notices).toEqual([expect.stringMatching(/^lines 2 to 4 .*--quotes literal/)]);
    expect((await read(TICKETS, { quotes: 'literal' })).rows).toHaveLength(4);
    expect((await read(TICKETS, { quotes: 'csv' })).notices).toEqual([]);
  });

  test('that is closed in another column spoils its own row alone', async () => {
    const { rows } = await read('text,size\n"Lamp,small\nDesk,wide\nMonitor,27"\n');
    expect(rows.map(({ fields, problem }) => problem ?? fields.text)).toEqual([
      expect.stringMatching(/never closed/),
      'Desk',
      'Monitor',
    ]);
  });

  test('never takes a row away without a word, wherever it opens and closes', async () => {
    const shapes = fc.record({
      width: fc.integer({ min: 1, max: 4 }),
      height: fc.integer({ min: 2, max: 6 }),
      delimiter: fc.constantFrom(',', ';', '\t', '|', ', '),
      quotedHeader: fc.boolean(),
      places: fc.array(fc.nat(), { minLength: 4, maxLength: 4 }),
    });
    await fc.assert(
      fc.asyncProperty(shapes, async ({ width, height, delimiter, quotedHeader, places: [a, b, c, d] }) => {
        const cells = Array.from({ length: height }, (_, row) => Array(width).fill(`some words ${row}`));
        cells[a % height][b % width] = '"opened';
        cells[c % height][d % width] += '"';
        const header = ['text', 'b', 'c', 'd'].slice(0, width).map((name) => (quotedHeader ? `"${name}"` : name));
        const { rows, notices } = await read([header, ...cells].map((row) => row.join(delimiter)).join('\n'));
        expect(rows.length === height || notices.length > 0).toBe(true);
      }),
      { seed: 2, numRuns: 500 },
    );
  });

  test.each([
    [
      ['id', 'text'],
      [1, 'Hello,\n\nit is jammed, again.\nThanks, Bo'],
    ],
    [
      ['text', 'id'],
      ['Hello\nit is jammed', 1],
    ],
    [
      ['id', 'text', 'tag'],
      [1, 'Steps:\n1. open\n2. close', 'a'],
    ],
  ])('is not seen in an honest cell of several lines under %j', async (header, row) => {
    const { texts, notices } = await read(stringify([header, row]));
    expect([texts, notices]).toEqual([[row[header.indexOf('text')]], []]);
  });
});

describe('a JSON line', () => {
  const nested = (depth) => `{"text":"a","meta":${'['.repeat(depth)}${']'.repeat(depth)}}`;

  test('that is nested too deep is a bad row, and one just short of it is written again', async () => {
    const { rows, columns } = await read(`${nested(20_000)}\n${nested(1000)}\n`, { name: 'rows.jsonl' });
    expect(rows.map(({ problem }) => problem)).toEqual([expect.stringMatching(/nested more than 1000/), undefined]);
    expect(rowFormatter('jsonl', columns, []).format(rows[1].values, {})).toBe(`${nested(1000)}\n`);
  });

  test.each([
    '{"text":"a","id":12345678901234567891,"big":1e999,"small":1e-999}',
    '{"text":"a","meta":{"isLosslessNumber":true,"toString":1,"toJSON":2}}',
    '{"text":"a","id":12345678901234567891,"__proto__":{"text":"b"}}',
  ])('comes out as it went in: %s', async (line) => {
    const { rows, columns } = await read(line, { name: 'rows.jsonl' });
    expect(rowFormatter('jsonl', columns, []).format(rows[0].values, {})).toBe(`${line}\n`);
  });
});

test.each(['sep=,', '# Exported: 3 May'])('one column is found below %j', async (above) => {
  expect((await read(`${above}\ntext\nYes, please\n`)).texts).toEqual(['Yes, please']);
});

test('the NULs that a fixed-width export leaves are not taken for UTF-16', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.integer({ min: 0, max: 12 }), { minLength: 1 }), async (paddings) => {
      const texts = paddings.map((count) => `a café${'\0'.repeat(count)}`);
      expect((await read(['text', ...texts].join('\n'))).texts).toEqual(texts);
    }),
    { seed: 5, numRuns: 50 },
  );
});

test('work on a header is bounded, however long its names and however many', async () => {
  const normalize = vi.spyOn(String.prototype, 'normalize');
  expect((await read(`text,a${'\u0301\u0316'.repeat(5000)}\nb,c\n`)).texts).toEqual(['b']);
  expect(Math.max(...normalize.mock.contexts.map((text) => text.length))).toBe(200);
  normalize.mockRestore();
  await expect(read(`text${','.repeat(20_000)}\na\n`)).rejects.toThrow(/over 16384 columns/);
});

test('a table tells its form, and the lines that hold no row', async () => {
  const table = await read('\nExport\nid;text\n;\n1;a\n\n');
  expect(table).toMatchObject({ format: 'delimited', delimiter: ';', headerLine: 3, texts: ['a'] });
  expect(table.passed.map(({ number }) => number)).toEqual([1, 2, 4, 6]);
});

test('any bytes give rows that can be written out, or a clear refusal', async () => {
  const marks = ['"', '""', ',', ';', '\t', '\n', '\r', ' ', '\0', '\xff', '\xfe', '\xc3\xa9', '\xd6\xd0'];
  const words = ['text', '{"text":', '"a"', '{', '}', '[', ']', '1e999', '12345678901234567891'];
  const start = fc.constantFrom('', 'text\n', 'id,text\n', 'text\tid\n', '{"text":"a"}\n', '\xff\xfe');
  const rest = fc.string({ unit: fc.constantFrom(...marks, ...words), maxLength: 30 });
  const options = fc.record({ name: fc.constantFrom('a.csv', 'a.txt', 'a.jsonl'), header: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(start, rest, options, async (head, tail, chosen) => {
      const table = await read(Buffer.from(head + tail, 'latin1'), chosen).catch((error) => error);
      if (table instanceof Error) return void expect(table).toBeInstanceOf(KnowingError);
      const { format } = rowFormatter('jsonl', table.columns, []);
      for (const { values } of table.rows)
        expect(Object.keys(JSON.parse(format(values, {})))).toEqual(Object.keys(values));
    }),
    { seed: 3, numRuns: 400 },
  );
});
