// A task that is learned in moments: y = 3x − 1. Run as a script, it is killed in the middle of a run.
import { fitTask } from '../../../training/fit/loop.ts';
import { tf } from '../../../training/tf.ts';

const zero = (shape) => ({ shape, data: new Float32Array(1) });

export function lineTask(onStep = () => {}) {
  const items = Array.from({ length: 40 }, (_, index) => index / 20 - 1);
  const error = (o, xs) => {
    const x = tf.tensor(xs, [xs.length, 1]);
    return o.dense('head.line', x).add(o.weight('offset')).sub(x.mul(3).sub(1)).square().mean();
  };
  return {
    title: 'line',
    initial: new Map([
      ['head.line.kernel', zero([1, 1])],
      ['head.line.bias', zero([1])],
      ['offset', zero([1])],
    ]),
    frozen: ['offset'],
    items,
    lengthOf: Math.abs,
    identity: items,
    loss(o, batch, random) {
      onStep();
      return error(o, batch).mul(1 + random());
    },
    validate: (o) => tf.tidy(() => -error(o, items).dataSync()[0]),
  };
}

export const RUN = { epochs: 8, batchSize: 4, backboneRate: 0, headRate: 0.2, warmUp: 0.1, weightDecay: 0, seed: 1 };

if (import.meta.main) {
  let steps = 0;
  const die = () => ++steps === 35 && process.kill(process.pid, 'SIGKILL');
  await fitTask(lineTask(die), { ...RUN, checkpoint: process.argv[2], checkpointSeconds: 0 });
}
