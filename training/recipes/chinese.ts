import type { CorpusPlan } from '../data/chinese/corpus.ts';
import type { Schedule } from '../fit/schedule.ts';
import type { BimpmConfig, Layer } from '../models/bimpm.ts';
import type { ElmoConfig } from '../models/elmo.ts';
import type { Profile } from './recipe.ts';

export interface ElmoRecipe {
  /** Names its checkpoints. */
  name: string;
  config: ElmoConfig;
  /** How many characters it knows, how many words it predicts, and how many of those a step draws. */
  characters: number;
  predicted: number;
  sampled: number;
  corpus: Omit<CorpusPlan, 'sources'>;
  /** Over the whole corpus. */
  passes: number;
  /** Ends the passes early, with the first shard that reaches it. */
  mostWords?: number;
  /** Its checkpoint's file, beside that of a shorter recipe of the same name. @default 'seed-1' */
  checkpoint?: string;
  /** A batch is of sentences, and an epoch is one shard. */
  schedule: Omit<Schedule, 'epochs'>;
}

export interface BimpmRecipe {
  /** Names its checkpoints. */
  name: string;
  /** The id of the model that it makes. */
  id: string;
  /** How ELMo is pre-trained, or the width of plain word vectors. */
  words: ElmoRecipe | number;
  config: Omit<BimpmConfig, 'words'>;
  dropout: { rate: number; after: Layer[] };
  /** The most pairs to take from each split. */
  pairs: number;
  /** The share of an epoch's texts that give way to another which the training pairs imply to mean the same. */
  implied?: number;
  runs: Record<string, Schedule & { seed: number }>;
  /** Whether all the runs are exported, to vote, or only the best on validation. */
  vote: boolean;
}

const atRate = (rate: number): Pick<Schedule, 'backboneRate' | 'headRate'> => ({ backboneRate: rate, headRate: rate });

export const ELMO: Record<Profile, ElmoRecipe> = {
  smoke: {
    name: 'elmo-zh.smoke',
    config: { embedding: 8, filters: 16, cells: 16, width: 8 },
    characters: 1500,
    predicted: 200,
    sampled: 16,
    corpus: { shardWords: 20_000, heldOut: 16, fileWords: 1000 },
    passes: 1,
    schedule: { batchSize: 64, ...atRate(1e-2), warmUp: 0.1, weightDecay: 0 },
  },
  cpu: {
    name: 'elmo-zh',
    config: { embedding: 64, filters: 192, cells: 192, width: 128 },
    characters: 5000,
    predicted: 16_000,
    sampled: 384,
    corpus: { shardWords: 1_000_000, heldOut: 600 },
    passes: 1,
    checkpoint: 'whole',
    schedule: { batchSize: 128, ...atRate(4e-3), warmUp: 0.003, weightDecay: 0 },
  },
  gpu: {
    name: 'elmo-zh.gpu',
    config: { embedding: 128, filters: 1024, cells: 2048, width: 512 },
    characters: 12_000,
    predicted: 150_000,
    sampled: 8192,
    corpus: { shardWords: 5_000_000, heldOut: 2000 },
    passes: 3,
    schedule: { batchSize: 512, ...atRate(1e-3), warmUp: 0.005, weightDecay: 0 },
  },
};

/** The paper's three runs: Adam once, and Adadelta twice. */
function threeRuns(epochs: number, batchSize: number, adamRate: number, adadeltaRate = 3): BimpmRecipe['runs'] {
  const shared = { epochs, batchSize, warmUp: 0.03, weightDecay: 0 };
  const adadelta = { ...shared, optimizer: 'adadelta', ...atRate(adadeltaRate) } as const;
  return {
    adam: { ...shared, ...atRate(adamRate), seed: 1 },
    'adadelta-1': { ...adadelta, seed: 2 },
    'adadelta-2': { ...adadelta, seed: 3 },
  };
}

