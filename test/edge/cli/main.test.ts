import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { describe, expect, test } from 'vitest';
import { PACKAGE_ARTIFACTS } from '../../../edge/node/host.ts';
import { jsonLines, knowing, QUIET, researchNote, start } from './command.ts';
import { scratchFiles } from './scratch.ts';

const file = scratchFiles();
const SAME = ['Turn on the alarm.', 'Switch the alarm on.'];
const OTHER = ['Turn on the alarm.', 'Pears grow on trees.'];
const MARKUP = '</script><img src=x onerror=alert(1)>\x1b[2J';
const LABELLED = stringify([
  ['text_a', 'text_b', 'label'],
  [...SAME, 1],
  [...OTHER, 0],
  ['Turn on the alarm.', 'Turn off the alarm.', 0],
  [MARKUP, 'Pears grow on trees.', 1],
]);

describe('check', () => {
  test('gives a verdict for a person, with its evidence', async () => {
    const { stdout, stderr, status } = await knowing(['check', ...SAME, '--explain']);
    expect(stdout).toMatch(/^Paraphrase \(score 0\.\d{3}, threshold .*Unmatched in A.*Contradiction.*Outline/s);
    expect([stderr, status]).toEqual([QUIET, 0]);
  });

  test('ignores ids and timestamps when told to', async () => {
    const texts = ['Job 3fa9c1e failed at 10:14:07', 'Job 77b0d2a failed at 10:19:42'];
    const { stdout } = await knowing(['check', ...texts, '--strict', '--ignore', 'ids, timestamps', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ score: 1, warnings: [] });
  });

  test('takes texts that start with a dash, and flags on either side', async () => {
    const { stdout, status } = await knowing([
      '--strict',
      'check',
      '- it is 5 degrees',
      '--json',
      '--no-verify',
      '--',
      '--verbose',
    ]);
    expect(JSON.parse(stdout)).toMatchObject({ paraphrase: false, warnings: ['literal_mismatch'], served_by: 'local' });
    expect(status).toBe(0);
  });
});

test.each([
  [['check', 'a', '--jsno'], /unknown option '--jsno'/],
  [['check', 'two', 'unquoted', 'texts'], /two texts, not 3/],
  [['check', 'a', ' '], /text_b is empty/],
  [['check', 'a', 'b', '--ignore', 'dates'], /ids or timestamps/],
  [['check', 'a', 'b', '--threshold', '80'], /from 0 to 1/],
  [['check', 'a', 'b', '--artifacts', 'no-such-folder'], /manifest.json.*no-such-folder/],
  [['score', 'no-such-file.csv'], /no such file/],
  [['serve', '--key', 'k'], /serve has no option "key"/],
])('%j fails with one line', async (args, message) => {
  const { stdout, stderr, status } = await knowing(args);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
  expect([stdout, status]).toEqual(['', 2]);
});

test.each([
  [['score', '-'], `text_a,text_b\n${'你好,您好\n'.repeat(40)}`],
  [['dedupe', '-', '--json'], '你好\n天亮了\n'],
  [['match', '你好', '--in', '-', '--json'], '你好\n'],
])('%j says once that a research model answered, and not among the results', async (args, input) => {
  const { stdout, stderr, status } = await knowing([...args, '--model', 'bimpm-zh'], { input });
  expect([stderr, status]).toEqual([researchNote('bimpm-zh'), 0]);
  expect(jsonLines(stdout).length).toBeGreaterThan(0);
});

describe('score', () => {
  test('keeps the columns and the place of a bad row, and says that there was one', async () => {
    const input = stringify([
      ['id', 'Question1', 'Question2'],
      ['=1', ...SAME],
      ['2', '', 'b'],
      ['3', ...OTHER],
    ]);
    const { stdout, stderr, status } = await knowing(['score', '-', '--format', 'csv'], { input });
    expect(parse(stdout, { columns: true })).toMatchObject([
      { id: "'=1", Question1: SAME[0], paraphrase: 'true', error: '' },
      { id: '2', Question2: 'b', paraphrase: '', error: expect.stringMatching(/^line 3: text_a is empty/) },
      { id: '3', paraphrase: 'false' },
    ]);
    expect(stderr.replace(QUIET, '')).toMatch(/^standard input: line 3/);
    expect(status).toBe(1);
  });

  test('answers each row before the next arrives, and ends quietly when its reader leaves', async () => {
    const child = start(['score', '-', '--no-verify']);
    const row = `{"id":12345678901234567891,"text_a":"${SAME[0]}","text_b":"${SAME[1]}"}\n`;
    child.stdin.on('error', () => {}).write(row);
    const [answer] = await once(createInterface({ input: child.stdout }), 'line');
    expect(answer).toMatch(/^{"id":12345678901234567891,.*"paraphrase":true/);
    child.stdout.destroy();
    child.stdin.write(row);
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect([stderr, status]).toEqual([QUIET, 0]);
  });
});

describe('eval', () => {
  test('gives figures, thresholds and mistakes, and a page on which texts are text', async () => {
    const args = ['eval', '-', '--json', '--precision', '0.99', '--report', file('report.html')];
    const { stdout, status } = await knowing(args, { input: `${LABELLED}a,b,perhaps\n` });
    const evaluation = JSON.parse(stdout);
    expect(evaluation).toMatchObject({
      pairs: 4,
      skipped: 1,
      accuracy: 0.75,
      precision: 1,
      recall: 0.5,
      for_precision: { wanted: 0.99, reached: { precision: 1 } },
      mistakes: [{ line: 5, text_a: MARKUP, label: 1 }],
    });
    expect(evaluation.intervals.accuracy[0]).toBeLessThan(0.75);
    expect(status).toBe(1);
    const page = readFileSync(file('report.html'), 'utf8');
    expect(page).toContain('&lt;/script&gt;&lt;img');
    expect(page).not.toMatch(/<img|<link|<script src/);
  });

  test('says so when there is one class, and prints no control characters', async () => {
    const input = LABELLED.replaceAll(',0\n', ',1\n');
    const { stdout, status } = await knowing(['eval', '-', '--no-verify'], { input });
    expect(stdout).toMatch(/AUC +n\/a.*Every pair has the same label.*worst mistakes.*<img/s);
    expect(stdout).not.toContain('\x1b');
    expect(status).toBe(0);
  });

  test('will not write its report over its input', async () => {
    const path = file('labelled.csv', LABELLED);
    expect((await knowing(['eval', path, '--report', path])).stderr).toMatch(/would overwrite the input/);
    expect(readFileSync(path, 'utf8')).toBe(LABELLED);
  });
});

test('compare finds no winner between a model and its own folder', async () => {
  const args = ['compare', '-', '--models', `knowing-bert,${PACKAGE_ARTIFACTS}`, '--no-verify'];
  const { stdout } = await knowing(args, { input: LABELLED });
  expect(stdout).toMatch(/Accuracy +(\S+) +\1 +0.000 +0.000 to 0.000.*disagree on 0 of 4 pairs.*not enough/s);
});

describe('dedupe', () => {
  const rows = [
    ['id', 'text'],
    [1, SAME[0]],
    [2, ' '],
    [3, OTHER[1]],
    [4, SAME[1]],
    [5, SAME[0]],
  ];

  test('indexes by row, and writes every row to one of two files', async () => {
    const args = ['dedupe', '-', '--json', '--kept', file('kept.csv'), '--removed', file('removed.jsonl')];
    const { stdout, status } = await knowing(args, { input: stringify(rows) });
    expect(JSON.parse(stdout).groups).toMatchObject([{ keep: 0, duplicates: [{ index: 3 }, { index: 4, score: 1 }] }]);
    expect(readFileSync(file('kept.csv'), 'utf8')).toBe(stringify(rows.slice(0, 4)));
    expect(jsonLines(readFileSync(file('removed.jsonl'), 'utf8'))).toMatchObject([
      { id: '4', text: SAME[1], line: 5, duplicate_of_line: 2, duplicate_of: SAME[0] },
      { id: '5' },
    ]);
    expect(status).toBe(1);
  });

  test('lists pairs by row', async () => {
    const { stdout } = await knowing(['dedupe', '-', '--pairs', '--json'], { input: stringify(rows) });
    expect(JSON.parse(stdout).pairs).toMatchObject([
      { first: 0, second: 3 },
      { first: 0, second: 4, score: 1 },
    ]);
  });

  test('takes plain lines, and keeps them so', async () => {
    const input = 'Invoice 1041 is overdue\nInvoice 1042 is overdue\nInvoice 1041 is overdue\n';
    const { stdout } = await knowing(['dedupe', '-', '--kept', file('kept.txt')], { input });
    expect(stdout).toMatch(/^keep +line 1: .*\n1.000 +line 3: .*1 duplicate in 1 group, among 3 rows/s);
    expect(readFileSync(file('kept.txt'), 'utf8')).toBe('Invoice 1041 is overdue\nInvoice 1042 is overdue\n');
  });
});
