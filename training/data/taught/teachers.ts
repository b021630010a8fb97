// The frozen models that label pairs: a sentence encoder for the topic, and an entailment model read both ways.

import { logit, softmax } from '../../../edge/core/models/probability.ts';
import { cleanText } from '../../../edge/core/text/clean.ts';
import { createTokenizer, joined } from '../../../edge/core/text/tokenizer.ts';
import { fitWindow } from '../../../edge/core/text/window.ts';
import type { Pair } from '../../../edge/core/types.ts';
import { dot } from '../../../edge/core/vectors.ts';
import { inferRows } from '../../fit/infer.ts';
import { type Embed, sentenceEncoder } from '../../fit/sentence-encoder.ts';
import { loadPretrained } from '../../models/pretrained.ts';
import { classify, MAX_TOKENS } from '../../models/transformer.ts';
import type { Teaching } from '../corpora.ts';

/** What the teachers say of a pair. */
export interface Opinion {
  cosine: number;
  /** The logits of contradiction, entailment and neutral with `text_a` as the premise, and then with `text_b`. */
  inferences: number[];
}

export interface Teachers {
  embed: Embed;
  ask(title: string, pairs: readonly Pair[]): Promise<Opinion[]>;
}

export async function loadTeachers(names: Teaching['teachers']): Promise<Teachers> {
  const [embed, entailment] = [await sentenceEncoder(names.encoder), await loadPretrained(names.entailment)];
  const pieces = createTokenizer(entailment.tokenizer);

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
