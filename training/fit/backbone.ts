// The pretrained model that a recipe starts from.
import { cleanText } from '../../edge/core/text/clean.ts';
import { loadTranslated } from '../data/corpora.ts';
import { cutVocabulary } from '../models/cut-vocabulary.ts';
import { loadPretrained, type Pretrained } from '../models/pretrained.ts';
import { loadTraining } from '../recipes/mix.ts';
import type { Vocabulary } from '../recipes/recipe.ts';

async function textsOf({ corpora, sets }: NonNullable<Vocabulary['countedIn']>): Promise<string[]> {
  const translated = (await Promise.all(corpora.map((name) => loadTranslated(name)))).flat().map(({ text }) => text);
  const paired = (await loadTraining([sets])).flatMap(({ text_a, text_b }) => [text_a, text_b]);
  return [...new Set([...translated, ...paired])].map(cleanText);
}

export async function loadBackbone(source: string, vocabulary?: Vocabulary): Promise<Pretrained> {
  const model = await loadPretrained(source);
  return vocabulary
    ? cutVocabulary(model, vocabulary, vocabulary.countedIn && (await textsOf(vocabulary.countedIn)))
    : model;
}
