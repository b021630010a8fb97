import { type Tensor, tf } from '../tf.ts';
import { fused, hasKernels } from './fused.ts';
import { clipFactor, type Optimizer, zeroMoments } from './optimizer.ts';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;

/** Adam with decoupled weight decay, which spares biases and gains. */
export function adamW(parameters: Map<string, tf.Variable>, weightDecay: number): Optimizer {
  const moments = zeroMoments(parameters, ['mean', 'square']);

  // The kernel writes in place, and a variable shares its memory with the values that it started from.
  if (hasKernels()) for (const weight of parameters.values()) tf.tidy(() => weight.assign(weight.mul(1)));

  function update(gradients: Map<string, Tensor>, step: number, rateOf: (name: string) => number): void {
    const clip = clipFactor(gradients, step);
    // The moments are kept without their (1 − β) factors, which saves two passes over every weight.
    const meanScale = (1 - BETA1) / (1 - BETA1 ** step);
    const rootScale = Math.sqrt((1 - BETA2) / (1 - BETA2 ** step));

    for (const [name, unclipped] of gradients) {
      const weight = parameters.get(name) as tf.Variable;
      const [mean, square] = [moments.get(`mean/${name}`), moments.get(`square/${name}`)] as tf.Variable[];
      const rate = rateOf(name);
      const [epsilon, pace] = [EPSILON / rootScale, (rate * meanScale) / rootScale];
      const keep = weight.rank > 1 ? 1 - rate * weightDecay : 1;
      tf.tidy(() => {
        if (hasKernels())
          return fused('Adam', weight, mean, square, unclipped, [clip, BETA1, BETA2, epsilon, pace, keep]);
        const gradient = clip < 1 ? unclipped.mul(clip) : unclipped;
        mean.assign(mean.mul(BETA1).add(gradient));
        square.assign(square.mul(BETA2).add(gradient.square()));
        const change = mean.div(square.sqrt().add(epsilon)).mul(pace);
        weight.assign((keep < 1 ? weight.mul(keep) : weight).sub(change));
      });
    }
  }
  return { moments, update };
}
