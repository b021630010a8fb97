// The operations of ../kernels, which `npm run setup:native` compiles into TensorFlow's binding for a CPU.
import { isNative, type Tensor, tf } from '../tf.ts';

const OUTPUTS = {
  Dense: 1,
  DenseGradient: 3,
  Gelu: 1,
  GeluGradient: 1,
  LayerNorm: 1,
  LayerNormGradient: 3,
  Attention: 1,
  AttentionGradient: 1,
  Lstm: 4,
  LstmGradient: 3,
  Highway: 1,
  HighwayGradient: 3,
  Perspectives: 4,
  PerspectivesGradient: 3,
  Counterparts: 1,
  CounterpartsGradient: 1,
  SplitSoftmax: 2,
  SumOfSquares: 1,
  Adam: 0,
};

interface NativeBackend {
  executeMultipleOutputs(name: string, attributes: object[], inputs: Tensor[], outputs: number): Tensor[];
}

export const hasKernels = (): boolean => isNative && process.env.KNOWING_KERNELS === '1';

/** Numbers go in as a tensor. */
export function fused(name: keyof typeof OUTPUTS, ...inputs: (Tensor | number | number[])[]): Tensor[] {
  const tensors = inputs.map((input) => (input instanceof tf.Tensor ? input : tf.tensor(input)));
  return (tf.backend() as unknown as NativeBackend).executeMultipleOutputs(`Fused${name}`, [], tensors, OUTPUTS[name]);
}
