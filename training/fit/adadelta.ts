import { type Tensor, tf } from '../tf.ts';
import { clipFactor, type Optimizer, zeroMoments } from './optimizer.ts';

const RHO = 0.95;
const EPSILON = 1e-8;

/** Adadelta (Zeiler, 2012), with TensorFlow's constants and its learning rate, which scales each change. */
export function adadelta(parameters: Map<string, tf.Variable>, weightDecay: number): Optimizer {
  const moments = zeroMoments(parameters, ['square', 'change']);

  function update(gradients: Map<string, Tensor>, step: number, rateOf: (name: string) => number): void {
    const clip = clipFactor(gradients, step);
    // The moments are kept without their (1 − ρ) factor, which cancels.
    const epsilon = EPSILON / (1 - RHO);
    for (const [name, unclipped] of gradients) {
      const weight = parameters.get(name) as tf.Variable;
      const [square, changes] = [moments.get(`square/${name}`), moments.get(`change/${name}`)] as tf.Variable[];
      const rate = rateOf(name);
      tf.tidy(() => {
        const gradient = clip < 1 ? unclipped.mul(clip) : unclipped;
        square.assign(square.mul(RHO).add(gradient.square()));
        const change = changes.add(epsilon).div(square.add(epsilon)).sqrt().mul(gradient);
        changes.assign(changes.mul(RHO).add(change.square()));
        const decayed = weight.rank > 1 && weightDecay > 0 ? weight.mul(1 - rate * weightDecay) : weight;
        weight.assign(decayed.sub(change.mul(rate)));
      });
    }
  }
  return { moments, update };
}
