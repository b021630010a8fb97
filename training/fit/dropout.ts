import { type Random, seededRandom } from '../../edge/core/random.ts';
import { type Tensor, tf } from '../tf.ts';

const STARTS = 2 ** 20;

/** Zeroes a share `rate` of the values and scales up the rest. `random` decides which, so a resumed run repeats itself. */
export function createDropout(rate: number): (x: Tensor, random: Random) => Tensor {
  // Drawing a number for every value would take as long as the layer. A mask is a random stretch of one long one.
  let pool = new Float32Array(0);
  return (x, random) => {
    if (pool.length < STARTS + x.size) {
      const draw = seededRandom(1);
      pool = new Float32Array(STARTS + 2 * x.size).map(() => (draw() < rate ? 0 : 1 / (1 - rate)));
    }
    const start = Math.floor(random() * STARTS);
    return x.mul(tf.tensor(pool.subarray(start, start + x.size), x.shape));
  };
}
