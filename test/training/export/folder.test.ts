import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listModel } from '../../../training/export/folder.ts';
import { scratchFolder } from '../../scratch.ts';

const folder = scratchFolder();

test('listing a model in a bundle keeps its default, its glossary and its collections', async () => {
  const path = join(folder, 'manifest.json');
  const bundle = { format: 1, models: ['first'], glossary: true, collections: ['faq'] };
  writeFileSync(path, JSON.stringify(bundle));
  await listModel(folder, 'second');
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ ...bundle, models: ['first', 'second'] });
});
