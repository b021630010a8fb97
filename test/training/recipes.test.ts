// Whole recipes on a tiny model: train, export, calibrate, evaluate, serve.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { ModelManifest } from '../../edge/core/artifacts/model.ts';
import { createEngine } from '../../edge/core/engine.ts';
import { openPack } from '../../edge/core/knowledge/pack.ts';
import { folderReader, nodeHost } from '../../edge/node/host.ts';
import { ablationTable } from '../../training/evaluate/ablations.ts';
import { importModel } from '../../training/export/draft.ts';
import { fineTune } from '../../training/fine-tune.ts';
import { checkpointScores, prepareItems } from '../../training/fit/knowing-task.ts';
import { loadPretrained } from '../../training/models/pretrained.ts';
import { ABLATION, fineTuningOf, inProfile, RECIPES } from '../../training/recipes/recipes.ts';
import { runRecipe, termsOfRecipe } from '../../training/run-recipe.ts';
import { scratchFolder } from '../scratch.ts';
import { largestDifference } from './numbers.ts';
import { madeUpPairs, writeCheckpoint, writeWorld } from './tiny-world.ts';

const folder = scratchFolder();
const hostOf = (artifacts) => nodeHost({ artifacts, threads: 1 });
const PARADE = { parade: Number.POSITIVE_INFINITY };
const { data, artifacts } = await writeWorld(folder);
const foldersOf = (name, from = artifacts) => ({
  artifacts: from,
  out: join(folder, name),
  runs: join(folder, 'runs'),
});
vi.stubEnv('KNOWING_DATA', data);

async function tiny(recipe, family) {
  const backbone = await writeCheckpoint(join(folder, family), family);
  const schedule = { ...recipe.schedule, epochs: 1, batchSize: 8, backboneRate: 1e-3 };
  return {
    ...recipe,
    backbone,
    distil: recipe.distil && {
      ...recipe.distil,
      rounds: [{ keep: 0.8, texts: 96 }],
      pairs: PARADE,
      sentences: { notes: 16, absent: 16 },
      validate: PARADE,
    },
    schedule,
    train: PARADE,
    validate: PARADE,
    calibrate: PARADE,
    test: PARADE,
    seeds: [1],
  };
}

/** The served float graph against the same weights in TensorFlow.js. */
async function expectServedAsTrained(out, id) {
  const pairs = madeUpPairs(8, 9);
  const read = folderReader(out);
  const { model, manifest } = await importModel(read, id);
  const retriever = await openPack(read, `knowledge/${manifest.knowledge.pack}`);
  const expected = checkpointScores(model, await prepareItems(model, pairs, retriever));
  for (const [precision, tolerance] of [
    ['float', 1e-4],
    ['int8', 0.03],
  ]) {
    const session = await createEngine({ ...(await hostOf(out)), precision }).session({ explain: true, verify: false });
    const served = (await session.checkMany(pairs)).map(({ evidence }) => evidence.raw_score);
    expect(largestDifference(served, expected)).toBeLessThan(tolerance);
  }
}

