import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { removeStale } from '../../build/stale.ts';
import { scratchFolder } from '../scratch.ts';

const scratch = scratchFolder();

function folderWith(name, files) {
  for (const file of files) {
    mkdirSync(dirname(join(scratch, name, file)), { recursive: true });
    writeFileSync(join(scratch, name, file), '');
  }
  return join(scratch, name);
}

test('a build keeps only what it has just made', async () => {
  const source = folderWith('edge', ['cli/main.ts', 'core/text.ts', 'core/text/clean.ts']);
  const current = ['cli/main.js', 'cli/main.d.ts', 'cli/command-NEW.js', 'core/text/clean.js', 'playground/page.js'];
  const stale = ['cli/library.js', 'cli/library.d.ts', 'cli/command-OLD.js', 'core/files/lines.js', 'core/text/a.js'];
  const compiled = folderWith('dist', [...current, ...stale]);
  await removeStale(compiled, source, [join(compiled, 'cli/command-NEW.js'), join(compiled, 'playground')]);
  const folders = ['cli', 'core', 'core/text', 'playground'];
  expect(readdirSync(compiled, { recursive: true }).sort()).toEqual([...current, ...folders].sort());
});
