import { describe, expect, test, vi } from 'vitest';
import { load } from '../../../edge/library/library.ts';
import { readGlossary } from '../../../edge/tables/glossary.ts';
import { knowing } from './command.ts';
import { scratchFiles } from './scratch.ts';

const file = scratchFiles();
const glossary = file('terms.csv', 'term,aliases,definition\npaid time off,PTO|leave,"Days off, with pay"\n');
const faq = file(
  'faq.csv',
  'question,answer\n,lost\nWhere is my order?,In the post\nWho approves my leave?,Your manager\n',
);

describe('a glossary file', () => {
  const entries = [{ term: 'paid time off', aliases: ['PTO', 'leave'], definition: 'Days off, with pay' }];

  test.each([
    [
      'a.csv',
      '\ufeffOur words\r\n\r\nTerm;Synonyms;Meaning\r\npaid time off; PTO | leave ;Days off, with pay\r\n;;\r\n',
    ],
    ['a.jsonl', '{"term":"paid time off","aliases":["PTO","leave"],"definition":"Days off, with pay"}\n'],
    [
      'b.jsonl',
      `{"term":"paid time off","aliases":"PTO|leave"}\n\n${JSON.stringify({ ...entries[0], aliases: null })}`,
    ],
  ])('%s is read', async (name, content) => expect(await readGlossary(file(name, content))).toEqual(entries));

  test.each([
    [
      'term,aliases\nleave,PTO\n\nshaft,PTO\n',
      /bad.csv: "PTO" is claimed by two terms, "leave" \(line 2\) and "shaft" \(line 4\)/,
    ],
    ['term,aliases\n,PTO\n', /line 2: the term is empty/],
    ['term,aliases\nleave,PTO,holiday\n', /line 2: it has 3 cells/],
    ['leave,PTO\n', /there is no term.*add one: term,aliases,definition/],
    ['term,other names\nleave,PTO\n', /no column is headed "aliases"/],
  ])('%j is refused', (content, message) => expect(readGlossary(file('bad.csv', content))).rejects.toThrow(message));

  test('whose encoding is a guess names its own flag, which settles it', async () => {
    const path = file('old.csv', Buffer.from('term,aliases\n\xd6\xd0,middle\n', 'latin1'));
    const notices = vi.spyOn(console, 'error').mockImplementation(() => {});
    await readGlossary(path);
    expect(notices).toHaveBeenCalledWith(expect.stringMatching(/not UTF-8.* --glossary-encoding /));
    notices.mockRestore();
    const args = ['check', '中', 'middle', '--no-verify', '--glossary', path, '--glossary-encoding', 'gb18030'];
    expect((await knowing(args)).stdout).toMatch(/score 1.000/);
  });
});

test('check --glossary --explain names the entries', async () => {
  const { stdout } = await knowing([
    'check',
    'Who approves PTO?',
    'Who approves leave?',
    '--glossary',
    glossary,
    '--explain',
  ]);
  expect(stdout).toMatch(/^Paraphrase \(score 1.000/);
  expect(stdout).toMatch(/^paid time off +PTO +leave$/m);
});

test('match gives the row, in its place after a bad one', async () => {
  const { stdout, stderr, status } = await knowing([
    'match',
    'Who approves my PTO?',
    '--in',
    faq,
    '--glossary',
    glossary,
    '--json',
  ]);
  const row = { question: 'Who approves my leave?', answer: 'Your manager' };
  expect(JSON.parse(stdout).matches).toEqual([{ index: 2, line: 4, text: row.question, score: 1, row }]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('line 2')]);
});

test('match says when there is none', async () => {
  const result = await knowing(['match', 'The soup needs salt.', '--in', '-'], { input: 'Where is my order?\n' });
  expect(result).toMatchObject({ stdout: 'No match.\n', status: 0 });
});

test('a checkpoint belongs to its glossary', async () => {
  const library = await load({ glossary, verify: false, threads: 1 });
  const [texts, checkpoint] = [['Book PTO', 'Book leave'], file('checkpoint')];
  expect((await library.dedupe(texts, { checkpoint })).groups).toHaveLength(1);
  await expect(library.dedupe(texts, { checkpoint, glossary: [] })).rejects.toThrow(/another release, model, glossary/);
});
