// Whole recipes on a tiny model: train, export, calibrate, evaluate, serve.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { ModelManifest } from '../../edge/core/artifacts/model.ts';
import { readModelManifest, readVerifierManifest } from '../../edge/core/artifacts/model.ts';
import { createEngine } from '../../edge/core/engine.ts';
import { openPack } from '../../edge/core/knowledge/pack.ts';
import { folderReader, nodeHost } from '../../edge/node/host.ts';
import { taughtPairs } from '../../training/data/taught/teach.ts';
import { ablationTable } from '../../training/evaluate/ablations.ts';
import { importModel } from '../../training/export/draft.ts';
import { checkpointScores, prepareItems } from '../../training/fit/knowing-task.ts';
import { loadPretrained } from '../../training/models/pretrained.ts';
import { fineTune } from '../../training/pipeline/fine-tune.ts';
import { runKnowledgeRecipe, runRecipe } from '../../training/pipeline/knowing.ts';
import { termsOfRecipe } from '../../training/recipes/mix.ts';
import type { Recipe } from '../../training/recipes/recipe.ts';
import { fineTuningOf, inProfile, RECIPES } from '../../training/recipes/recipes.ts';
import { scratchFolder } from '../scratch.ts';
import { largestDifference } from './numbers.ts';
import { madeUpPairs, writeCheckpoint, writeWorld } from './tiny-world.ts';

const folder = scratchFolder();
const hostOf = (artifacts) => nodeHost({ artifacts, threads: 1 });
const PARADE = { parade: Number.POSITIVE_INFINITY };
const { data, artifacts, entailment, verifier: untrained } = await writeWorld(folder);
const foldersOf = (name, from = artifacts) => ({
  artifacts: from,
  out: join(folder, name),
  runs: join(folder, 'runs'),
  profile: 'smoke',
  hostOf,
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
    const session = await createEngine({ ...(await hostOf(out)), precision }).session({
      model: id,
      explain: true,
      verify: false,
    });
    const served = (await session.checkMany(pairs)).map(({ evidence }) => evidence.raw_score);
    expect(largestDifference(served, expected)).toBeLessThan(tolerance);
  }
}

describe('the default recipe', () => {
  const place = foldersOf('taught');
  const read = folderReader(place.out);
  let recipe: Recipe;
  let manifest: ModelManifest;
  beforeAll(async () => {
    const base = await tiny(RECIPES['knowing-bert'], 'bert');
    const teaching = {
      teachers: { encoder: base.backbone, entailment },
      corpora: { sgd: { rewordings: 12, neighbours: 12, edits: 6 } },
    };
    const rounds = base.verifier.rounds.map((round) => ({ ...round, train: [PARADE], schedule: base.schedule }));
    const thinning = { ...base.verifier.thinning, train: [PARADE], corpora: teaching.corpora, schedule: base.schedule };
    const verifier = { ...base.verifier, backbone: entailment, teaching, rounds, thinning, validate: PARADE };
    const knowledge = { ...base.knowledge, held: { sets: PARADE, teaching, pairs: 16 }, schedule: base.schedule };
    recipe = { ...base, taught: { teaching, pairs: 20 }, verifier, knowledge };
    await runRecipe(
      { ...recipe, id: 'earlier', name: 'earlier', taught: undefined, verifier: undefined, knowledge: undefined },
      place,
    );
    manifest = await runRecipe(recipe, place);
  });

  test('has the teachers label rewordings, near neighbours and edits', async () => {
    const pairs = await taughtPairs(recipe.taught.teaching, place.runs);
    const targets = (kind) => pairs.filter((pair) => pair.kind === kind).map(({ target }) => target);
    expect(targets('rewording')).toHaveLength(12);
    expect(Math.min(...targets('rewording'))).toBeGreaterThan(Math.max(...targets('opposites')));
    expect(targets('neighbour')).toHaveLength(12);
    expect(targets('opposites').length).toBeGreaterThan(0);
    for (const { inferences } of pairs) expect(inferences).toHaveLength(6);
  });

  test('trains and prunes a verifier, whose card names its data', async () => {
    const verifier = await readVerifierManifest(read, 'verifier');
    expect(verifier.version).not.toBe(untrained.version);
    expect(verifier.training.config.keptHeads).toEqual([1]);
    expect(manifest.verifier).toEqual({ id: 'verifier', version: verifier.version });
    expect(readFileSync(join(place.out, 'models', 'verifier', 'README.md'), 'utf8')).toContain(
      '| sgd | CC-BY-SA-4.0 | yes |',
    );
    await expectServedAsTrained(place.out, 'knowing-bert');
  });

  test('teaches a knowledge head on pairs from the leads, and can teach another to the same encoder', async () => {
    expect(manifest.knowledge.sided).toBe(true);
    expect(manifest.training.stages.at(-1).pairs['lead-terms']).toBeGreaterThan(0);
    const again = foldersOf('knowledge', place.out);
    const { files, training } = await runKnowledgeRecipe(recipe, again);
    expect(files['encoder.0.bin']).toEqual(manifest.files['encoder.0.bin']);
    expect(training.stages.map((stage) => stage.recipe)).toEqual(['knowing-bert-open', 'knowledge']);
    await expectServedAsTrained(again.out, 'knowing-bert');
  });

  test('has a twin with ALBERT, which gets the same verifier', async () => {
    const open = { ...(await tiny(RECIPES['knowing-albert-open'], 'albert')), taught: recipe.taught };
    const twin = await runRecipe(open, foldersOf('open-albert', place.out));
    expect(twin).toMatchObject({ id: 'knowing-albert-open', encoder: 'joint', verifier: manifest.verifier });
    await expectServedAsTrained(foldersOf('open-albert').out, twin.id);
  });

  test("calibrates the folder's other model to the new verifier", async () => {
    expect((await readModelManifest(read, 'earlier')).verifier).toEqual(manifest.verifier);
    const session = await createEngine(await hostOf(place.out)).session({ model: 'earlier', explain: true });
    const [other, same] = await session.checkMany(madeUpPairs(2, 9));
    expect(same.evidence.verifier.same).toEqual(expect.any(Number));
    expect(same.score).toBeGreaterThan(other.score);
  });
});

