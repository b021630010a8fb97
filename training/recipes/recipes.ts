import type { Mix, Profile, Recipe } from './recipe.ts';

const ALL = Number.POSITIVE_INFINITY;
const MINILM = 'sentence-transformers/all-MiniLM-L6-v2';

/** Reversals and near-copies. They calibrate, but would cost the first stage its skill on unseen domains. */
const HARD_CASES: Mix = { written: ALL, generated: 1200, negation: 300, 'breaking-nli': 400 };

const knowingBert: Recipe = {
  id: 'knowing-bert',
  backbone: MINILM,
  encoder: 'aligned',
  mixing: 'gate',
  outlineVectors: 'pack',
  freezeWords: true,
  train: { parade: ALL, qqp: 12_000, paws: 5000, stsb: 3500, mrpc: 3000, mqp: ALL, sick: 2000 },
  validate: { parade: ALL, qqp: 600, paws: 400, mrpc: ALL, mqp: ALL },
  calibrate: { parade: ALL, qqp: 1200, paws: 800, mrpc: ALL, mqp: ALL, stsb: 400, sick: 300, ...HARD_CASES },
  test: { parade: ALL, mrpc: ALL, qqp: 2000, mqp: ALL, paws: 2000, banking77: ALL, biosses: ALL, suite: ALL },
  schedule: { epochs: 1, batchSize: 32, backboneRate: 6e-5, headRate: 5e-4, warmUp: 0.08, weightDecay: 0.01 },
  seeds: [1],
};

const openData: Recipe = {
  ...knowingBert,
  id: 'open-data',
  train: { paws: 3000 },
  validate: { paws: 400, written: 800 },
  calibrate: { paws: 800, ...HARD_CASES },
};

/** Two epochs of PARADE with the paper's encoder and rates: the same for every backbone. */
const paper = (id: string, backbone: string): Recipe => ({
  ...knowingBert,
  id,
  backbone,
  encoder: 'joint',
  train: { parade: ALL },
  validate: { parade: ALL },
  calibrate: { parade: ALL },
  test: { parade: ALL, mqp: ALL, biosses: ALL },
  schedule: { epochs: 2, batchSize: 16, backboneRate: 2e-5, headRate: 1e-4, warmUp: 0.1, weightDecay: 0.01 },
});

const albertBase = paper('knowing-albert-base', 'albert/albert-base-v2');

export const RECIPES: Record<string, Recipe> = Object.fromEntries(
  [knowingBert, openData, albertBase, paper('knowing-bert-base', 'google-bert/bert-base-uncased')].map((recipe) => [
    recipe.id,
    recipe,
  ]),
);

export function inProfile(recipe: Recipe, _profile: Profile): Recipe {
  return recipe;
}
