// These run what `npm run build` made, as a user of the package does.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

async function linesOf(example: string) {
  const path = fileURLToPath(new URL(`../../examples/${example}`, import.meta.url));
  return (await promisify(execFile)(process.execPath, [path])).stdout.trim().split('\n');
}

test('the FAQ answers what it knows', async () => {
  expect((await linesOf('faq.js')).map((line) => line.split('->  ')[1])).toEqual([
    'From nine to six, Monday to Saturday.',
    'Clear Reminders in your profile.',
    'No match: ask a librarian.',
  ]);
});

test('cleaning drops a leak and a repeat', async () => {
  const rows = (await linesOf('clean-dataset.js')).map((line) => JSON.parse(line));
  expect(rows.filter(({ split }) => split === 'test')).toHaveLength(2);
  expect(rows.filter(({ split }) => split === 'train').map(({ text }) => text)).toEqual([
    'The kettle boils water very slowly.',
    'The handle gets too hot to hold.',
    'It broke after 2 weeks.',
    'It broke after 20 weeks.',
  ]);
});
