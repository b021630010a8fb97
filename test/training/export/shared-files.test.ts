import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readModelFile } from '../../../edge/core/artifacts/model.ts';
import { modelFiles } from '../../../edge/core/artifacts/parts.ts';
import { folderReader } from '../../../edge/node/host.ts';
import { copyModel, describeFiles, writeModel } from '../../../training/export/folder.ts';
import { readStored } from '../../../training/export/shared-files.ts';
import { scratchFolder } from '../../scratch.ts';

const scratch = scratchFolder();

async function write(artifacts, id, contents, more = {}) {
  const files = new Map(Object.entries(contents).map(([name, text]) => [name, Buffer.from(text)]));
  const manifest = { id, graphs: {}, ...more, ...describeFiles(files) };
  await writeModel(artifacts, manifest, files, '# card');
  return manifest;
}

async function twoStages(name) {
  const artifacts = join(scratch, name);
  await write(artifacts, 'judge', { 'words.bin': 'the table', 'layers.bin': 'its layers' });
  const contents = { 'encoder.bin': 'the table', 'head.bin': 'a head' };
  return { artifacts, model: await write(artifacts, 'model', contents, { verifier: { id: 'judge' } }) };
}

const namesIn = (artifacts) => readdirSync(join(artifacts, 'models/model')).filter((name) => name.endsWith('.bin'));
const tableIn = async (artifacts) =>
  new TextDecoder().decode(
    await readModelFile(folderReader(artifacts), await readStored(artifacts, 'model'), 'encoder.bin'),
  );

test('a file that both stages have is stored and downloaded once, and the version stays', async () => {
  const { artifacts, model } = await twoStages('once');
  expect(namesIn(artifacts)).toEqual(['head.bin']);
  expect(await tableIn(artifacts)).toBe('the table');
  const stored = [await readStored(artifacts, 'model'), await readStored(artifacts, 'judge')];
  expect(stored[0].version).toBe(model.version);
  expect(modelFiles(stored).map(({ path }) => path)).toEqual([
    'models/judge/words.bin',
    'models/model/head.bin',
    'models/judge/layers.bin',
  ]);
});

test('a model keeps its table when its verifier is replaced', async () => {
  const { artifacts } = await twoStages('replaced');
  await write(artifacts, 'judge', { 'words.bin': 'the table', 'layers.bin': 'other layers' });
  expect(namesIn(artifacts)).toEqual(['head.bin']);
  await write(artifacts, 'judge', { 'words.bin': 'another table' });
  expect(namesIn(artifacts)).toEqual(['encoder.bin', 'head.bin']);
  expect(await tableIn(artifacts)).toBe('the table');
});

test('a copy of a model is whole, and shares what the verifier beside it has', async () => {
  const { artifacts } = await twoStages('source');
  const out = join(scratch, 'copy');
  await copyModel(artifacts, out, 'model');
  expect(namesIn(out)).toEqual(['encoder.bin', 'head.bin']);
  expect(await tableIn(out)).toBe('the table');
  await copyModel(artifacts, out, 'judge');
  await copyModel(artifacts, out, 'model');
  expect(namesIn(out)).toEqual(['head.bin']);
  expect(await tableIn(out)).toBe('the table');
});
