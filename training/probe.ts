// Takes a few steps with all the kinds of work that training does, and prints what it computed as JSON. On a GPU some
// kernels are compiled only when they first run, so that TensorFlow loads does not show that it can train.
import { seededRandom } from '../edge/core/random.ts';
import { adadelta } from './fit/adadelta.ts';
import { adamW } from './fit/adamw.ts';
import { packTokens, tfOps } from './fit/tf-ops.ts';
import { packSequences } from './fit/tf-sequences.ts';
import { randomTransformer } from './models/random-transformer.ts';
import { initializer, lastStates } from './models/sequences.ts';
import { transformer } from './models/transformer.ts';
import { tf, toTensor } from './tf.ts';

export interface ProbeResult {
  usesGpu: boolean;
  /** Of every weight, before the first step. */
  gradients: number[];
  /** Before each optimiser's step, and after the last. */
  losses: number[];
}

const [WORDS, WIDTH, STATES] = [50, 32, 16];
const LENGTHS = [5, 9, 14];

const random = seededRandom(1);
const { config, weights } = randomTransformer({ family: 'bert', words: WORDS, width: WIDTH }, random);
const head = initializer(random);
for (const direction of ['forward', 'backward']) head.lstm(`lstm.${direction}`, WIDTH, STATES);
head.dense('classes', 2 * STATES, LENGTHS.length);
const parameters = new Map([...weights, ...head.weights].map(([name, one]) => [name, tf.variable(toTensor(one))]));
const o = tfOps(parameters, true);

/** A transformer's states go through LSTMs, which must tell the sequences apart. */
function loss(): tf.Scalar {
  const tokens = packTokens(
    LENGTHS.map((length) => ({ ids: Array.from({ length }, (_, at) => (7 * at + length) % WORDS) })),
  );
  const rows = tokens.unpad(transformer(o, config, tokens));
  const shares = o.softmax(o.dense('classes', lastStates(o, packSequences(o, LENGTHS), 'lstm', rows)));
  return shares.log().mul(tf.eye(LENGTHS.length)).sum().neg().asScalar();
}

function differentiate(): Map<string, tf.Tensor> {
  const { grads } = tf.variableGrads(loss, [...parameters.values()]);
  return new Map([...parameters].map(([name, weight]) => [name, grads[weight.name]]));
}

const result: ProbeResult = {
  usesGpu: (tf.backend() as { isUsingGpuDevice?: boolean }).isUsingGpuDevice === true,
  gradients: [...differentiate().values()].flatMap((one) => [...one.dataSync()]),
  losses: [loss().dataSync()[0]],
};
for (const [optimizer, rate] of [[adamW, 0.002] as const, [adadelta, 1] as const]) {
  optimizer(parameters, 0.01).update(differentiate(), 1, () => rate);
  result.losses.push(loss().dataSync()[0]);
}
console.log(JSON.stringify(result));
