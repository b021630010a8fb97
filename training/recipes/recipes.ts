import type { FineTuning, Mix, Profile, Recipe } from './recipe.ts';

/** The pack that every recipe retrieves from. */
export const DEFAULT_PACK = 'wikipedia';

const ALL = Number.POSITIVE_INFINITY;

/** Reversals and near-copies. They calibrate, but would cost the first stage its skill on unseen domains. */
const HARD_CASES: Mix = {
  written: ALL,
  'in-context': ALL,
  intents: ALL,
  generated: 1200,
  negation: 300,
  'breaking-nli': 400,
};

const knowingBert: Recipe = {
  name: 'knowing-bert',
  id: 'knowing-bert',
  backbone: 'sentence-transformers/all-MiniLM-L6-v2',
  encoder: 'aligned',
  mixing: 'gate',
  outlineVectors: 'pack',
  freezeWords: true,
  blend: 0.6,
  train: { parade: ALL, qqp: 12_000, paws: 5000, stsb: 3500, mrpc: 3000, mqp: ALL, sick: 2000 },
  validate: { parade: ALL, qqp: 600, paws: 400, mrpc: ALL, mqp: ALL },
  calibrate: { parade: ALL, qqp: 1200, paws: 800, mrpc: ALL, mqp: ALL, stsb: 400, sick: 300, ...HARD_CASES },
  test: { parade: ALL, mrpc: ALL, qqp: 2000, mqp: ALL, paws: 2000, banking77: ALL, biosses: ALL, suite: ALL },
  schedule: { epochs: 1, batchSize: 32, backboneRate: 6e-5, headRate: 5e-4, warmUp: 0.08, weightDecay: 0.01 },
  seeds: [1],
};

/** The default model with less than half its backbone's multiplications, and fewer readings by the verifier. */
const pruned: Recipe = {
  ...knowingBert,
  name: 'knowing-bert-pruned',
  effort: { twice: 4, once: 12 },
  distil: {
    name: 'minilm-thin',
    rounds: [
      { keep: 0.76, texts: 6000 },
      { keep: 0.8, texts: 10_000 },
      { keep: 0.83, texts: 16_000 },
      { keep: 0.86, texts: 96_000 },
    ],
    probes: 100,
    pairs: { parade: ALL, qqp: ALL, paws: 2000, stsb: ALL, mrpc: ALL, mqp: ALL, sick: 1000 },
    repeats: 2,
    sentences: { medicine: 30_000, 'computer-science': 18_000, 'simple-english': 22_000, 'general-core': 20_000 },
    validate: { parade: 400, qqp: 500, mrpc: 300, mqp: 400, intents: 800 },
    schedule: { epochs: 1, batchSize: 48, backboneRate: 4e-4, headRate: 0, warmUp: 0.04, weightDecay: 0 },
  },
};

/** The default model from sets that allow commercial use. Its test sets are only measured on. */
const openData: Recipe = {
  ...knowingBert,
  name: 'open-data',
  train: { paws: 3000 },
  validate: { paws: 400, written: 800 },
  calibrate: { paws: 800, ...HARD_CASES },
};

/** Two epochs of PARADE with the paper's encoder and rates: the same for every backbone. */
const paperSystem = (id: string, backbone: string): Recipe => ({
  ...knowingBert,
  name: id,
  id,
  backbone,
  encoder: 'joint',
  blend: 1,
  train: { parade: ALL },
  validate: { parade: ALL },
  calibrate: { parade: ALL, written: 600 },
  test: { parade: ALL, mqp: ALL, biosses: ALL },
  schedule: { epochs: 2, batchSize: 16, backboneRate: 2e-5, headRate: 1e-4, warmUp: 0.1, weightDecay: 0.01 },
});

const bertBase = paperSystem('knowing-bert-base', 'google-bert/bert-base-uncased');
const albertBase = paperSystem('knowing-albert-base', 'albert/albert-base-v2');

const knowingAlbert: Recipe = {
  ...albertBase,
  name: 'knowing-albert',
  id: 'knowing-albert',
  after: albertBase,
  train: { parade: 1600, qqp: 5000, paws: 2000, stsb: 1000, mrpc: 1300, mqp: 1000, sick: 500 },
  validate: { parade: 100, qqp: 100, paws: 100, mrpc: 100, mqp: 100 },
  // A pair costs twelve times the default model's, so the samples are smaller.
  calibrate: {
    ...{ parade: ALL, qqp: 600, paws: 400, mrpc: 300, mqp: 300, stsb: 200, sick: 150 },
    ...{ ...HARD_CASES, 'in-context': 300, intents: 600, generated: 600, negation: 150, 'breaking-nli': 200 },
  },
  test: { ...knowingBert.test, mrpc: 800, qqp: 800, paws: 800, banking77: 800 },
  schedule: { ...albertBase.schedule, epochs: 1, warmUp: 0.05 },
};

/** The small model on one epoch of a sample of PARADE, for comparing ways to mix its two predictions. */
export const ABLATION: Recipe = {
  ...knowingBert,
  name: 'ablation',
  blend: 1,
  train: { parade: 3200 },
  validate: { parade: 100 },
  seeds: [1, 2, 3],
};

export const RECIPES: Record<string, Recipe> = Object.fromEntries(
  [knowingBert, pruned, openData, bertBase, albertBase, knowingAlbert].map((recipe) => [recipe.name, recipe]),
);

const capped = (mix: Mix, most: number): Mix => Object.fromEntries(Object.keys(mix).map((name) => [name, most]));

const PROFILES: Record<Profile, (recipe: Recipe) => Partial<Recipe>> = {
  cpu: () => ({}),
  smoke: ({ distil, train, validate, calibrate, test, schedule }) => ({
    distil: distil && {
      ...distil,
      name: `${distil.name}.smoke`,
      rounds: [{ keep: 0.9, texts: 48 }],
      probes: 4,
      pairs: capped(distil.pairs, 16),
      sentences: {},
      validate: capped(distil.validate, 16),
    },
    train: capped(train, 16),
    validate: capped(validate, 16),
    calibrate: capped(calibrate, 16),
    test: capped(test, 16),
    schedule: { ...schedule, epochs: 1, batchSize: 8 },
    seeds: [1],
  }),
  gpu: ({ encoder, train, schedule }) => ({
    train: capped(train, ALL),
    freezeWords: false,
    seeds: [1, 2, 3, 4, 5],
    // The joint encoder gets the paper's own recipe.
    ...(encoder === 'joint' && {
      outlineVectors: 'backbone',
      schedule: { ...schedule, epochs: 4, batchSize: 8, backboneRate: 2e-5, headRate: 1e-4 },
    }),
  }),
};

/** The recipes above are written for `cpu`. Other profiles keep their checkpoints under names of their own. */
export function inProfile(recipe: Recipe, profile: Profile): Recipe {
  return {
    ...recipe,
    ...PROFILES[profile](recipe),
    name: profile === 'cpu' ? recipe.name : `${recipe.name}.${profile}`,
    after: recipe.after && inProfile(recipe.after, profile),
  };
}

export function fineTuningOf({ schedule }: Recipe, profile: Profile): FineTuning {
  const smoke = profile === 'smoke';
  return {
    schedule: { ...schedule, epochs: smoke ? 1 : 4, batchSize: 16, warmUp: 0.1 },
    keepReversals: { written: smoke ? 16 : 800 },
    seed: 1,
  };
}

/** The validation pairs on which the exported verifier is held against its original. */
export const VERIFIER_SAMPLE: Mix = { written: 300, parade: 100, qqp: 100, mrpc: 100, paws: 100, mqp: 100 };
