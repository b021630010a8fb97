import { type Tensor, tf } from '../tf.ts';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;
const MAX_GRADIENT_NORM = 1;

export interface AdamW {
  /** The running moments, for a checkpoint to save and restore. */
  readonly moments: Map<string, tf.Variable>;
  /** `step` counts from 1. Gradients are clipped together to norm 1. */
  update(gradients: Map<string, Tensor>, step: number, rateOf: (name: string) => number): void;
}

/** Adam with decoupled weight decay, which spares biases and gains. */
export function adamW(parameters: Map<string, tf.Variable>, weightDecay: number): AdamW {
  const moments = new Map<string, tf.Variable>();
  for (const [name, { shape }] of parameters) {
    for (const moment of ['mean', 'square'])
      moments.set(
        `${moment}/${name}`,
        tf.tidy(() => tf.variable(tf.zeros(shape), false)),
      );
  }

  function update(gradients: Map<string, Tensor>, step: number, rateOf: (name: string) => number): void {
    const norm = Math.sqrt(
      tf.tidy(() => tf.addN([...gradients.values()].map((one) => one.square().sum())).dataSync()[0]),
    );
    if (!Number.isFinite(norm)) throw new Error(`Training diverged at step ${step}. Lower the recipe's rates.`);
    const clip = Math.min(1, MAX_GRADIENT_NORM / norm);
    // The moments are kept without their (1 − β) factors, which saves two passes over every weight.
    const meanScale = (1 - BETA1) / (1 - BETA1 ** step);
    const rootScale = Math.sqrt((1 - BETA2) / (1 - BETA2 ** step));

    for (const [name, unclipped] of gradients) {
      const weight = parameters.get(name) as tf.Variable;
      const [mean, square] = [moments.get(`mean/${name}`), moments.get(`square/${name}`)] as tf.Variable[];
      const rate = rateOf(name);
      tf.tidy(() => {
        const gradient = clip < 1 ? unclipped.mul(clip) : unclipped;
        mean.assign(mean.mul(BETA1).add(gradient));
        square.assign(square.mul(BETA2).add(gradient.square()));
        const change = mean.div(square.sqrt().add(EPSILON / rootScale)).mul((rate * meanScale) / rootScale);
        weight.assign((weight.rank > 1 ? weight.mul(1 - rate * weightDecay) : weight).sub(change));
      });
    }
  }
  return { moments, update };
}
