import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createProgram } from '../../../edge/cli/program.ts';
import { DATE, read, workbook } from '../tables/files.ts';
import { jsonLines } from './command.ts';
import { scratchFiles } from './scratch.ts';

// The command runs in this process with one copy of the models, since opening them is most of a short run.
vi.mock('../../../edge/library/library.ts', async (original) => {
  const library = await (await original()).load();
  return { load: async () => library };
});

const file = scratchFiles();
const textIn = (name) => readFileSync(file(name), 'utf8');
const [RESET, REWORDED, ORDER] = ['How do I reset my password?', 'How can I reset my password?', 'Where is my order?'];
const asLines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const chat = (question, answer, role = 'user') => ({
  messages: [
    { role, content: question },
    { role: 'assistant', content: answer },
  ],
});

let notices = [];
beforeEach(() => {
  notices = [];
  vi.spyOn(console, 'error').mockImplementation((line) => notices.push(line));
});
afterEach(() => {
  process.exitCode = undefined;
});

async function dedupe(...args) {
  let output = '';
  const printing = vi.spyOn(process.stdout, 'write').mockImplementation((text, done) => {
    output += text;
    done();
  });
  await createProgram()
    .parseAsync(['dedupe', ...args], { from: 'user' })
    .finally(() => printing.mockRestore());
  return args.includes('--json') ? JSON.parse(output) : output;
}

const groupsOf = async (...args) =>
  (await dedupe(...args, '--json')).groups.map(({ keep, duplicates }) => [
    keep,
    ...duplicates.map(({ index }) => index),
  ]);

test('rows are duplicates only when every named column agrees', async () => {
  const tickets = `subject,body
Printer is jammed,Please send someone today.
Badge has expired,Please send someone today.
Printer is jammed,It only happens with envelopes.
The printer is jammed,Please send somebody today.
Printer is jammed,
Printer is jammed,
`;
  expect(await groupsOf(file('two.csv', tickets), '--text', 'subject', '--text', 'body')).toEqual([
    [0, 3],
    [4, 5],
  ]);
});

test('in JSON, one of several columns may be missing or a number, but not missing from all', async () => {
  const rows = [
    { f: { body: RESET } },
    { f: { body: REWORDED }, n: null },
    { f: { body: RESET }, n: 1 },
    { f: { body: RESET }, n: 2 },
  ];
  const path = file('sparse.jsonl', asLines(...rows));
  expect(await groupsOf(path, '--text', 'f.body', '--text', 'n')).toEqual([[0, 1]]);
  await expect(dedupe(path, '--text', 'f.body', '--text', 'm')).rejects.toThrow(/there is no m among the columns "f"/);
});

test('chats need no flag, and agree in every turn, speaker and image', async () => {
  const answer = 'Use the link on the sign-in page.';
  const pictured = (url) =>
    chat(
      [
        { type: 'text', text: RESET },
        { type: 'image_url', image_url: { url } },
      ],
      answer,
    );
  const rows = [
    chat(RESET, answer),
    { prompt: REWORDED, ...chat(REWORDED, answer, ' User.') },
    chat(ORDER, 'See the Orders page.'),
    chat(RESET, 'Call the help desk.'),
    chat(RESET, answer, 'system'),
    pictured('a.png'),
    pictured('b.png'),
    ...[RESET, REWORDED].map((value) => ({ conversations: [{ from: 'human', value }] })),
  ];
  const path = file('chat.jsonl', asLines(...rows));
  expect(await groupsOf(path, '--kept', file('chat.out'))).toEqual([
    [0, 1],
    [7, 8],
  ]);
  expect(textIn('chat.out')).toBe(asLines(...rows.filter((_, index) => index !== 1 && index !== 8)));
  expect(await groupsOf(file('three.jsonl', asLines(...rows.slice(0, 4))), '--text', 'messages.0.content')).toEqual([
    [0, 1, 3],
  ]);
});

