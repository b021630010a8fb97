// The frozen models that label pairs: a sentence encoder for the topic, and an entailment model read both ways.

import { logit, softmax } from '../../../edge/core/models/probability.ts';
import { cleanText } from '../../../edge/core/text/clean.ts';
import { createTokenizer, joined, single } from '../../../edge/core/text/tokenizer.ts';
import { fitWindow } from '../../../edge/core/text/window.ts';
import type { Pair } from '../../../edge/core/types.ts';
import { dot } from '../../../edge/core/vectors.ts';
import { inferRows } from '../../fit/infer.ts';
import { textVector } from '../../models/aligned.ts';
import { loadPretrained } from '../../models/pretrained.ts';
import { classify, MAX_TOKENS, transformer } from '../../models/transformer.ts';
import type { Teaching } from '../corpora.ts';

/** What the teachers say of a pair. */
export interface Opinion {
  cosine: number;
  /** The logits of contradiction, entailment and neutral with `text_a` as the premise, and then with `text_b`. */
  inferences: number[];
}

export interface Teachers {
  embed(title: string, texts: readonly string[]): Promise<Float32Array[]>;
  ask(title: string, pairs: readonly Pair[]): Promise<Opinion[]>;
}

export async function loadTeachers(names: Teaching['teachers']): Promise<Teachers> {
  const [encoder, entailment] = [await loadPretrained(names.encoder), await loadPretrained(names.entailment)];
  const [words, pieces] = [createTokenizer(encoder.tokenizer), createTokenizer(entailment.tokenizer)];
  const vectors = new Map<string, Float32Array>();

  async function embed(title: string, texts: readonly string[]): Promise<Float32Array[]> {
    const missing = [...new Set(texts)].filter((text) => !vectors.has(text));
    const sequences = missing.map((text) => single(words, words.encode(cleanText(text)).slice(0, MAX_TOKENS - 2)));
    const fresh = await inferRows(title, encoder.weights, sequences, (o, tokens) =>
      textVector(o, { states: transformer(o, encoder.config, tokens), mask: tokens.mask }),
    );
    for (const [index, text] of missing.entries()) vectors.set(text, fresh[index]);
    return texts.map((text) => vectors.get(text) as Float32Array);
  }

  async function ask(title: string, pairs: readonly Pair[]): Promise<Opinion[]> {
    const texts = pairs.flatMap(({ text_a, text_b }) => [text_a, text_b]);
    const embedded = await embed(`${title}, topics`, texts);
    const sequences = pairs.flatMap(({ text_a, text_b }) => {
      const { a, b } = fitWindow(pieces.encode(cleanText(text_a)), pieces.encode(cleanText(text_b)), MAX_TOKENS - 3);
      return [joined(pieces, a, b), joined(pieces, b, a)];
    });
    const logits = await inferRows(title, entailment.weights, sequences, (o, tokens) =>
      classify(o, entailment.config, tokens),
    );
    return pairs.map((_, index) => ({
      cosine: dot(embedded[2 * index], embedded[2 * index + 1]),
      inferences: [...logits[2 * index], ...logits[2 * index + 1]],
    }));
  }
  return { embed, ask };
}

/** The teachers' logit of "the same". Cosine may say no and can hardly say yes, since a reversal gets its highest scores. */
export function teachersLogit({ cosine, inferences }: Opinion): number {
  const [forward, backward] = [softmax(inferences.slice(0, 3)), softmax(inferences.slice(3))];
  const topic = Math.min(1, 10 * (cosine - 0.72));
  return topic + 0.6 * logit(Math.sqrt(forward[1] * backward[1])) - 1.5 * Math.min(forward[0], backward[0]) + 1.3;
}
