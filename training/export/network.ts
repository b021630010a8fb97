// Graphs as the kernel reads them. One that it cannot run gets no network, and is left to ONNX Runtime.
import {
  type HeadNetwork,
  NETWORK_FORMAT,
  type Place,
  type Step,
  type StoredWeights,
  type TransformerNetwork,
} from '../../edge/core/artifacts/network.ts';
import { isOperation } from '../../edge/core/runtime/kernel/head.ts';
import type { Ops } from '../models/ops.ts';
import { MAX_TOKENS, type TransformerConfig } from '../models/transformer.ts';
import { describeFiles } from './folder.ts';
import { type ExternalWeights, placeOf, type Signature } from './onnx-writer.ts';

/** Gives a graph's outputs by name. */
export type Head = (o: Ops<string>) => Record<string, string>;

function describeWeights(external: ExternalWeights): StoredWeights {
  const tensors: Record<string, Place> = {};
  for (const [name, tensor] of [...external.tensors].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const { file, offset } = placeOf(tensor);
    tensors[name] = { file, offset, shape: (tensor.dims ?? []).map(Number) };
  }
  return { format: NETWORK_FORMAT, files: describeFiles(external.files).files, tensors };
}

/** Its sizes must be multiples of 16. */
export function describeTransformer(
  { family, layers, heads, width, epsilon, approximateGelu, buckets }: TransformerConfig,
  outputs: string[],
  external: ExternalWeights,
): TransformerNetwork | undefined {
  const { format, files, tensors } = describeWeights(external);
  const kernels = Object.keys(tensors).filter((name) => tensors[`${name}.scale`] && name.endsWith('.kernel'));
  const sizes = [width / heads, ...kernels.flatMap((name) => tensors[name].shape)];
  if (!sizes.every((size) => size > 0 && size % 16 === 0)) return undefined;
  return {
    format,
    layers: Array.from({ length: layers }, (_, index) => `layer.${family === 'albert' ? 0 : index}`),
    headWidth: width / heads,
    epsilon,
    approximateGelu,
    tokens: MAX_TOKENS,
    buckets,
    gives: outputs.includes('logits') ? 'logits' : 'states',
    files,
    tensors,
  };
}

/** Records the head's calls, each of them once. */
export function describeHead(head: Head, inputs: Signature, external: ExternalWeights): HeadNetwork | undefined {
  const calls: string[] = [];
  function record(...step: Step): string {
    const call = JSON.stringify(step);
    if (!calls.includes(call)) calls.push(call);
    return `t${calls.indexOf(call)}`;
  }
  const outputs = head(new Proxy({} as Ops<string>, { get: (_, operation: string) => record.bind(null, operation) }));
  const steps: Record<string, Step> = Object.fromEntries(calls.map((call, index) => [`t${index}`, JSON.parse(call)]));
  if (!Object.values(steps).every(([operation]) => isOperation(operation))) return undefined;
  const most = (axis: number): number =>
    Math.max(
      ...Object.values(inputs).map(([, dims]) => (Number(dims.at(axis)) >= 0 ? Number(dims.at(axis)) : MAX_TOKENS)),
    );
  return { ...describeWeights(external), steps, outputs, largest: [most(-2), most(-1)] };
}
