import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { packObjects, uploadCommands } from '../../../build/cloudflare/r2.ts';
import { MAIN_CONFIG } from '../../../build/cloudflare/wrangler.ts';
import { describeWorkers, runWorkers, startWorkers } from '../../../build/local/workerd.ts';
import { openPack } from '../../../edge/core/knowledge/pack.ts';
import { folderReader } from '../../../edge/node/host.ts';
import { buildPack } from '../../../training/knowledge/build-pack.ts';
import { scratchFolder } from '../../scratch.ts';
import { call, expectProblem } from '../api/http.ts';

const scratch = scratchFolder();
const packs = join(scratch, 'packs');
const PAIR = { text_a: 'Where is locker n7?', text_b: 'Who has the key to n399?', explain: true, verify: false };

beforeAll(async () => {
  // Enough for several blocks in a file, so that most reads start past its beginning.
  const articles = Array.from({ length: 400 }, (_, n) => ({ title: `Locker n${n}`, text: `It is in row r${n % 9}.` }));
  const embed = (text) => Float32Array.from({ length: 192 }, (_, at) => text.charCodeAt(at % text.length) - 90);
  const encoder = { name: 'toy', dimensions: 192, embed };
  await buildPack(articles, join(packs, 'wikipedia'), { encoder, layout: 'r2', withText: true });
});

test('the Worker queries a pack in R2 by range, and gives its snippets as evidence', async () => {
  const { url, stop } = await startWorkers({ r2: packs });
  onTestFinished(stop);
  const { outlines } = (await call(url, '/v1/paraphrase', PAIR)).body.evidence;

  const onDisk = await (await openPack(folderReader(packs), 'wikipedia')).retrieve([PAIR.text_a, PAIR.text_b], 5);
  expect(outlines.map(({ title }) => title)).toEqual(onDisk.outlines.map(({ title }) => title));
  expect(outlines.slice(0, 2)).toMatchObject([
    { title: 'Locker n7', text: 'It is in row r7.' },
    { title: 'Locker n399', text: 'It is in row r3.' },
  ]);
});

test("an empty bucket is a 503 that names the missing file, and not the assets' pack", async () => {
  const { url, stop } = await runWorkers(await describeWorkers({ r2: packs }), {});
  onTestFinished(stop);
  const answer = await call(url, '/v1/paraphrase', PAIR);
  expectProblem(answer, 503, 'artifact_unavailable', /knowledge\/wikipedia\/manifest.json is missing/);
});

test('an upload goes to the bound bucket with the manifest last, and the shipped file binds none', async () => {
  await expect(uploadCommands(packs, MAIN_CONFIG)).rejects.toThrow(/needs a bucket/);
  const config = join(scratch, 'wrangler.toml');
  writeFileSync(config, readFileSync(MAIN_CONFIG, 'utf8').replace(/^# (\[\[r2_|binding|bucket_name)/gm, '$1'));
  const targets = (await uploadCommands(packs, config)).map((command) => command[3]);
  expect(targets).toContain('knowing-knowledge/knowledge/wikipedia/outlines/0000.bin');
  expect(targets.at(-1)).toBe('knowing-knowledge/knowledge/wikipedia/manifest.json');
});

test('a damaged pack, or a folder without packs, is refused before anything is put', async () => {
  await expect(packObjects(join(packs, 'wikipedia'))).rejects.toThrow(/holds no packs/);
  const copy = join(scratch, 'damaged');
  cpSync(packs, copy, { recursive: true });
  writeFileSync(join(copy, 'wikipedia/outlines/0000.bin'), 'cut short');
  await expect(packObjects(copy)).rejects.toThrow(/outlines\/0000.bin is damaged/);
});