test.each([
  ['semicolons.csv', '\ufeff;text;text_2\n1;a, b;x\n', '2;a, b;y\n', []],
  ['bare.tsv', '1\ta b\n', '2\ta b\n', ['--no-header', '--text', '2']],
  ['lines.json', '{"id": 12345678901234567890, "text": "a b", "x": 1.0}\n', '{"text": "a b"}\n', []],
])('%s keeps its format', async (name, kept, repeated, flags) => {
  await dedupe(file(name, kept + repeated), ...flags, '--kept', file(`kept-${name}.gz`));
  expect(String(gunzipSync(readFileSync(file(`kept-${name}.gz`))))).toBe(kept);
});

test('a workbook comes out as a workbook', async () => {
  const rows = [['Tickets'], ['text', 'day', 'note'], [RESET, { s: DATE, v: 45306 }, '=1+1'], [REWORDED, null, '007']];
  await dedupe(
    file('in.xlsx', workbook([{ name: 'May', rows }])),
    '--kept',
    file('kept.xlsx'),
    '--removed',
    file('removed.xlsx'),
  );
  const [kept, removed] = await Promise.all(
    ['kept.xlsx', 'removed.xlsx'].map((name) => read(name, readFileSync(file(name)))),
  );
  expect(kept.sheet.name).toBe('May');
  expect(kept.rows.map(({ cells }) => cells.map(({ value }) => value))).toEqual([
    [RESET, new Date('2024-01-15'), '=1+1'],
  ]);
  expect(removed.rows.map(({ values }) => values)).toMatchObject([
    { text: REWORDED, note: '007', line: 4, duplicate_of_line: 3, duplicate_of: RESET },
  ]);
});

test('--against finds the rows that another file has, in any format, and counts bad rows in both', async () => {
  const train = file(
    'train.json',
    JSON.stringify([{ body: ORDER }, { body: '' }, { body: REWORDED }, { body: ORDER }]),
  );
  const known = file('test.xlsx', workbook([{ rows: [['id', 'question'], [1], [2, RESET]] }]));
  const outputs = ['--kept', file('clean.json'), '--removed', file('leaks.jsonl')];
  expect(await dedupe(train, '--text', 'body', '--against', known, '--json', ...outputs)).toEqual({
    matches: [{ index: 2, against: 1, score: expect.toSatisfy((score) => score >= 0.85) }],
    warnings: [],
  });
  expect(JSON.parse(textIn('clean.json'))).toEqual([{ body: ORDER }, { body: '' }, { body: ORDER }]);
  expect(jsonLines(textIn('leaks.jsonl'))).toMatchObject([
    { body: REWORDED, duplicate_of_line: 3, duplicate_of: RESET },
  ]);
  expect(notices.join('\n')).toMatch(/test.xlsx: it has no "body".*test.xlsx: line 2: text is empty/s);
  expect(process.exitCode).toBe(1);
});

test('--against refuses rows that could never match', async () => {
  const [chats, lines] = [file('chats.jsonl', asLines(chat(REWORDED, 'Yes'))), file('lines.txt', `${RESET}\n`)];
  await expect(dedupe(lines, '--against', chats)).rejects.toThrow(/it has chats.*--against-text messages.0.content/);
  expect(await dedupe(lines, '--against', chats, '--against-text', 'messages.0.content')).toMatch(
    /chats.jsonl, line 1: How can.*1 of 1 row already in/s,
  );
  await expect(dedupe(lines, '--against', chats, '--against-text', 'a', '--against-text', 'b')).rejects.toThrow(
    /once for each column/,
  );
});

test('the report has the least sure group first, and shows text as text', async () => {
  const markup = '<script>alert(1)</script>';
  const rows = [markup, markup, RESET, RESET, REWORDED].map((text) => ({ text, '<i>': '<b>' }));
  await dedupe(file('report.jsonl', asLines(...rows)), '--report', file('report.html'));
  const page = textIn('report.html');
  expect(page.match(/(?<=<td>line )\d/g).join(' ')).toBe('3 5 4 1 2');
  expect(page).toContain('How <mark>can</mark> I');
  expect(page).toContain('&lt;script&gt;alert(1)');
  expect(page).not.toMatch(/<script|<[bi]>/);
});
