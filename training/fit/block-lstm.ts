// An LSTM on TensorFlow's fused kernels. Its own fused gradient takes four times as long as the forward pass, so here
// only what is recurrent runs step by step, and the large products run once over all steps.
import { type Tensor, tf } from '../tf.ts';
import { withGradient } from './gradients.ts';

interface Output {
  id: number;
}

interface NativeBackend {
  getInputTensorIds(tensors: Tensor[]): number[];
  createOutputTensor(output: Output): Tensor;
  binding: Record<
    'TF_ATTR_TYPE' | 'TF_ATTR_BOOL' | 'TF_ATTR_INT' | 'TF_ATTR_FLOAT' | 'TF_FLOAT' | 'TF_INT64',
    number
  > & {
    createTensor(shape: number[], type: number, data: Int32Array): number;
    executeOp(name: string, attributes: object[], inputs: number[], outputs: number): Output[];
    deleteTensor(id: number): void;
  };
}

/** Kernels that work on the binding's handles, which cost far less to make than tensors. */
interface Kernels {
  /** A handle on the tensor, which stays the tensor's own. */
  of(tensor: Tensor): number;
  int64(value: number): number;
  run(name: string, inputs: number[], outputs?: number, attributes?: Record<string, number | boolean>): number[];
  /** Makes a tensor of a result, which then outlives the call. */
  keep(handle: number): Tensor;
}

const FLOAT_ATTRIBUTES = ['forget_bias', 'cell_clip'];

function withKernels<Result>(use: (kernels: Kernels) => Result): Result {
  const backend = tf.backend() as unknown as NativeBackend;
  const { binding } = backend;
  const made = new Map<number, Output>();
  const typeOf = (name: string, value: number | boolean): number => {
    if (typeof value === 'boolean') return binding.TF_ATTR_BOOL;
    return FLOAT_ATTRIBUTES.includes(name) ? binding.TF_ATTR_FLOAT : binding.TF_ATTR_INT;
  };
  const own = (output: Output): number => {
    made.set(output.id, output);
    return output.id;
  };
  try {
    return use({
      of: (tensor) => backend.getInputTensorIds([tensor])[0],
      int64: (value) => own({ id: binding.createTensor([], binding.TF_INT64, Int32Array.of(value, 0)) }),
      run(name, inputs, outputs = 1, attributes = {}) {
        const typed = Object.entries(attributes).map(([name, value]) => ({ name, type: typeOf(name, value), value }));
        const float = { name: 'T', type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT };
        return binding.executeOp(name, [float, ...typed], inputs, outputs).map(own);
      },
      keep(handle) {
        const tensor = backend.createOutputTensor(made.get(handle) as Output);
        made.delete(handle);
        return tensor;
      },
    });
  } finally {
    for (const handle of made.keys()) binding.deleteTensor(handle);
  }
}

/** [steps · lanes, 4 · size]: the gradient of the gates' inputs, by back-propagation through time. */
function gateGradients(dy: Tensor, recurrent: Tensor, gates: Tensor[]): Tensor {
  const [steps, lanes, size] = dy.shape as number[];
  const back = recurrent.transpose();
  return withKernels(({ of, run, keep }) => {
    const [outer, ...byStep] = [dy, ...gates].map((all) => run('Unpack', [of(all)], steps, { num: steps, axis: 0 }));
    const [start, peephole] = [of(tf.zeros([lanes, size])), of(tf.zeros([size]))];
    // The kernel only checks the shapes of its input, its weights and its bias.
    const [input, weights, bias] = [[lanes, 1], [1 + size, 4 * size], [4 * size]].map((shape) => of(tf.zeros(shape)));
    const results = new Array<number>(steps);
    let [dCell, dState] = [start, outer[steps - 1]];
    for (let step = steps - 1; step >= 0; step--) {
      const given = [input, byStep[1][step - 1] ?? start, start, weights, peephole, peephole, peephole, bias];
      const inputs = [...given, ...byStep.map((gate) => gate[step]), dCell, dState];
      [dCell, results[step]] = run('LSTMBlockCellGrad', inputs, 5, { use_peephole: false });
      if (step > 0) [dState] = run('AddV2', [outer[step - 1], ...run('MatMul', [results[step], of(back)])]);
    }
    return keep(run('Pack', results, 1, { N: steps, axis: 0 })[0]).reshape([steps * lanes, -1]);
  });
}

/** From `inputs` [steps, lanes, width] to states [steps, lanes, size]. */
export function blockLstm(inputs: Tensor, kernel: Tensor, bias: Tensor): Tensor {
  const [steps, lanes, width] = inputs.shape as number[];
  const size = bias.size / 4;
  return withGradient([inputs, kernel, bias], () => {
    const [start, peephole] = [tf.zeros([lanes, size]), tf.zeros([size])];
    const results = withKernels(({ of, int64, run, keep }) => {
      const given = [inputs, start, start, kernel, peephole, peephole, peephole, bias].map(of);
      return run('BlockLSTM', [int64(steps), ...given], 7, { forget_bias: 0, cell_clip: -1 }).map(keep);
    });
    return {
      value: results[6],
      saved: [inputs, kernel, ...results],
      gradients(dy, [inputs, kernel, ...results]) {
        const [direct, recurrent] = tf.split(kernel, [width, size]);
        const dGates = gateGradients(dy, recurrent, results.slice(0, 6));
        const before = tf.concat([
          tf.zeros([lanes, size]),
          results[6].reshape([-1, size]).slice(0, (steps - 1) * lanes),
        ]);
        const dKernel = [inputs.reshape([-1, width]), before].map((rows) => tf.matMul(rows, dGates, true));
        return [tf.matMul(dGates, direct, false, true).reshape(inputs.shape), tf.concat(dKernel), dGates.sum(0)];
      },
    };
  });
}
