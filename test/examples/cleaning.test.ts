// Runs the page's example as it stands, in a project whose only package is what `npm run build` made.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { ROOT } from '../../build/process/root.ts';
import { scratchFolder } from '../scratch.ts';

const project = scratchFolder();
const inProject = (name) => readFileSync(join(project, name), 'utf8');

test('the page on cleaning drops a repeat and a leak', () => {
  const { text } = marked.lexer(readFileSync(join(ROOT, 'docs/cleaning.md'), 'utf8')).find(({ lang }) => lang === 'sh');
  writeFileSync(join(project, 'package.json'), '{}');
  const { bin } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  // As npm links a package from a folder. `npm install` itself would build it again.
  const install = `mkdir -p node_modules/.bin; ln -s "$0" node_modules/knowing
    ln -s ../knowing/${bin.knowing} node_modules/.bin/knowing; chmod +x node_modules/.bin/knowing`;
  execFileSync('bash', ['-ec', `${install}\n${text}`, ROOT], {
    cwd: project,
    env: { ...process.env, npm_config_offline: 'true' },
  });
  expect(inProject('train.csv').match(/^\w+/gm)).toEqual(['id', '1', '3', '4']);
  expect(inProject('leaks.csv').match(/^\w+/gm)).toEqual(['id', '5']);
  expect(inProject('groups.html')).toContain('1 duplicate in 1 group, among 5 rows.');
});
