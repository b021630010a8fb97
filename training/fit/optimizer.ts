import { type Tensor, tf } from '../tf.ts';
import { fused, hasKernels } from './fused.ts';

const MAX_GRADIENT_NORM = 1;

export interface Optimizer {
  /** The running moments, for a checkpoint to save and restore. */
  readonly moments: Map<string, tf.Variable>;
  /** `step` counts from 1. Gradients are clipped together to norm 1. */
  update(gradients: Map<string, Tensor>, step: number, rateOf: (name: string) => number): void;
}

/** A variable `<kind>/<name>` for each kind and parameter. */
export function zeroMoments(parameters: Map<string, tf.Variable>, kinds: string[]): Map<string, tf.Variable> {
  const moments = new Map<string, tf.Variable>();
  for (const [name, { shape }] of parameters) {
    for (const kind of kinds)
      moments.set(
        `${kind}/${name}`,
        tf.tidy(() => tf.variable(tf.zeros(shape), false)),
      );
  }
  return moments;
}

export function clipFactor(gradients: Map<string, Tensor>, step: number): number {
  const squares = (one: Tensor): Tensor => (hasKernels() ? fused('SumOfSquares', one)[0] : one.square().sum());
  const norm = Math.sqrt(tf.tidy(() => tf.addN([...gradients.values()].map(squares)).dataSync()[0]));
  if (!Number.isFinite(norm)) throw new Error(`Training diverged at step ${step}. Lower the recipe's rates.`);
  return Math.min(1, MAX_GRADIENT_NORM / norm);
}
