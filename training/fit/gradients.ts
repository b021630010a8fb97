// Layers with hand-written gradients. The stock ones keep and revisit every intermediate tensor.
import { isNative, type Tensor, tf } from '../tf.ts';
import { fused, hasKernels } from './fused.ts';

interface Differentiated {
  value: Tensor;
  /** What `gradients` needs from the forward pass. */
  saved: Tensor[];
  gradients(dy: Tensor, saved: Tensor[]): Tensor[];
}

export function withGradient(inputs: Tensor[], forward: () => Differentiated): Tensor {
  return tf.customGrad((...args) => {
    const { value, saved, gradients } = forward();
    (args[inputs.length] as tf.GradSaveFunc)(saved);
    return { value, gradFunc: gradients };
  })(...inputs);
}

const asRows = (x: Tensor): Tensor => (x.rank === 2 ? x : x.reshape([-1, x.shape[x.rank - 1]]));

export function dense(x: Tensor, kernel: Tensor, bias: Tensor): Tensor {
  return withGradient([x, kernel, bias], () => ({
    value: tf
      .matMul(asRows(x), kernel)
      .add(bias)
      .reshape([...x.shape.slice(0, -1), bias.size]),
    saved: [x, kernel],
    gradients(dy, [x, kernel]) {
      const rows = asRows(dy);
      return [tf.matMul(rows, kernel, false, true).reshape(x.shape), tf.matMul(asRows(x), rows, true), rows.sum(0)];
    },
  }));
}

/** For each layer that is one kernel each way, how many of its inputs the gradient needs. */
const NEEDED = { Dense: 2, Gelu: 1, LayerNorm: 2, Highway: 3, Perspectives: 3, Counterparts: 1 };

/** The gradient's kernel takes `dy`, those inputs, any further outputs and the setting. */
export function fusedLayer(name: keyof typeof NEEDED, inputs: Tensor[], setting?: readonly number[]): Tensor {
  const settings = setting ? [[...setting]] : [];
  return withGradient(inputs, () => {
    const [value, ...kept] = fused(name, ...inputs, ...settings);
    return {
      value,
      saved: [...inputs.slice(0, NEEDED[name]), ...kept],
      gradients: (dy, saved) => fused(`${name}Gradient`, dy, ...saved, ...settings),
    };
  });
}

/** `dense`, with factors rounded to 16 bits where the CPU multiplies those faster. */
export const fastDense = (x: Tensor, kernel: Tensor, bias: Tensor): Tensor =>
  hasKernels() ? fusedLayer('Dense', [x, kernel, bias]) : dense(x, kernel, bias);

/**
 * Self-attention within each sequence, from rows of queries, keys and values. It needs the kernels. DeBERTa's
 * `positions` get no gradient.
 */
export function packedAttention(
  projected: Tensor,
  heads: number,
  lengths: number[],
  positions: Tensor = tf.zeros([1, 1]),
): Tensor {
  const layout = [heads, ...lengths];
  return withGradient([projected], () => ({
    value: fused('Attention', projected, positions, layout)[0],
    saved: [projected, positions],
    gradients: (dy, saved) => fused('AttentionGradient', dy, ...saved, layout),
  }));
}

/** An LSTM's state at each row of sequences that lie end to end. It needs the kernels, and multiplies as `fastDense`. */
export function packedLstm(
  x: Tensor,
  kernel: Tensor,
  bias: Tensor,
  lengths: readonly number[],
  backward: boolean,
): Tensor {
  const layout = [Number(backward), ...lengths];
  return withGradient([x, kernel, bias], () => {
    const [value, ...kept] = fused('Lstm', x, kernel, bias, layout);
    return { value, saved: [kernel, ...kept], gradients: (dy, saved) => fused('LstmGradient', dy, ...saved, layout) };
  });
}

