import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTable } from '../../../edge/tables/table.ts';
import { read, write } from './files.ts';

test('an array gives its items, however it is spaced, encoded and cut into chunks', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('], [{"', 'é, '.repeat(200), '\\', '\ud83d', '\udc00\ud83d\n\x01', '\ufeff', 'constructor'),
  );
  const items = fc.array(fc.record({ text, more: fc.jsonValue({ maxDepth: 2 }) }), { maxLength: 5 });
  const saved = fc.record({
    indent: fc.constantFrom(0, 2, '\t'),
    end: fc.constantFrom('\n', '\r\n'),
    encoding: fc.constantFrom('utf8', 'utf16le'),
  });
  await fc.assert(
    fc.asyncProperty(items, saved, fc.integer({ min: 1, max: 99 }), async (rows, { indent, end, encoding }, step) => {
      const json = JSON.stringify(rows, null, indent).replaceAll('\n', end);
      const table = await read('rows.json', Buffer.from(`\ufeff${json}`, encoding), { step });
      expect(table.texts).toEqual(rows.map((row) => row.text));
      expect(JSON.parse(await write(table, table.rows))).toEqual(JSON.parse(json));
      if (indent) expect(String(await write(table, table.rows))).toBe(`${JSON.stringify(rows, null, indent)}\n`);
      const lines = String(await write({ ...table, format: 'jsonl' }, table.rows)).match(/[^\n]+/g) ?? [];
      expect(lines.map((line) => JSON.parse(line))).toEqual(JSON.parse(json));
    }),
    { seed: 19, numRuns: 60 },
  );
});

test('numbers and nesting are written as they were read', async () => {
  const row = '{"id":12345678901234567890,"text":"a","2":1.0,"meta":{"ratio":0.10000000000000000001,"far":[1e400]}}';
  for (const [name, content] of [
    ['rows.jsonl', `${row}\n"b"\n`],
    ['rows.json', `[\n${row},\n"b"\n]\n`],
  ]) {
    const table = await read(name, content);
    expect(String(await write(table, table.rows))).toBe(content);
  }
});

test('an item has the line where it starts, or the next where that is taken', async () => {
  const linesOf = async (content) => (await read('-', content)).rows.map(({ line }) => line);
  expect(await linesOf('[\r\n {\r\n  "text": "a"\r\n },\r\n {\r\n  "text": "b"\r\n },\r\n]')).toEqual([2, 5]);
  expect(await linesOf('[{"text":"a"},{"text":"b"},{"text":"c"}]')).toEqual([1, 2, 3]);
});

test('an array streams, though it is one line', async () => {
  async function* endless() {
    yield Buffer.from('[{"text":"a"},');
    for (;;) yield Buffer.from('{"text":"b"},'.repeat(50));
  }
  const { rows } = await readTable({ name: '-', chunks: endless() }, [{ name: 'text' }]);
  const texts = [];
  for await (const { fields } of rows) if (texts.push(fields.text) === 100) break;
  expect(texts.join('')).toBe('a'.padEnd(100, 'b'));
});

test('a bad item spoils only itself', async () => {
  const content = Buffer.from('[{"text":"é"},\n3,\n{"text":"a","id":1 2},\n{"text":"?"},\n{"text":"é"}]');
  content[content.indexOf('?')] = 0xff;
  expect((await read('rows.json', content)).texts).toEqual([
    'é',
    expect.stringMatching(/not a JSON object/),
    expect.stringMatching(/not JSON/),
    expect.stringMatching(/bytes that are not utf-8/),
    'é',
  ]);
});

test('escapes do not shift where an item ends', async () => {
  const content = String.raw`[{"text":"\u00e9\ud83d\ude00\/\u4f60"}, {"text":"\ud83d\u0041"}, {"text":"b","n":-1.5e3}, "c"]`;
  expect((await read('rows.json', content)).texts).toEqual(['é😀/你', '\ud83dA', 'b', 'c']);
});

test.each(['```json\n[{"text":"a"}]\n```\n', '// exported today\n[\n{"text":"a"}\n]'])(
  '%j is an array',
  async (content) => {
    expect(await read('rows.txt', content)).toMatchObject({ format: 'json', texts: ['a'] });
  },
);

test('a plain line may start with a bracket', async () => {
  expect((await read('list.txt', '[bug] It fails\n[idea] Try this\n')).texts).toHaveLength(2);
});

test.each([
  ['[{"text":"a","cost":NaN}]', /line 1: JSON has no NaN/],
  ['[{"text":"a"},{"text":', /never closed/],
  ['[{"text":"a"}]\n[{"text":"b"}]', /line 2: there is more after the array/],
  ['[{"text":"a"},\n{text:"b"}]', /line 2: it is not JSON/],
  ['{\n "data": [{"text":"a"}]\n}', /object over several lines/],
])('%j is refused with its cause', async (content, message) => {
  await expect(read('rows.json', content)).rejects.toThrow(message);
});

test.each([
  ['fields.body', 'body'],
  ['messages.0.content', 'first'],
  ['messages[-1].content', 'last'],
  ['a.b', 'flat'],
  ['fields.v1.2', 'dotted'],
])('the path %s leads to its text', async (chosen, text) => {
  const row = {
    fields_body: 'other',
    fields: { body: 'body', 'v1.2': 'dotted' },
    messages: [{ content: 'first' }, { content: 'last' }],
    'a.b': 'flat',
    a: { b: 'deep' },
  };
  const { texts } = await read('rows.jsonl', `${JSON.stringify(row)}\n{"id":2}`, {
    fields: [{ name: 'text', flag: '--text', chosen }],
  });
  expect(texts).toEqual([text, expect.stringContaining(`there is no ${chosen}`)]);
});
