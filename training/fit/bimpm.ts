// From a Chinese recipe to trained float weights.
import { join } from 'node:path';
import { createSpeller, FIRST_ID, type Vocabulary } from '../../edge/core/models/bimpm/words.ts';
import { seededRandom } from '../../edge/core/random.ts';
import { simplifiedForms } from '../data/chinese/simplified.ts';
import { alphabetOf, createTally } from '../data/chinese/tally.ts';
import type { Example } from '../data/example.ts';
import { dequantize, quantize } from '../export/quantize.ts';
import { initialBimpm } from '../models/bimpm.ts';
import type { Weights } from '../models/ops.ts';
import type { BimpmRecipe } from '../recipes/chinese.ts';
import { addElmo, type Bimpm, bimpmTask, type SentencePair, sentencePairs, sentencesIn } from './bimpm-task.ts';
import { fingerprintOf } from './checkpoint.ts';
import type { Elmo } from './elmo.ts';
import { fitTask } from './loop.ts';

export interface TrainedRun {
  name: string;
  weights: Weights;
  /** The best validation F1 after each epoch. The weights are those of the highest. */
  history: number[];
}

export interface TrainedBimpm extends Bimpm {
  vocabulary: Vocabulary;
  elmo?: Elmo;
  runs: TrainedRun[];
  validation: SentencePair[];
}

/** Without ELMo: what is in two or more of the training sentences. The rest teaches the model what unknown looks like. */
function ownVocabulary(pairs: SentencePair[]): Omit<Vocabulary, 'simplified'> {
  const [words, characters] = [createTally(), createTally()];
  for (const sentence of sentencesIn(pairs)) {
    for (const word of new Set(sentence.words)) words.add(word);
    for (const character of new Set(sentence.words.join(''))) characters.add(character);
  }
  const [commonWords, commonCharacters] = [words, characters].map((tally) =>
    tally.commonest().filter(([, count]) => count > 1),
  );
  return { words: commonWords.map(([word]) => word), characters: alphabetOf(commonCharacters, Infinity) };
}

/** Trains each of the recipe's runs, or picks up where an earlier call stopped. Without `elmo`, words get plain vectors. */
export async function trainBimpm(
  recipe: BimpmRecipe,
  examples: Record<'train' | 'validation', Example[]>,
  elmo: Elmo | undefined,
  folder: string,
): Promise<TrainedBimpm> {
  const simplified = elmo?.simplified ?? simplifiedForms();
  const [train, validation] = [examples.train, examples.validation].map((some) => sentencePairs(some, simplified));
  const vocabulary = { simplified, ...(elmo ? { characters: elmo.characters, words: [] } : ownVocabulary(train)) };
  const config = { ...recipe.config, words: elmo?.config ?? (recipe.words as number) };
  const model = { config, speller: createSpeller(vocabulary) };
  // The export's ELMo is int8, so that is the one to train on.
  if (elmo) addElmo(sentencesIn([...train, ...validation]), dequantize(quantize(elmo.weights)), model.speller);

  const sizes = { characters: FIRST_ID + vocabulary.characters.length, words: FIRST_ID + vocabulary.words.length };
  const identity = fingerprintOf(vocabulary, elmo?.weights ?? new Map());
  const runs: TrainedRun[] = [];
  for (const [name, run] of Object.entries(recipe.runs)) {
    const initial = initialBimpm(config, sizes, seededRandom(run.seed));
    const title = `Training ${recipe.name}, ${name}`;
    const implying = recipe.implied ? { share: recipe.implied, seed: run.seed } : undefined;
    const task = bimpmTask(model, { title, initial, dropout: recipe.dropout, train, implying, validation, identity });
    const onEpoch = async ({ history }: { history: number[] }): Promise<void> =>
      console.error(`\nValidation F1 by epoch: ${history.map((figure) => figure.toFixed(4)).join(', ')}`);
    const checkpoint = join(folder, implying ? `${recipe.name}-implied` : recipe.name, `${name}.safetensors`);
    runs.push({ name, ...(await fitTask(task, { ...run, checkpoint, onEpoch })) });
  }
  return { ...model, vocabulary, elmo, runs, validation };
}
