// From a pretrained backbone to a thinner one that stands in for it.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chunk } from 'es-toolkit/array';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { cleanText } from '../../edge/core/text/clean.ts';
import { createTokenizer, single } from '../../edge/core/text/tokenizer.ts';
import { readArticles } from '../knowledge/sources/sources.ts';
import type { Pretrained } from '../models/pretrained.ts';
import { loadMix } from '../recipes/mix.ts';
import type { Distillation } from '../recipes/recipe.ts';
import { tf, toTensor } from '../tf.ts';
import { distilTask, encoderProbe, type Lesson } from './distil-task.ts';
import { fitTask } from './loop.ts';
import { type Backbone, prune } from './prune.ts';
import { tfOps } from './tf-ops.ts';

const MAX_TOKENS = 96;
const PROBE_TEXTS = 8;
const SENTENCE_END = /(?<=[a-z)]{2}[.?!]) (?=[A-Z])/;

/** Sentences from the start of each article. */
async function sentencesOf(source: string, most: number): Promise<string[]> {
  const folder = join(process.env.KNOWING_DATA ?? '$KNOWING_DATA', 'knowledge', source);
  if (!existsSync(folder)) {
    console.error(`${folder} is missing, so the pruned model learns from less text, and will be the worse for it.`);
    return [];
  }
  const sentences: string[] = [];
  for await (const { text } of readArticles([folder])) {
    sentences.push(...text.split(SENTENCE_END, 4).filter(({ length }) => length >= 20 && length <= 240));
  }
  return shuffled(sentences, seededRandom(1)).slice(0, most);
}

/** Of the sets only training splits are read, and no label. */
async function lessonTexts({ pairs, repeats, sentences }: Distillation): Promise<string[]> {
  const examples = [...(await loadMix(pairs, 'train')).values()].flat();
  const own = [...new Set(examples.flatMap(({ text_a, text_b }) => [text_a, text_b]))];
  const parts = Array.from({ length: repeats }, () => own);
  for (const [source, most] of Object.entries(sentences)) parts.push(await sentencesOf(source, most));
  return parts.flat();
}

/** Runs each round, or picks up where an earlier call stopped. */
export async function distil(original: Pretrained, plan: Distillation, runs: string): Promise<Pretrained> {
  const tokenizer = createTokenizer(original.tokenizer);
  const idsOf = (text: string): number[] => single(tokenizer, tokenizer.encode(cleanText(text)).slice(0, MAX_TOKENS));
  const validation: Lesson['validation'] = [...(await loadMix(plan.validate, 'validation')).values()].map((set) =>
    set.map(({ text_a, text_b, label }) => ({ a: idsOf(text_a), b: idsOf(text_b), label })),
  );
  const unread = shuffled(await lessonTexts(plan), seededRandom(1));

  const parameters = new Map([...original.weights].map(([name, weight]) => [name, toTensor(weight)]));
  const teacher = { config: original.config, o: tfOps(parameters, true) };
  let student: Backbone = { config: { ...original.config, approximateGelu: true }, weights: original.weights };
  try {
    for (const [index, round] of plan.rounds.entries()) {
      const texts = unread.splice(0, round.texts).map(idsOf);
      const batches = chunk(texts, PROBE_TEXTS).slice(0, plan.probes);
      student = prune(
        student,
        batches.map((batch) => encoderProbe(student.config, batch)),
        round.keep,
      );
      const title = `Distilling, round ${index + 1} of ${plan.rounds.length}`;
      const { weights, history } = await fitTask(distilTask({ title, student, teacher, texts, validation }), {
        ...plan.schedule,
        seed: 1,
        checkpoint: join(runs, plan.name, `round-${index + 1}.safetensors`),
      });
      console.error(`Heads ${student.config.keptHeads}. Validation AUC of the cosine: ${history[0].toFixed(4)}`);
      student = { ...student, weights };
    }
    return { ...original, ...student };
  } finally {
    tf.dispose([...parameters.values()]);
  }
}