/** A third of the text for ELMo, and BQ's pairs as they are. */
const quick: BimpmRecipe = {
  name: 'bimpm-zh',
  id: 'bimpm-zh-quick',
  words: { ...ELMO.cpu, mostWords: 6_500_000, checkpoint: undefined },
  config: {
    characterEmbedding: 20,
    characterSize: 50,
    size: 100,
    perspectives: 20,
    matchings: ['full', 'attentive', 'max-attentive'],
  },
  dropout: { rate: 0.5, after: ['highway', 'aggregation', 'prediction'] },
  pairs: Number.POSITIVE_INFINITY,
  runs: threeRuns(5, 128, 2e-3),
  vote: false,
};

/** At the paper's rate, Adadelta would need many more epochs. */
const RUNS = threeRuns(6, 128, 2e-3, 15);

const bimpmZh: BimpmRecipe = {
  ...quick,
  id: 'bimpm-zh',
  words: ELMO.cpu,
  implied: 0.5,
  runs: { ...RUNS, 'adadelta-2': { ...RUNS['adadelta-2'], epochs: 7, weightDecay: 1e-5 } },
};

const withoutElmo: BimpmRecipe = {
  ...quick,
  name: 'bimpm-zh-plain',
  id: 'bimpm-zh-plain',
  words: 256,
  runs: { adam: threeRuns(8, 128, 2e-3).adam },
};

/** The model of Wang et al. (2017). */
const original: BimpmRecipe = {
  ...withoutElmo,
  name: 'bimpm-zh-original',
  id: 'bimpm-zh-original',
  config: { ...quick.config, matchings: ['full', 'max-pooling', 'attentive', 'max-attentive'] },
};

/** The vote has the single model's checkpoints, so after one the other only exports. */
const vote: BimpmRecipe = { ...bimpmZh, id: 'bimpm-zh-vote', vote: true };

export const BIMPM_RECIPES: Record<string, BimpmRecipe> = Object.fromEntries(
  [bimpmZh, vote, quick, withoutElmo, original].map((recipe) => [recipe.id, recipe]),
);

const sameRuns = ({ runs }: BimpmRecipe, others: BimpmRecipe['runs']): BimpmRecipe['runs'] =>
  Object.fromEntries(Object.keys(runs).map((name) => [name, others[name]]));

const PROFILES: Record<Exclude<Profile, 'cpu'>, (recipe: BimpmRecipe) => Partial<BimpmRecipe>> = {
  smoke: (recipe) => ({
    config: { ...recipe.config, characterSize: 8, size: 12, perspectives: 4 },
    pairs: 64,
    implied: undefined,
    runs: sameRuns(recipe, threeRuns(1, 16, 2e-3)),
  }),
  // The paper's own settings.
  gpu: (recipe) => ({
    implied: undefined,
    config: { ...recipe.config, characterSize: 100 },
    dropout: { rate: 0.5, after: ['words', 'highway', 'context', 'matching', 'aggregation', 'prediction'] },
    runs: sameRuns(recipe, threeRuns(40, 64, 5e-4)),
  }),
};

/** The recipes above are written for `cpu`. Other profiles keep their checkpoints under names of their own. */
export function bimpmInProfile(recipe: BimpmRecipe, profile: Profile): BimpmRecipe {
  if (profile === 'cpu') return recipe;
  return {
    ...recipe,
    ...PROFILES[profile](recipe),
    name: `${recipe.name}.${profile}`,
    words: typeof recipe.words === 'number' ? recipe.words : ELMO[profile],
  };
}

export function withRuns(recipe: BimpmRecipe, names = Object.keys(recipe.runs)): BimpmRecipe {
  const runs = Object.entries(recipe.runs).filter(([name]) => names.includes(name));
  const all = Object.keys(recipe.runs).join(', ');
  if (runs.length < new Set(names).size) throw new Error(`${recipe.id} has only these runs: ${all}. Leave --run out.`);
  if (recipe.vote && runs.length < Object.keys(recipe.runs).length)
    throw new Error(`${recipe.id} needs all of its runs: ${all}. Leave --run out.`);
  return { ...recipe, runs: Object.fromEntries(runs) };
}
