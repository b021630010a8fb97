import { NETWORK_FORMAT, type Network, type Place } from '../../edge/core/artifacts/network.ts';
import { MAX_TOKENS, type TransformerConfig } from '../models/transformer.ts';
import { describeFiles } from './folder.ts';
import { type ExternalWeights, placeOf } from './onnx-writer.ts';

/** Undefined for a transformer with a size that is no multiple of 16, which is left to ONNX Runtime. */
export function describeNetwork(
  config: TransformerConfig,
  outputs: string[],
  external: ExternalWeights,
): Network | undefined {
  const { family, layers, heads, width, epsilon, approximateGelu, buckets } = config;
  const tensors: Record<string, Place> = {};
  for (const [name, tensor] of [...external.tensors].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const { file, offset } = placeOf(tensor);
    tensors[name] = { file, offset, shape: (tensor.dims ?? []).map(Number) };
  }
  const kernels = Object.keys(tensors).filter((name) => tensors[`${name}.scale`] && name.endsWith('.kernel'));
  const sizes = [width / heads, ...kernels.flatMap((name) => tensors[name].shape)];
  if (!sizes.every((size) => size > 0 && size % 16 === 0)) return undefined;
  return {
    format: NETWORK_FORMAT,
    layers: Array.from({ length: layers }, (_, index) => `layer.${family === 'albert' ? 0 : index}`),
    headWidth: width / heads,
    epsilon,
    approximateGelu,
    tokens: MAX_TOKENS,
    buckets,
    gives: outputs.includes('logits') ? 'logits' : 'states',
    files: describeFiles(external.files).files,
    tensors,
  };
}
