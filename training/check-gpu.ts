// The training half of `npm run check:gpu`: a small BERT's loss and gradients on the GPU against the CPU's.
import { seededRandom } from '../edge/core/random.ts';
import { packTokens, tfOps } from './fit/tf-ops.ts';
import { randomTransformer } from './models/random-transformer.ts';
import { transformer } from './models/transformer.ts';
import { isNative, tf, toTensor } from './tf.ts';

/** Loose enough for TensorFloat-32, which newer GPUs multiply in. */
const TOLERANCE = 0.01;

function gradients(): Float32Array {
  const { config, weights } = randomTransformer({ family: 'bert', words: 50, width: 32 }, seededRandom(1));
  const sequences = [5, 9, 14].map((length) => ({
    ids: Array.from({ length }, (_, index) => (7 * index + length) % 50),
  }));
  return tf.tidy(() => {
    const names = [...weights.keys()];
    const loss = (...values: tf.Tensor[]): tf.Tensor => {
      const tokens = packTokens(sequences);
      const o = tfOps(new Map(names.map((name, index) => [name, values[index]])));
      return tokens
        .unpad(transformer(o, config, tokens))
        .sin()
        .sum();
    };
    return tf
      .concat(
        tf
          .grads(loss)([...weights.values()].map(toTensor))
          .map((one) => one.flatten()),
      )
      .dataSync<'float32'>();
  });
}

function check(): string | undefined {
  if (!isNative) return 'The native library is not set up. Run `npm run setup:native`.';
  const onGpu = gradients();
  const usesGpu = (tf.backend() as { isUsingGpuDevice?: boolean }).isUsingGpuDevice;
  tf.setBackend('cpu');
  const onCpu = gradients();
  const size = (values: Float32Array): number => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  const error = size(onGpu.map((value, index) => value - onCpu[index])) / size(onCpu);
  console.log(
    `Training: native gradients differ from the portable back end's by ${error.toExponential(1)} of their size.`,
  );
  if (!usesGpu) return 'TensorFlow sees no GPU. Check the driver, then run `npm run setup:native` again.';
  return error <= TOLERANCE ? undefined : `They may differ by at most ${TOLERANCE}.`;
}

const failure = check();
if (failure) console.error(failure);
process.exit(failure ? 1 : 0);