export function layerNorm(x: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor {
  if (hasKernels()) return fusedLayer('LayerNorm', [x, gain, bias], [epsilon]);
  return withGradient([x, gain, bias], () => {
    const centred = x.sub(x.mean(-1, true));
    const inverse = centred.square().mean(-1, true).add(epsilon).rsqrt();
    const standard = centred.mul(inverse);
    return {
      value: standard.mul(gain).add(bias),
      saved: [standard, inverse, gain],
      gradients(dy, [standard, inverse, gain]) {
        const scaled = dy.mul(gain);
        const along = standard.mul(scaled.mul(standard).mean(-1, true));
        const dx = scaled.sub(scaled.mean(-1, true)).sub(along).mul(inverse);
        return [dx, asRows(dy.mul(standard)).sum(0), asRows(dy).sum(0)];
      },
    };
  });
}

const TANH_SCALE = 2 * Math.sqrt(2 / Math.PI);
const TANH_CUBIC = 0.044715;

/** `x·Φ(x)`, where `Φ` is the normal distribution function or its approximation by tanh. */
export function gelu(x: Tensor, approximate = false): Tensor {
  if (hasKernels()) return fusedLayer('Gelu', [x], [Number(approximate)]);
  return withGradient([x], () => {
    // (1 + tanh z) / 2 is the sigmoid of 2z.
    const share = approximate
      ? x
          .square()
          .mul(TANH_SCALE * TANH_CUBIC)
          .add(TANH_SCALE)
          .mul(x)
          .sigmoid()
      : x.mul(Math.SQRT1_2).erf().add(1).mul(0.5);
    return {
      value: x.mul(share),
      saved: [x, share],
      gradients(dy, [x, share]) {
        const density = approximate
          ? x
              .square()
              .mul(3 * TANH_SCALE * TANH_CUBIC)
              .add(TANH_SCALE)
              .mul(share.sub(share.square()))
          : x
              .square()
              .mul(-0.5)
              .sub(Math.log(2 * Math.PI) / 2)
              .exp();
        return [dy.mul(x.mul(density).add(share))];
      },
    };
  });
}

/**
 * Rows of `x` by `from`, where `back` leads from each row of `x` to its first copy. The gradient is then another
 * gather, not a scatter. Further copies are padding, which gets no gradient; `live` marks the rows of `x` that have one.
 */
export function rearrange(x: Tensor, from: Tensor, back: Tensor, live?: Tensor): Tensor {
  return withGradient([x], () => ({
    value: tf.gather(x, from),
    saved: live ? [back, live] : [back],
    gradients: (dy, [back, live]) => [live ? tf.gather(dy, back).mul(live) : tf.gather(dy, back)],
  }));
}

/** Rows of `x` by `from`, with zeros where that is negative. No row is picked twice, and `back` is the inverse. */
export function pickRows(x: Tensor, from: Int32Array, back: Int32Array): Tensor {
  const pick = (rows: Tensor, indices: Int32Array): Tensor => {
    if (!indices.includes(-1)) return tf.gather(rows, tf.tensor1d(indices, 'int32'));
    const shifted = indices.map((index) => index + 1);
    return tf.gather(tf.concat([tf.zeros([1, rows.shape[1] as number]), rows]), tf.tensor1d(shifted, 'int32'));
  };
  return withGradient([x], () => ({ value: pick(x, from), saved: [], gradients: (dy) => [pick(dy, back)] }));
}

/** Rows of `x` by `from`, which may name one many times. */
export function copyRows(x: Tensor, from: Tensor): Tensor {
  return withGradient([x], () => ({
    value: tf.gather(x, from),
    saved: [from],
    gradients: (dy, [from]) => [sumRows(dy, from, x.shape[0])],
  }));
}

/** Adds each row to the one that `to` names. The portable back end's own sum passes over every row for each result. */
function sumRows(rows: Tensor, to: Tensor, count: number): Tensor {
  if (isNative) return tf.unsortedSegmentSum(rows, to as tf.Tensor1D, count);
  return tf.scatterND(to.reshape([-1, 1]), rows, [count, ...rows.shape.slice(1)]);
}
