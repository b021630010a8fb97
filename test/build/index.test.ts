import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPack } from '../../edge/core/knowledge/pack.ts';
import { folderReader } from '../../edge/node/host.ts';
import { buildPack } from '../../training/knowledge/build-pack.ts';
import { scratch } from '../training/knowledge/scratch.ts';

/** Enough for three parts. */
const ARTICLES = Array.from({ length: 41_000 }, (_, i) => ({
  title: `Page ${i % 500}`,
  text: `shared ${`word${i % 97} `.repeat(i % 4)}`,
}));
const LINES = ARTICLES.map((article) => `${JSON.stringify(article)}\n`).join('');

function index(folder, command, input = '') {
  const script = join(import.meta.dirname, '..', '..', 'build', 'index.ts');
  const env = { ...process.env, INIT_CWD: folder };
  return spawnSync(process.execPath, [script, ...command.split(' ')], { env, input, encoding: 'utf8' });
}
const filesOf = (pack) => JSON.parse(readFileSync(join(pack, 'manifest.json'), 'utf8')).files;

test('builds a pack from a folder and standard input, reports what it skipped, and builds over it again', async () => {
  const folder = scratch({ 'leave.md': '# Leave\nAsk your manager for time off.', 'logo.png': 'PNG' });
  const command = '. - --out pack --no-vectors --with-text --terms Internal';
  const input = '{"title": "Cup", "text": "It holds tea."}\n{"title": "List of cups", "text": "Many."}';
  for (const run of [index(folder, command, input), index(folder, command, input)]) {
    expect(run.stdout).toMatch(/Outlines: 2\nSkipped 1: not a source .*logo\.png.*\nSkipped 1: list .*\nWrote pack/);
    expect(run.stderr).toContain('Indexing');
  }
  expect(readdirSync(folder)).toEqual(['leave.md', 'logo.png', 'pack']);
  expect(readFileSync(join(folder, 'pack', 'README.md'), 'utf8')).toContain('Internal');
  const { outlines } = await (await openPack(folderReader(folder), 'pack')).retrieve(['managers'], 5);
  expect(outlines).toMatchObject([{ title: 'Leave', text: 'Ask your manager for time off.' }]);
});

test('jobs merge into the pack that one part gives, and a merge refuses what is incomplete or damaged', async () => {
  const folder = scratch({ 'all.jsonl': LINES });
  await buildPack(ARTICLES, join(folder, 'whole'));
  for (const job of [1, 2]) expect(index(folder, `all.jsonl --no-vectors --job ${job}/2 --out j${job}`).status).toBe(0);
  expect(index(folder, '--merge j2 j1 --out merged').status).toBe(0);
  expect(filesOf(join(folder, 'merged'))).toEqual(filesOf(join(folder, 'whole')));

  expect(index(folder, '--merge j2 --out merged').stderr).toMatch(/each of the 2 jobs .* has 2\/2/);
  appendFileSync(join(folder, 'j2', readdirSync(join(folder, 'j2'))[1], 'postings.bin'), 'x');
  expect(index(folder, '--merge j1 j2 --out merged').stderr).toMatch(/postings\.bin is damaged/);
  expect(filesOf(join(folder, 'merged'))).toEqual(filesOf(join(folder, 'whole')));
});

test('a build that failed resumes with the parts whose input is unchanged', async () => {
  const folder = scratch({ 'a.jsonl': LINES, 'b.xml': '<mediawiki><page>' });
  const command = 'a.jsonl b.xml --no-vectors --out pack';
  expect(index(folder, command)).toMatchObject({ status: 1, stderr: expect.stringContaining('b.xml') });
  expect(existsSync(join(folder, 'pack'))).toBe(false);

  writeFileSync(join(folder, 'b.xml'), '<mediawiki></mediawiki>');
  writeFileSync(join(folder, 'a.jsonl'), LINES.replace('shared', 'edited'));
  expect(index(folder, command).stderr).toContain('Resumed: 1 of 3 parts');
  await buildPack(ARTICLES.with(0, { title: 'Page 0', text: 'edited' }), join(folder, 'whole'));
  expect(filesOf(join(folder, 'pack'))).toEqual(filesOf(join(folder, 'whole')));
});

test('a pack is not built over one of its own sources', () => {
  const folder = scratch({ 'a.md': 'Words.', 'next.partial/b.md': 'More words.' });
  expect(index(folder, 'a.md --no-vectors --out pack').status).toBe(0);
  for (const command of ['pack/README.md --out pack', 'next.partial --out next']) {
    expect(index(folder, `${command} --no-vectors`).stderr).toMatch(/^error: --out would overwrite a source/);
  }
  expect(existsSync(join(folder, 'next.partial', 'b.md'))).toBe(true);
});

test.each([
  ['a.md --no-vectors --out mine', /mine holds files that are not/],
  ['a.md --no-vectors --out mine --job 1/1', /mine holds files that are not/],
  ['a.md --no-vectors --out a.md', /a\.md is a file/],
  ['b.md --no-vectors --out pack', /no file or folder b\.md/],
  ['a.md --out pack --job 3/2', /2\/8/],
  ['--merge mine --out pack', /no finished job/],
])('%s is refused, and harms nothing', (command, message) => {
  const folder = scratch({ 'a.md': 'Words.', 'mine/README.md': 'Mine.' });
  expect(index(folder, command)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(readdirSync(folder, { recursive: true })).toHaveLength(3);
});
