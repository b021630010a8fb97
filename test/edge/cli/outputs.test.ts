import { linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { PACKAGE_ARTIFACTS } from '../../../edge/node/host.ts';
import { QUIET, shell } from './command.ts';
import { scratchFiles } from './scratch.ts';

const file = scratchFiles();
const run = (line) => shell(line, file('.'));
const read = (name) => readFileSync(file(name), 'utf8');

const FILES = {
  'pairs.csv': 'text_a,text_b,label\nHello,Hi,1\n',
  'terms.csv': 'term,aliases\nleave,PTO\n',
  'rows.txt': Array.from({ length: 12 }, (_, row) => `Invoice ${row} is overdue. ${'Please pay. '.repeat(9)}\n`).join(
    '',
  ),
  'own/manifest.json': JSON.stringify({ format: 1, models: ['knowing-bert'], collections: [] }),
  'own/collections/faq.json': '{"text": "Where is my order?"}\n',
  'other/models/m/weights': 'weights',
};

beforeAll(() => {
  for (const folder of ['own/collections', 'other/models/m']) mkdirSync(file(folder), { recursive: true });
  for (const [name, content] of Object.entries(FILES)) file(name, content);
  for (const name of ['models', 'knowledge']) symlinkSync(join(PACKAGE_ARTIFACTS, name), file(`own/${name}`));
  symlinkSync('terms.csv', file('terms-link'));
  symlinkSync('later.csv', file('later-link'));
  symlinkSync('.', file('here'));
  linkSync(file('rows.txt'), file('rows-twin'));
  linkSync(file('other/models/m/weights'), file('weights-twin'));
});

test.each([
  ['eval pairs.csv --glossary terms.csv --report terms-link', '--report would overwrite the glossary'],
  ['dedupe rows.txt --removed rows-twin', '--removed would overwrite the input'],
  ['dedupe - --kept here/rows.txt < rows.txt', '--kept would overwrite the input'],
  ['dedupe rows.txt --kept later.csv --checkpoint here/later-link', '--checkpoint would overwrite the file of --kept'],
  ['dedupe rows.txt --kept printed.txt > printed.txt', '--kept would overwrite standard output'],
  ['dedupe rows.txt --artifacts other --kept weights-twin', '--kept would overwrite a file of the artifacts folder'],
  ['score pairs.csv >> pairs.csv', 'The output would overwrite the input'],
  ['match Hello --in rows.txt >> rows-twin', 'The output would overwrite the input'],
  ['compare pairs.csv --models a,./other >> weights-twin', 'The output would overwrite a file of the artifacts'],
  ['bundle --artifacts own --out own --collection faq=own/collections/faq.json', '--out would overwrite a collection'],
  ['dedupe rows.txt --kept rows.txt/kept', 'rows.txt/kept cannot be written: a part of its path is not a folder'],
  ['match Hi --in pairs.csv --text text_a --text text_b', "--text was already given as 'text_a'"],
  ['dedupe pairs.csv --against rows.txt --report rows-twin', '--report would overwrite the file of --against'],
  ['dedupe rows.txt --against pairs.csv --against rows.txt', "already given as 'pairs.csv'"],
])('knowing %s is refused, and changes nothing', (line, message) => {
  const { stderr, status } = run(`knowing ${line}`);
  expect([stderr.trim().split('\n'), status]).toEqual([[expect.stringContaining(message)], 2]);
  expect(Object.keys(FILES).map(read)).toEqual(Object.values(FILES));
});

test('an output may be standard output, and what is printed follows it', () => {
  const line = 'knowing dedupe rows.txt --no-verify --kept /dev/stdout --removed /dev/null';
  expect(run(`${line} > all.txt`).status).toBe(0);
  expect(read('all.txt')).toBe(`${FILES['rows.txt']}0 duplicates in 0 groups, among 12 rows.\n`);
  expect(run(line).stdout).toBe(read('all.txt'));
});

describe('with no room on the disk', () => {
  function withNoRoom(line) {
    const { stderr, status } = run(`ulimit -f 1; knowing ${line}`);
    return { stderr: stderr.replace(QUIET, ''), status };
  }

  test.each(['dedupe rows.txt --no-verify --kept', 'eval pairs.csv --no-verify --report'])(
    'knowing %s leaves the earlier file',
    (line) => {
      file('earlier', 'whole');
      const { stderr, status } = withNoRoom(`${line} earlier`);
      expect([stderr, status]).toEqual([expect.stringMatching(/^error: earlier cannot be written: .*\n$/), 2]);
      expect(read('earlier')).toBe('whole');
      expect(readdirSync(file('.')).filter((name) => name.startsWith('earlier'))).toEqual(['earlier']);
    },
  );

  test('a checkpoint is named, and the job goes on from it later', () => {
    const line = 'dedupe rows.txt --no-verify --checkpoint saved';
    const { stderr, status } = withNoRoom(line);
    expect([stderr, status]).toEqual([expect.stringMatching(/^error: The checkpoint saved cannot be .*\n$/), 2]);
    expect(run(`knowing ${line}`).stdout).toMatch(/among 12 rows/);
  });

  test('an earlier bundle stays as it was', () => {
    const { stderr } = withNoRoom('bundle --artifacts own --out own --collection faq=rows.txt --glossary terms.csv');
    expect(stderr).toMatch(/^error: own cannot be written: .*\n$/);
    expect(readdirSync(file('own'))).toEqual(['collections', 'knowledge', 'manifest.json', 'models']);
    expect(Object.keys(FILES).map(read)).toEqual(Object.values(FILES));
  });
});