test('the recipe for other languages gives a model with a verifier of its own, and --data trains both further', async () => {
  const base = await tiny(RECIPES['knowing-multi'], 'bert');
  const backbone = await writeCheckpoint(join(folder, 'multilingual'), 'bert', { unigram: true });
  const vocabulary = { pieces: 100, scripts: ['Latin'] };
  const teachers = { encoder: base.backbone, entailment };
  const teaching = { teachers, verifierIn: artifacts, corpora: { sgd: { rewordings: 8, neighbours: 8 } } };
  const rounds = base.verifier.rounds.map((round) => ({ ...round, train: [PARADE], schedule: base.schedule }));
  const verifier = { ...base.verifier, backbone, vocabulary, teaching, rounds, validate: PARADE };
  const place = foldersOf('multi');
  const manifest = await runRecipe({ ...base, backbone, vocabulary, taught: undefined, verifier }, place);
  expect(manifest).toMatchObject({ knowledge: { outlines: 0 }, verifier: { id: 'verifier-multi' } });
  expect(manifest.metrics.parade.auc).toBeGreaterThan(0.8);

  const tuning = fineTuningOf(RECIPES['knowing-multi'], 'smoke');
  const tuned = await fineTune('knowing-multi', madeUpPairs(60, 5), tuning, foldersOf('multi-tuned', place.out));
  expect(tuned.manifest.languages).toEqual(base.languages);
  expect(tuned.manifest.verifier.id).toBe('verifier-multi');
  expect(tuned.manifest.verifier.version).not.toBe(manifest.verifier.version);
  expect(tuned.manifest.terms.data.map(({ name }) => name)).toContain('multi-families');
});

describe('the pruned recipe', () => {
  const { out } = foldersOf('aligned');
  let manifest: ModelManifest;
  beforeAll(async () => {
    manifest = await runRecipe(await tiny(RECIPES['knowing-bert-pruned'], 'bert'), foldersOf('aligned'));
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
    const tuned = await fineTune('knowing-bert', madeUpPairs(80, 5), tuning, foldersOf('tuned', out));
    expect(tuned.manifest.version).not.toBe(manifest.version);
    expect(tuned.manifest.verifier.version).not.toBe(manifest.verifier.version);
    expect(tuned.manifest.terms.commercial).toBe(false);
    expect(tuned.manifest.terms.data.map(({ name }) => name)).toEqual([
      'parade',
      'wikipedia-en',
      'families',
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
      fineTune('knowing-bert', pairs, fineTuningOf(RECIPES['knowing-bert'], 'cpu'), {
        ...foldersOf('no'),
        hostOf: unopened,
      }),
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
  const manifest = await runRecipe(recipe, foldersOf('paper'));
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
  const { model } = await importModel(folderReader(foldersOf('aligned').out), 'knowing-bert');
  const examples = (seed) => madeUpPairs(24, seed).map((pair) => ({ ...pair, target: pair.label, source: 'made up' }));
  const pairs = { train: examples(1), validation: examples(2), test: examples(3) };
  const table = await ablationTable(model, 'made up', pairs, { retriever, runs: foldersOf('ablations').runs });
  const rows = table
    .split('\n')
    .slice(2)
    .map((row) => row.split('|').map((cell) => cell.trim()));
  expect(rows.map((cells) => cells[1])).toEqual(['no knowledge', 'knowledge only', 'plain average', 'gate']);
  expect(rows[0][4]).toBe('');
  for (const cells of rows.slice(1)) expect(cells[4]).toMatch(/^-?0\.\d{3} \(-?0\.\d{3} to -?0\.\d{3}\)$/);
});

test("the defaults' recipes are cleared for commercial use, and no other", () => {
  const cleared = Object.keys(RECIPES).filter((name) => termsOfRecipe(RECIPES[name]).commercial);
  expect(cleared).toEqual(['knowing-bert', 'open-data', 'knowing-multi', 'knowing-albert-open']);
});

test('no recipe fits anything on the held-out sets', () => {
  const fitted = Object.values(RECIPES).flatMap((recipe) => termsOfRecipe(recipe).data.map(({ name }) => name));
  for (const name of [
    'banking77',
    'biosses',
    'advising',
    'spider-syn',
    'suite',
    'reported',
    'multi-suite',
    'multi-everyday',
  ])
    expect(fitted).not.toContain(name);
});

test('a checkpoint that is not a BERT or an ALBERT, or is not there, is refused by name', async () => {
  await expect(loadPretrained(data)).rejects.toThrow(/has no config.json/);
  await expect(loadPretrained('../no/such/folder')).rejects.toThrow(/neither a folder nor the name of a model/);
});
