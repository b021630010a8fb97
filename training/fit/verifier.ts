// From an entailment model to the verifier's float weights.
import { join } from 'node:path';
import { seededRandom } from '../../edge/core/random.ts';
import { messy } from '../data/messy.ts';
import { taughtPairs } from '../data/taught/teach.ts';
import type { Verifier } from '../export/verifier.ts';
import { lowerCaseVocabulary } from '../models/lower-case.ts';
import { loadPretrained } from '../models/pretrained.ts';
import { loadMix, termsOfMixes } from '../recipes/mix.ts';
import type { VerifierRecipe } from '../recipes/recipe.ts';
import { stageOf, type TrainingData } from './knowing.ts';
import { fitTask } from './loop.ts';
import { verifierTask, withSevenLogits } from './verifier-task.ts';

export async function trainVerifier(recipe: VerifierRecipe, runs: string): Promise<Verifier> {
  const { backbone, pieces, teaching, train, validate } = recipe;
  const labelled = [...(await loadMix(train, 'train')).values()].flat();
  const validation = [...(await loadMix(validate, 'validation')).values()];
  const examples = messy([...labelled, ...(await taughtPairs(teaching, runs))], seededRandom(1));
  const start = withSevenLogits(lowerCaseVocabulary(await loadPretrained(backbone), pieces));
  const untrained = {
    ...start,
    backbone,
    teachers: Object.values(teaching.teachers),
    stages: [],
    terms: termsOfMixes([train, validate], teaching),
  };
  return teachVerifier(untrained, recipe, { train: examples, validation }, runs);
}

export async function teachVerifier(
  start: Verifier,
  { name, schedule }: Pick<VerifierRecipe, 'name' | 'schedule'>,
  { train, validation }: TrainingData,
  runs: string,
): Promise<Verifier> {
  const task = verifierTask(`Training ${name}`, start, train, validation);
  const checkpoint = join(runs, name, 'seed-1.safetensors');
  const { weights, history } = await fitTask(task, { ...schedule, seed: 1, checkpoint });
  console.error(`Validation AUC by epoch: ${history.map((figure) => figure.toFixed(4)).join(', ')}`);
  return { ...start, weights, stages: [...start.stages, stageOf(name, 1, schedule, train)] };
}