describe('the default recipe, pruned', () => {
  const { out } = foldersOf('aligned');
  let manifest: ModelManifest;
  beforeAll(async () => {
    manifest = await runRecipe(await tiny(RECIPES['knowing-bert-pruned'], 'bert'), foldersOf('aligned'), hostOf);
  });

  test('gives a folder that serves what was trained', async () => {
    expect(manifest.metrics['parade, unverified'].auc).toBeGreaterThan(0.8);
    await expectServedAsTrained(out, 'knowing-bert');
  });

  test('writes a card that names the data and their terms', () => {
    const card = readFileSync(join(out, 'models', 'knowing-bert', 'README.md'), 'utf8');
    expect(card).toContain('parade 48');
    expect(card).toContain('its layers keep 1 attention heads');
    expect(card).toContain('| parade | Not stated | not stated |');
  });

  test('is fine-tuned from its exported weights, and its terms follow', async () => {
    const tuning = fineTuningOf(RECIPES['knowing-bert'], 'smoke');
    const tuned = await fineTune('knowing-bert', madeUpPairs(80, 5), tuning, foldersOf('tuned', out), hostOf);
    expect(tuned.manifest.version).not.toBe(manifest.version);
    expect(tuned.manifest.terms.commercial).toBe(false);
    expect(tuned.manifest.terms.data.map(({ name }) => name)).toEqual([
      'parade',
      'wikipedia-en',
      'written',
      'own-data',
    ]);
    expect(tuned.after.pairs).toBe(tuned.before.pairs);
    expect(tuned.after.auc).toBeGreaterThan(0.8);
    await expectServedAsTrained(foldersOf('tuned').out, 'knowing-bert');
  });

  test.each([
    ['too few rows', madeUpPairs(10, 5), /at least 50/],
    ['one class', madeUpPairs(200, 5).filter(({ label }) => label), /label|class/],
  ])('fine-tuning refuses %s before it opens a model', async (_, pairs, message) => {
    const unopened = () => Promise.reject(new Error('opened'));
    await expect(
      fineTune('knowing-bert', pairs, fineTuningOf(RECIPES['knowing-bert'], 'cpu'), foldersOf('no'), unopened),
    ).rejects.toThrow(message);
  });
});

test("the paper's mode: a joint ALBERT that encodes outlines with gradients, and gets a pack of its own", async () => {
  const paper = inProfile(RECIPES['knowing-albert-base'], 'gpu');
  expect(paper).toMatchObject({
    seeds: [1, 2, 3, 4, 5],
    schedule: { epochs: 4, batchSize: 8, backboneRate: 2e-5, headRate: 1e-4 },
  });
  const recipe = await tiny(paper, 'albert');
  const { out } = foldersOf('paper');
  const manifest = await runRecipe(recipe, foldersOf('paper'), hostOf);
  expect(manifest.knowledge).toEqual({ pack: recipe.id, outlines: 5, dimensions: 16 });
  await expectServedAsTrained(out, recipe.id);

  // Only outlines hold unknown words, so that row of the table can move only by a gradient through them.
  const unknownRow = (weights) => weights.get('words').data.slice(8, 16);
  const [before, after] = [
    await loadPretrained(recipe.backbone),
    (await importModel(folderReader(out), recipe.id)).model,
  ];
  expect(largestDifference(unknownRow(after.weights), unknownRow(before.weights))).toBeGreaterThan(0);
});

test('the ablations train each way of mixing, and hold it against no knowledge', async () => {
  const retriever = await openPack(folderReader(artifacts), 'knowledge/wikipedia');
  const table = await ablationTable(await tiny(ABLATION, 'bert'), { retriever, runs: foldersOf('ablations').runs });
  const rows = table
    .split('\n')
    .slice(2)
    .map((row) => row.split('|').map((cell) => cell.trim()));
  expect(rows.map((cells) => cells[1])).toEqual(['no knowledge', 'knowledge only', 'plain average', 'gate']);
  expect(rows[0][4]).toBe('');
  for (const cells of rows.slice(1)) expect(cells[4]).toMatch(/^-?0\.\d{3} \(-?0\.\d{3} to -?0\.\d{3}\)$/);
});

test('only the open-data recipe is cleared for commercial use', () => {
  const cleared = Object.values(RECIPES).filter((recipe) => termsOfRecipe(recipe).commercial);
  expect(cleared.map(({ name }) => name)).toEqual(['open-data']);
});

test('no recipe fits anything on the held-out sets', () => {
  const fitted = Object.values(RECIPES).flatMap((recipe) => termsOfRecipe(recipe).data.map(({ name }) => name));
  for (const name of ['banking77', 'biosses', 'suite']) expect(fitted).not.toContain(name);
});

test('a checkpoint that is not a BERT or an ALBERT, or is not there, is refused by name', async () => {
  await expect(loadPretrained(data)).rejects.toThrow(/has no config.json/);
  await expect(loadPretrained('../no/such/folder')).rejects.toThrow(/neither a folder nor the name of a model/);
});
