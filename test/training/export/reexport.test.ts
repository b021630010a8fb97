import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ARTIFACTS } from '../../../edge/node/host.ts';
import { reexport } from '../../../training/export/reexport.ts';
import { scratchFolder } from '../../scratch.ts';

const copy = scratchFolder();
const pathOf = (artifacts, id) => join(artifacts, 'models', id, 'manifest.json');
const manifestOf = (artifacts, id) => JSON.parse(readFileSync(pathOf(artifacts, id), 'utf8'));

test('the shipped graphs are those that `npm run reexport` writes, and it adds a network that is missing', async () => {
  for (const name of ['manifest.json', 'models'])
    cpSync(join(PACKAGE_ARTIFACTS, name), join(copy, name), { recursive: true });
  const older = manifestOf(copy, 'knowing-bert');
  delete older.files[older.graphs.head.network];
  delete older.graphs.head.network;
  writeFileSync(pathOf(copy, 'knowing-bert'), JSON.stringify(older));

  const ids = [...(await reexport(copy)).keys()];
  expect(ids).toEqual(expect.arrayContaining(['knowing-bert', 'verifier']));
  for (const id of ids) expect(manifestOf(copy, id)).toEqual(manifestOf(PACKAGE_ARTIFACTS, id));
});
