// Distillation as a task for the loop: a small encoder learns to give a larger one's states.
import { chunk } from 'es-toolkit/array';
import { auc } from '../../edge/evaluation/thresholds.ts';
import { textVector } from '../models/aligned.ts';
import { type Ops, type States, unit } from '../models/ops.ts';
import { type TransformerConfig, transformer } from '../models/transformer.ts';
import { type Tensor, tf } from '../tf.ts';
import type { Task } from './loop.ts';
import type { Backbone, Probe } from './prune.ts';
import { packTokens } from './tf-ops.ts';

export interface Lesson {
  title: string;
  student: Backbone;
  teacher: { config: TransformerConfig; o: Ops<Tensor> };
  /** Token ids, with `[CLS]` and `[SEP]`. */
  texts: number[][];
  /** A list for each data set. */
  validation: { a: number[]; b: number[]; label: 0 | 1 }[][];
}

function encode(o: Ops<Tensor>, config: TransformerConfig, texts: number[][]): Required<States<Tensor>> {
  const tokens = packTokens(texts.map((ids) => ({ ids })));
  return { states: transformer(o, config, tokens), mask: tokens.mask as Tensor };
}

/** An encoder's outputs are its tokens' states and each text's vector. */
export const encoderProbe =
  (config: TransformerConfig, texts: number[][]): Probe =>
  (o) => {
    const tokens = packTokens(texts.map((ids) => ({ ids })));
    const states = transformer(o, config, tokens);
    const ofTokens = unit(o, tokens.unpad(states)).mul(Math.sqrt(texts.length / tokens.ids.size));
    return [ofTokens, textVector(o, { states, mask: tokens.mask })];
  };

/** The AUC of the encoder's cosine on each set. */
export function cosineAucs(o: Ops<Tensor>, config: TransformerConfig, sets: Lesson['validation']): number[] {
  return sets.map((set) =>
    auc(
      chunk(set, 32).flatMap((pairs) => {
        const texts = [...pairs.map(({ a }) => a), ...pairs.map(({ b }) => b)];
        const cosines = tf.tidy(() => {
          const [u, v] = tf.split(textVector(o, encode(o, config, texts)), 2);
          return u.mul(v).sum(-1).dataSync();
        });
        return pairs.map(({ label }, index) => ({ score: cosines[index], label }));
      }),
    ),
  );
}

/** The head reads each token's state and the text's vector, so the loss is the relative error of both. */
export function distilTask({ title, student, teacher, texts, validation }: Lesson): Task<number[]> {
  return {
    title,
    initial: student.weights,
    frozen: [],
    items: texts,
    lengthOf: ({ length }) => length,
    maxArea: 4096,
    identity: [student.config, teacher.config, texts],
    loss(o, batch) {
      const [wanted, given] = [encode(teacher.o, teacher.config, batch), encode(o, student.config, batch)];
      const squares = (x: Tensor): Tensor => x.square().sum(-1).mul(given.mask).sum();
      const ofTokens = squares(given.states.sub(wanted.states)).div(squares(wanted.states));
      return ofTokens.add(textVector(o, given).sub(textVector(o, wanted)).square().sum(-1).mean());
    },
    validate: (o) => cosineAucs(o, student.config, validation).reduce((a, b) => a + b) / validation.length,
  };
}
