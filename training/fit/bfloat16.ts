// Mixed precision for CPUs that multiply bfloat16 in hardware. Weights, sums and all other operations stay float32.
import { existsSync, readFileSync } from 'node:fs';
import { isNative, type Tensor, tf } from '../tf.ts';
import type { Product } from './gradients.ts';

const FLOAT32 = 1;
const BFLOAT16 = 14;

interface Output {
  id: number;
}

/** TensorFlow.js has no such type, so these tensors live only as handles in its binding. */
interface NativeBackend {
  isUsingGpuDevice: boolean;
  getInputTensorIds(tensors: Tensor[]): number[];
  createOutputTensor(output: Output): Tensor;
  binding: {
    TF_ATTR_TYPE: number;
    TF_ATTR_BOOL: number;
    executeOp(name: string, attributes: object[], inputs: number[], outputs: number): Output[];
    deleteTensor(id: number): void;
  };
}

/** The faster product, or undefined where it would not be faster. */
export function bfloat16Product(): Product | undefined {
  const backend = tf.backend() as unknown as NativeBackend;
  const cpu = existsSync('/proc/cpuinfo') ? readFileSync('/proc/cpuinfo', 'utf8') : '';
  // Only the conda-forge library, which is the preloaded one, is new enough to have the kernels.
  const usable = isNative && !backend.isUsingGpuDevice && 'LD_PRELOAD' in process.env;
  if (!usable || !/\b(avx512|amx)_bf16\b/.test(cpu)) return undefined;

  const { binding } = backend;
  const type = (name: string, value: number): object => ({ name, type: binding.TF_ATTR_TYPE, value });
  const flag = (name: string, value: boolean): object => ({ name, type: binding.TF_ATTR_BOOL, value });
  const cast = (id: number, from: number, to: number): Output =>
    binding.executeOp('Cast', [type('SrcT', from), type('DstT', to), flag('Truncate', false)], [id], 1)[0];

  return (a, b, transposeA = false, transposeB = false) => {
    const halves = backend.getInputTensorIds([a, b]).map((id) => cast(id, FLOAT32, BFLOAT16).id);
    const attributes = [type('T', BFLOAT16), flag('adj_x', transposeA), flag('adj_y', transposeB)];
    const [{ id }] = binding.executeOp('BatchMatMulV2', attributes, halves, 1);
    const result = backend.createOutputTensor(cast(id, BFLOAT16, FLOAT32));
    for (const handle of [...halves, id]) binding.deleteTensor(handle);
    return result;
  };
}
