import { expect, test } from 'vitest';
import { openTexts, type TextFileOptions } from '../../../edge/tables/texts.ts';
import { scratchFiles } from '../cli/scratch.ts';

const file = scratchFiles();

async function read(name: string, content: string, options?: TextFileOptions) {
  const texts = [];
  for await (const { item } of (await openTexts(file(name, content), options)).rows) texts.push(item);
  return texts;
}

test('plain lines are kept as they are, even those that look like a header', async () => {
  const lines = ['Hello, "you"', 'text', 'Quick, question', '  indented'];
  expect(await read('list.txt', `${lines.join('\r\n')}\n\n`)).toEqual(lines);
});

test('a first line that names the column makes a table of any file', async () => {
  expect(await read('list.txt', 'id\tQuestion\n1\tWhy?\n')).toEqual(['Why?']);
  expect(await read('list.txt', 'question\nWhy?\n', { inputFormat: 'lines' })).toEqual(['question', 'Why?']);
});

test('in a table of one column, commas are text', async () => {
  expect(await read('list.csv', 'text\nYes, please\n"No, ""thanks"""\n')).toEqual(['Yes, please', 'No, "thanks"']);
});

test('JSON Lines may hold objects or strings', async () => {
  expect(await read('list.jsonl', '{"id":1,"Text":"a"}\n"b"\n{"text":3}\n')).toEqual(['a', 'b', undefined]);
});

test('a header may stand below a title, but a row is not taken for one', async () => {
  expect(await read('list.csv', 'Export\nid,text\n1,a\n')).toEqual(['a']);
  await expect(read('list.csv', 'id,body,kind\n1,Why?,question\n2,How?,question\n')).rejects.toThrow(/--text/);
});

test('CSV with no such column names the flags', async () => {
  await expect(read('list.csv', 'id,body\n1,a\n')).rejects.toThrow(/"id", "body".*--text.*--no-header/);
  expect(await read('list.csv', 'id,body\n1,a\n', { text: 'body' })).toEqual(['a']);
});
