import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceFile, replaceFolder } from '../../../edge/node/outputs.ts';
import { scratchFiles } from '../cli/scratch.ts';

const file = scratchFiles();
const namesLike = (stem) => readdirSync(file('.')).filter((name) => name.startsWith(stem));

test('content that fails midway leaves the earlier file, and nothing beside it', async () => {
  function* rows() {
    yield 'new\n';
    throw new Error('no more');
  }
  await expect(replaceFile(file('rows.txt', 'old\n'), rows())).rejects.toThrow(/rows.txt cannot be written: no more/);
  expect(readFileSync(file('rows.txt'), 'utf8')).toBe('old\n');
  expect(namesLike('rows')).toEqual(['rows.txt']);
});

test('a link stays a link, whether or not its file is there yet, and a private file stays private', async () => {
  symlinkSync('real.txt', file('link.txt'));
  await replaceFile(file('link.txt'), 'first');
  chmodSync(file('real.txt'), 0o600);
  await replaceFile(file('link.txt'), ['sec', Buffer.from('ond')]);
  expect(lstatSync(file('link.txt')).isSymbolicLink()).toBe(true);
  expect(readFileSync(file('real.txt'), 'utf8')).toBe('second');
  expect(statSync(file('real.txt')).mode & 0o777).toBe(0o600);
});

test('a named pipe is written, not replaced', async () => {
  execFileSync('mkfifo', [file('pipe')]);
  const [read] = await Promise.all([readFile(file('pipe'), 'utf8'), replaceFile(file('pipe'), 'through')]);
  expect([read, statSync(file('pipe')).isFIFO()]).toEqual(['through', true]);
});

test('a folder is replaced whole or not at all, and a backup beside it is left alone', async () => {
  for (const name of ['pack', 'pack.old']) mkdirSync(file(name));
  file('pack/a', 'old');
  const fill = (folder) => writeFile(join(folder, 'b'), 'new');
  const failing = (folder) => fill(folder).then(() => Promise.reject(new Error('no more')));
  await expect(replaceFolder(file('pack'), failing)).rejects.toThrow('no more');
  expect(readdirSync(file('pack'))).toEqual(['a']);
  await replaceFolder(file('pack'), fill);
  expect(readdirSync(file('pack'))).toEqual(['b']);
  expect(namesLike('pack')).toEqual(['pack', 'pack.old']);
});
