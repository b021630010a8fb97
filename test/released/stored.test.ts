import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../scratch.ts';
import { complete, copyOfFixture, fixture, openCheckout, ROOT } from './checkout.ts';
import { KEY_FILE } from './http.ts';
import { askBundle, askResumed, DEDUPE, MODELS } from './questions.ts';
import { recorded } from './recorded.ts';
import { copyOfReleases, POINTER } from './releases.ts';
import { trainingRuns } from './training-runs.ts';

const checkout = openCheckout();
const folder = scratchFolder();
const jsonIn = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

test.each(Object.keys(MODELS))('the %s model, with its pack, gives its verdicts, scores and evidence', async (name) => {
  expect(await MODELS[name](checkout)).toMatchObject(recorded(name));
});

test('a bundle keeps its glossary and its collection when it is bundled again', async () => {
  const bundle = complete(copyOfFixture('bundle', folder));
  expect(await askBundle(checkout, bundle)).toMatchObject(recorded('bundle').verdicts);
  await checkout.knowing(['bundle', '--artifacts', bundle, '--out', bundle]);
  expect(await askBundle(checkout, bundle)).toMatchObject(recorded('bundle').verdicts);
  expect(jsonIn(bundle, 'collections/faq.json').texts).toEqual(jsonIn(fixture('bundle/collections/faq.json')).texts);
});

test('a dedupe checkpoint is answered from, and not worked out again', async () => {
  const { groups } = recorded('commands').dedupe;
  const checkpoint = copyOfFixture('dedupe.checkpoint', folder);
  // A score that only the file can give.
  writeFileSync(
    checkpoint,
    readFileSync(checkpoint, 'utf8').replaceAll(/(?<="paraphrase":true,"score":)[\d.]+/g, 0.987),
  );
  const marked = groups.map(({ keep, duplicates }) => ({
    keep,
    duplicates: duplicates.map(({ index }) => ({ index, score: 0.987 })),
  }));
  expect(marked).not.toEqual([]);
  expect(JSON.parse(await checkout.knowing([...DEDUPE, '--checkpoint', checkpoint])).groups).toMatchObject(marked);
});

describe('npm run train', () => {
  const { env, runs } = trainingRuns(folder, ROOT);
  const checkpoints = copyOfFixture('checkpoints', folder);
  const isUnchanged = ({ checkpoint }) =>
    readFileSync(join(checkpoints, checkpoint)).equals(readFileSync(fixture('checkpoints', checkpoint)));

  test('goes on from a checkpoint that was stopped, to the same weights', async () => {
    expect(await askResumed(checkout, checkpoints, env, runs.knowing)).toEqual(recorded('resumed').knowing);
    expect(isUnchanged(runs.knowing)).toBe(false);
  });

  test('exports a finished checkpoint and its ELMo as they are', async () => {
    expect(await askResumed(checkout, checkpoints, env, runs.bimpm)).toEqual(recorded('resumed').bimpm);
    expect(isUnchanged(runs.bimpm)).toBe(true);
  });
});

test('a key file keeps its keys and their roles when one is added', async () => {
  const file = copyOfFixture('keys.list.json', folder);
  await checkout.npmRun('keys', ['--file', file, 'create', 'third']);
  expect(jsonIn(file).keys).toMatchObject([...jsonIn(KEY_FILE).keys, { name: 'third' }]);
});

describe('npm run release', () => {
  const [releases, inputs] = [copyOfReleases(folder), copyOfFixture('inputs', folder)];
  copyOfFixture('format-1', folder);
  const release = (config, ...args) => checkout.npmRun('release', ['--config', join(inputs, config), ...args]);
  const [live, earlier] = [POINTER.release, POINTER.earlier[0]];

  test('reads every setting, and lists the releases', async () => {
    const { version } = jsonIn(fixture('format-1/models/knowing-bert/manifest.json'));
    expect(await release('every-key.config.json', '--status')).toMatch(
      new RegExp(`${live} +live .*${version}\n${earlier} +earlier .*${version}`),
    );
  });

  test('rolls back, and does not publish the same inputs again', async () => {
    const rolledBack = { release: earlier, earlier: [], withdrawn: [live] };
    await release('release.config.json', '--rollback');
    expect(jsonIn(releases, 'current.json')).toMatchObject(rolledBack);
    expect(await release('release.config.json')).toMatch(/nothing new/i);
    expect(jsonIn(releases, 'current.json')).toMatchObject(rolledBack);
  });
});
