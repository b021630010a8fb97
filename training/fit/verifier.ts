// From an entailment model to the verifier's float weights.

import { join } from 'node:path';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import type { Example } from '../data/example.ts';
import { messy } from '../data/messy.ts';
import { taughtPairs } from '../data/taught/teach.ts';
import type { Verifier } from '../export/verifier.ts';
import { lowerCaseVocabulary } from '../models/lower-case.ts';
import { loadPretrained } from '../models/pretrained.ts';
import { loadMix, termsOfVerifier } from '../recipes/mix.ts';
import type { VerifierRecipe, VerifierRound } from '../recipes/recipe.ts';
import { stageOf, type TrainingData } from './knowing.ts';
import { fitTask } from './loop.ts';
import { verifierTask, withSevenLogits } from './verifier-task.ts';

function someOf(taught: Example[], wanted: VerifierRound['taught']): Example[] {
  if (!wanted) return taught;
  return Object.entries(wanted).flatMap(([kind, most]) =>
    shuffled(
      taught.filter((pair) => pair.kind === kind),
      seededRandom(1),
    ).slice(0, most),
  );
}

export async function trainVerifier(recipe: VerifierRecipe, runs: string): Promise<Verifier> {
  const { backbone, pieces, teaching, rounds, validate } = recipe;
  const validation = [...(await loadMix(validate, 'validation')).values()];
  const taught = await taughtPairs(teaching, runs);
  let verifier: Verifier = {
    ...withSevenLogits(lowerCaseVocabulary(await loadPretrained(backbone), pieces)),
    backbone,
    teachers: Object.values(teaching.teachers),
    stages: [],
    terms: termsOfVerifier(recipe),
  };
  for (const round of rounds) {
    const sets = await Promise.all(round.train.map((mix) => loadMix(mix, 'train')));
    const labelled = sets.flatMap((mix) => [...mix.values()].flat());
    const train = messy([...labelled, ...someOf(taught, round.taught)], seededRandom(1));
    verifier = await teachVerifier(verifier, round, { train, validation }, runs);
  }
  return verifier;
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
