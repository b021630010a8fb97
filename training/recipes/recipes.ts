import type { Teaching } from '../data/corpora.ts';
import { MULTI } from './multi.ts';
import {
  ALL,
  type FineTuning,
  type KnowledgeRecipe,
  type Mix,
  type Profile,
  type Recipe,
  type Thinning,
  type VerifierRecipe,
} from './recipe.ts';
import { TEACHING, VERIFIER, VERIFIER_SCHEDULE } from './verifier.ts';

/** The pack that every recipe retrieves from. */
export const DEFAULT_PACK = 'wikipedia';

/** Reversals and near-copies. They calibrate, but would cost the first stage its skill on unseen domains. */
const HARD_CASES: Mix = { written: 1500, 'in-context': 200, negation: 150, 'breaking-nli': 200 };

/** The small model on the research sets that the papers use. */
const research: Recipe = {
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

/** The same with less than half its backbone's multiplications. */
const pruned: Recipe = {
  ...research,
  name: 'knowing-bert-pruned',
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

export const TERM_PAIRS = { train: 14_000, validation: 1600, test: 1600 };

const KNOWLEDGE: KnowledgeRecipe = {
  name: 'knowledge',
  terms: TERM_PAIRS,
  held: {
    sets: { families: 4000, loose: ALL, contrasts: ALL, subjects: ALL, paws: 500 },
    teaching: { teachers: TEACHING.teachers, corpora: (VERIFIER.thinning as Thinning).corpora },
    pairs: 14_000,
  },
  schedule: { epochs: 20, batchSize: 256, backboneRate: 0, headRate: 8e-3, warmUp: 0.03, weightDecay: 0.01 },
};

/** The default. All that trains or calibrates it allows commercial use, and the research sets only measure it. */
const knowingBert: Recipe = {
  ...research,
  name: 'knowing-bert-open',
  blend: 0.3,
  train: { families: 8000, loose: ALL },
  taught: { teaching: TEACHING, pairs: 32_000 },
  knowledge: KNOWLEDGE,
  verifier: VERIFIER,
  // No pair of the first four is trained on, so they stand for unseen domains.
  validate: { natcs: 600, nlupp: 600, 'sgd-x': 600, intents: 600, loose: 600 },
  calibrate: {
    written: ALL,
    families: 600,
    paws: 600,
    'condaqa-edits': 200,
    'sgd-x': ALL,
    loose: ALL,
    natcs: 600,
    nlupp: 600,
    intents: 600,
    terms: ALL,
  },
  test: { ...research.test, advising: ALL, 'spider-syn': ALL, terms: ALL },
  schedule: { ...research.schedule, backboneRate: 4e-5, headRate: 3e-4 },
};

/** Two epochs of PARADE with the paper's encoder and rates: the same for every backbone. */
const paperSystem = (id: string, backbone: string): Recipe => ({
  ...research,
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

/** Other sets teach it questions and news, and cost it some of PARADE. */
const albertMixed: Recipe = {
  ...albertBase,
  name: 'knowing-albert',
  after: albertBase,
  train: { parade: 1600, qqp: 5000, paws: 2000, stsb: 1000, mrpc: 1300, mqp: 1000, sick: 500 },
  validate: { parade: 100, qqp: 100, paws: 100, mrpc: 100, mqp: 100 },
  schedule: { ...albertBase.schedule, epochs: 1, warmUp: 0.05 },
};

/** So it ends on PARADE, which also sets the level of its scores. */
const knowingAlbert: Recipe = {
  ...albertBase,
  name: 'knowing-albert-parade',
  id: 'knowing-albert',
  after: albertMixed,
  // A pair costs twelve times the default model's, so the samples are smaller.
  test: { ...research.test, mrpc: 200, qqp: 300, mqp: 200, paws: 200, banking77: 300 },
  schedule: { ...albertMixed.schedule, backboneRate: 1.5e-5 },
};

/** ALBERT in the default's place, on its open pairs, so that a business may run the A/B test. */
const openAlbert: Recipe = {
  ...knowingBert,
  name: 'knowing-albert-open',
  id: 'knowing-albert-open',
  backbone: albertBase.backbone,
  encoder: 'joint',
  blend: 1,
  knowledge: undefined,
  verifier: undefined,
  schedule: { ...albertBase.schedule, epochs: 1, warmUp: 0.05 },
};

export const RECIPES: Record<string, Recipe> = {
  'knowing-bert': knowingBert,
  'open-data': knowingBert,
  'knowing-bert-research': research,
  'knowing-albert': knowingAlbert,
  ...Object.fromEntries([MULTI, pruned, bertBase, albertBase, openAlbert].map((recipe) => [recipe.name, recipe])),
};

const capped = (mix: Mix, most: number): Mix => Object.fromEntries(Object.keys(mix).map((name) => [name, most]));

const nameIn = (name: string, profile: Profile): string => (profile === 'cpu' ? name : `${name}.${profile}`);

function aFewOf<T extends Pick<Teaching, 'corpora'>>(teaching: T): T {
  const few = Object.entries(teaching.corpora).map(([name, quota]) => [name, capped(quota as Mix, 2)]);
  return { ...teaching, corpora: Object.fromEntries(few) };
}

export function verifierInProfile(recipe: VerifierRecipe, profile: Profile): VerifierRecipe {
  const smoke = profile === 'smoke';
  const rounds = recipe.rounds.map(({ name, train, schedule, ...round }) => ({
    ...round,
    name: nameIn(name, profile),
    train: smoke ? train.map((mix) => capped(mix, 2)) : train,
    schedule: profile === 'gpu' ? { ...schedule, epochs: 3 } : schedule,
  }));
  const { thinning } = recipe;
  return {
    ...recipe,
    rounds,
    thinning: thinning && {
      ...(smoke ? { ...aFewOf(thinning), train: thinning.train.map((mix) => capped(mix, 2)) } : thinning),
      name: nameIn(thinning.name, profile),
    },
    ...(smoke && { teaching: aFewOf(recipe.teaching), validate: capped(recipe.validate, 8) }),
  };
}

const PROFILES: Record<Profile, (recipe: Recipe) => Partial<Recipe>> = {
  cpu: () => ({}),
  smoke: ({ distil, taught, knowledge, train, validate, calibrate, test, schedule }) => ({
    distil: distil && {
      ...distil,
      name: `${distil.name}.smoke`,
      rounds: [{ keep: 0.9, texts: 48 }],
      probes: 4,
      pairs: capped(distil.pairs, 16),
      sentences: {},
      validate: capped(distil.validate, 16),
    },
    taught: taught && { ...taught, teaching: aFewOf(taught.teaching) },
    knowledge: knowledge && {
      name: `${knowledge.name}.smoke`,
      terms: { train: 16, validation: 16, test: 16 },
      held: { sets: capped(knowledge.held.sets, 4), teaching: aFewOf(knowledge.held.teaching), pairs: 16 },
      schedule: { ...knowledge.schedule, epochs: 1 },
    },
    train: capped(train, 16),
    validate: capped(validate, 16),
    calibrate: capped(calibrate, 16),
    test: capped(test, 16),
    schedule: { ...schedule, epochs: 1, batchSize: 8 },
    seeds: [1],
  }),
  gpu: ({ encoder, vocabulary, taught, train, schedule }) => ({
    taught: taught && { ...taught, pairs: ALL },
    train: capped(train, ALL),
    // A cut vocabulary's table is the verifier's too.
    freezeWords: vocabulary !== undefined,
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
    name: nameIn(recipe.name, profile),
    verifier: recipe.verifier && verifierInProfile(recipe.verifier, profile),
    after: recipe.after && inProfile(recipe.after, profile),
  };
}

export function fineTuningOf({ schedule, languages }: Recipe, profile: Profile): FineTuning {
  const smoke = profile === 'smoke';
  return {
    schedule: { ...schedule, epochs: smoke ? 1 : 4, batchSize: 16, warmUp: 0.1 },
    verifierSchedule: { ...VERIFIER_SCHEDULE, epochs: smoke ? 1 : 2, batchSize: 16, backboneRate: 3e-5, warmUp: 0.1 },
    rehearse: { [languages ? 'multi-families' : 'families']: smoke ? 16 : ALL },
    keepReversals: { [languages ? 'multi-written' : 'written']: smoke ? 16 : 800 },
    seed: 1,
  };
}

/** What a model is calibrated and measured on when only its verifier has changed. */
export function refitMixes(id: string, profile: Profile): Pick<Recipe, 'calibrate' | 'test'> {
  const { calibrate, test } = inProfile(Object.hasOwn(RECIPES, id) ? RECIPES[id] : knowingBert, profile);
  return { calibrate, test };
}

/** Another backbone is trained whole: a plan of pruning suits the model that it was made for. */
export const onBackbone = (recipe: Recipe, backbone: string): Recipe => ({
  ...recipe,
  backbone,
  distil: undefined,
  name: `${recipe.name}.${backbone.replace(/\W+/g, '-')}`,
  after: recipe.after && onBackbone(recipe.after, backbone),
});
