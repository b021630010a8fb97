import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildPack, planPack } from '../../../build/release/knowledge.ts';
import { openStages } from '../../../build/release/stages.ts';
import { openPack } from '../../../edge/core/knowledge/pack.ts';
import { folderReader, PACKAGE_ARTIFACTS } from '../../../edge/node/host.ts';
import { DEFAULT_ENCODER } from '../../../training/knowledge/encoder.ts';
import { needPretrained } from '../../hub.ts';
import { scratchFolder } from '../../scratch.ts';

const folder = scratchFolder();
const note = join(folder, 'notes', 'leave.md');
const knowledge = { sources: [join(folder, 'notes')], pack: 'wikipedia', terms: '--internal' };
const config = { artifacts: PACKAGE_ARTIFACTS, releases: join(folder, 'releases'), knowledge };
mkdirSync(join(folder, 'notes'));
writeFileSync(note, '# Leave\nAsk your manager for time off.');

test('a source is newer when its content is, and not when it was only touched', async () => {
  const { key } = await planPack(config);
  utimesSync(note, 0, 0);
  expect((await planPack(config)).key).toBe(key);
  writeFileSync(note, '# Leave\nAsk your manager for a holiday.');
  expect((await planPack(config)).key).not.toBe(key);
});

test('the sources become a pack that the shipped model can read', async (context) => {
  const files = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'onnx/model_quantized.onnx'];
  await needPretrained(context, DEFAULT_ENCODER, files);
  const stages = openStages(config.releases, async () => {});
  const pack = await openPack(folderReader((await buildPack(stages, await planPack(config))).folder), '.');
  expect(pack.manifest).toMatchObject({ encoder: DEFAULT_ENCODER, dimensions: 192, terms: '--internal' });
  expect((await pack.retrieve(['managers'], 5)).outlines).toMatchObject([{ title: 'Leave' }]);
});
