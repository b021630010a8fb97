// A verifier's seven logits are an entailment model's three for each direction, then "the same". It starts either as
// an entailment model, or as a sentence encoder that reads both texts at once and gets the aligned head.
import { chunk } from 'es-toolkit/array';
import { MARKS } from '../../edge/core/models/knowing/marks.ts';
import { seededRandom } from '../../edge/core/random.ts';
import { alignedLayers, alignedPair, alignedParts, textVector } from './aligned.ts';
import { denseWeights, filled, type Ops, type States, uniform, type Weight } from './ops.ts';
import type { Pretrained } from './pretrained.ts';
import type { TransformerConfig } from './transformer.ts';

/** The class of an entailment model that each logit starts as. "The same" starts as entailment. */
const STARTS_AS = [0, 1, 2, 0, 1, 2, 1];
export const LOGITS = STARTS_AS.length;

/** Whether it started as a sentence encoder, and so reads a pair with marks. */
export const readsMarks = ({ family }: TransformerConfig): boolean => family !== 'deberta';

/** The logits of a pair that was encoded as one sequence. Each text is those states with a mask of its own. */
export function pairLogits<T>(o: Ops<T>, a: States<T>, b: States<T>): T {
  // The aligned pair is symmetric, and entailment is not.
  const direction = o.reshape(o.mul(o.sub(textVector(o, a), textVector(o, b)), 10), [0, -1]);
  return o.dense('head.classifier', o.concat([alignedPair(o, a, b).pair, direction], -1));
}

function fromEntailment({ weights }: Pretrained): [string, Weight][] {
  return ['head.classifier.kernel', 'head.classifier.bias'].map((name) => {
    const { data, shape } = weights.get(name) as Weight;
    const rows = chunk([...data], 3).flatMap((row) => STARTS_AS.map((column) => row[column]));
    return [name, { data: Float32Array.from(rows), shape: [...shape.slice(0, -1), LOGITS] }];
  });
}

function fromEncoder({ config: { width }, weights }: Pretrained): [string, Weight][] {
  const random = seededRandom(1);
  const plain = (weights.get('types') as Weight).data;
  const classifier = filled([alignedParts(width).size + width, LOGITS], () => 0.02 * (2 * random() - 1));
  return [
    ['types', filled([2 * MARKS, width], (at) => plain[at % width] + 0.02 * (2 * random() - 1))],
    ...Object.entries(alignedLayers(width)).flatMap(([name, shape]) => denseWeights(name, uniform(shape, random))),
    ...denseWeights('head.classifier', classifier),
  ];
}

export function withSevenLogits(model: Pretrained): Pretrained {
  const added = readsMarks(model.config) ? fromEncoder(model) : fromEntailment(model);
  return { ...model, weights: new Map([...model.weights, ...added]) };
}
