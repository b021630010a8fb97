// From a pretrained model to the verifier's float weights.

import { join } from 'node:path';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import type { Teaching } from '../data/corpora.ts';
import type { Example } from '../data/example.ts';
import { messy } from '../data/messy.ts';
import { aimedAt, drawnPairs, judgedBy, taughtPairs } from '../data/taught/teach.ts';
import type { Verifier } from '../export/verifier.ts';
import { withSevenLogits } from '../models/verifier.ts';
import { loadMix, loadTraining, termsOfVerifier } from '../recipes/mix.ts';
import type { Thinning, VerifierRecipe, VerifierRound } from '../recipes/recipe.ts';
import { loadBackbone } from './backbone.ts';
import type { TrainingData } from './knowing.ts';
import { fitTask } from './loop.ts';
import { prune } from './prune.ts';
import { stageOf } from './stage.ts';
import { verifierProbes, verifierTask } from './verifier-task.ts';

/** How many pairs decide what to prune. */
const PROBE_PAIRS = 1200;

/** Deals the teachers' pairs out by kind, so that a round gets those that no round before it was dealt. */
function dealer(taught: Example[]): (wanted: VerifierRound['taught']) => Example[] {
  const kinds = Map.groupBy(shuffled(taught, seededRandom(1)), ({ kind }) => kind);
  return (wanted) =>
    wanted ? Object.entries(wanted).flatMap(([kind, most]) => kinds.get(kind)?.splice(0, most) ?? []) : taught;
}

export async function trainVerifier(recipe: VerifierRecipe, runs: string): Promise<Verifier> {
  const { id, backbone, vocabulary, teaching, rounds, validate } = recipe;
  const validation = [...(await loadMix(validate, 'validation')).values()];
  const deal = dealer(await taughtPairs(teaching, runs));
  let verifier: Verifier = {
    ...withSevenLogits(await loadBackbone(backbone, vocabulary)),
    id,
    backbone,
    teachers: teaching.verifierIn ? ['artifacts/models/verifier'] : Object.values(teaching.teachers),
    stages: [],
    terms: termsOfVerifier(recipe),
  };
  for (const round of rounds) {
    const train = messy([...(await loadTraining(round.train)), ...deal(round.taught)], seededRandom(1));
    verifier = await teachVerifier(pruned(verifier, train, round.keep), round, { train, validation }, runs);
  }
  return recipe.thinning ? thin(verifier, recipe.thinning, teaching, validation, runs) : verifier;
}

/** The whole verifier labels clean pairs, and the pruned one gets them messy. Labels that the pairs came with count too. */
export async function thin(
  whole: Verifier,
  plan: Thinning,
  { teachers }: Teaching,
  validation: Example[][],
  runs: string,
): Promise<Verifier> {
  const drawn = await drawnPairs({ teachers, corpora: plan.corpora }, runs);
  const pairs = [...(await loadTraining(plan.train)), ...drawn];
  const labelled = await judgedBy(whole, plan.name, pairs, runs);
  const copies = labelled.map(({ prior, ...pair }) => (prior === undefined ? pair : aimedAt(pair, pair.inferences[6])));
  const train = messy(copies, seededRandom(1));
  return teachVerifier(pruned(whole, train, plan.keep), plan, { train, validation }, runs);
}

function pruned(whole: Verifier, train: Example[], keep?: number): Verifier {
  if (keep === undefined) return whole;
  const sample = shuffled(train, seededRandom(1)).slice(0, PROBE_PAIRS);
  return { ...whole, ...prune(whole, verifierProbes(whole, sample), keep) };
}

export async function teachVerifier(
  start: Verifier,
  { name, schedule }: Pick<VerifierRound, 'name' | 'schedule'>,
  { train, validation }: TrainingData,
  runs: string,
): Promise<Verifier> {
  const task = verifierTask(`Training ${name}`, start, train, validation);
  const checkpoint = join(runs, name, 'seed-1.safetensors');
  const { weights, history } = await fitTask(task, { ...schedule, seed: 1, checkpoint });
  console.error(`Validation AUC by epoch: ${history.map((figure) => figure.toFixed(4)).join(', ')}`);
  return { ...start, weights, stages: [...start.stages, stageOf(name, 1, schedule, train)] };
}
