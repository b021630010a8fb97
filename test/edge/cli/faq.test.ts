import { expect, test } from 'vitest';
import { evaluateAnswers, evaluationLines } from '../../../edge/cli/report/faq.ts';
import { knowing } from './command.ts';
import { scratchFiles } from './scratch.ts';

const file = scratchFiles();
const faq = file(
  'faq.csv',
  '\ufeffQuestion;Topic id;Answer\r\nWhere is my order?;7;In the post\r\nMy parcel is late; 7 ;In the post\r\n' +
    'Is this a row?;;No\r\nHow do I return an item?;8;Print a label\r\n',
);

test('match --by answers with the row, and reports a row with no intent', async () => {
  const { stdout, stderr, status } = await knowing(['match', 'parcel is still late', '--in', faq, '--by', 'topic id']);
  expect(stdout).toMatch(
    /^0\.\d+ {2}line 3: My parcel is late\n.*\n +Answer: In the post\n\nThe next nearest:\n.*line 5/,
  );
  expect([stderr, status]).toEqual([expect.stringMatching(/line 4: its topic id is empty/), 1]);
});

test('eval counts a blank or unknown label as out of scope, and names confused entries', async () => {
  const messages = file(
    'messages.jsonl',
    [
      ['parcel is still late', 7],
      ['how can I return this item', 7],
      ['Are you hiring?', null],
      ['The soup needs salt.', 'food'],
    ]
      .map(([message, intent]) => JSON.stringify({ message, intent }))
      .join('\n'),
  );
  const { stdout, stderr } = await knowing(['eval', messages, '--in', faq, '--by', 'Topic id', '--json']);
  expect(stderr).toMatch(/lacks 1 label.*"food"/);
  expect(JSON.parse(stdout)).toMatchObject({
    ...{ messages: 4, out_of_scope: 2, overall: 0.75, covered: 0.5, uncovered: 1, precision: 0.5 },
    confused: [{ intents: ['7', '8'], count: 1 }],
    mistakes: [{ line: 2, label: '7', intent: '8' }],
  });
});

test('a missing column is named', async () => {
  const { stderr, status } = await knowing(['match', 'a', '--in', faq, '--by', 'reply']);
  expect([stderr, status]).toEqual([expect.stringMatching(/no reply among the columns.*--by/), 2]);
});

test('the report adds up both directions of a confusion, and finds thresholds', () => {
  const rows = [
    ['a', 'a', 0.9],
    ['a', 'b', 0.7],
    ['b', 'a', 0.6],
    [null, 'a', 0.5],
    ['b', 'b', 0.2],
    [null, 'b', 0.3],
  ].map(([label, intent, confidence], line) => ({ label, intent, confidence, line, text: `\x1b[2J${line}` }));
  const evaluation = evaluateAnswers(rows, { threshold: 0.4, precision: 1, mistakes: 9, model: 'm', version: 'v' });
  expect(evaluation).toMatchObject({
    overall: 2 / 6,
    best: { threshold: 0.71, overall: 0.5 },
    for_precision: { threshold: 0.71, covered: 0.25 },
    confused: [{ intents: ['a', 'b'], count: 2 }],
    mistakes: [{ line: 1 }, { line: 2 }, { line: 3, label: null }, { line: 4, intent: null }],
  });
  const text = evaluationLines(evaluation).join('\n');
  expect(text).toContain('2 messages: "a" and "b"');
  expect(text).not.toContain('\x1b');
});
