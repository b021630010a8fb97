// A `*.network.json`: a transformer as the kernel reads it. Its tensors lie in the files that the ONNX graphs use, under
// the names and in the forms that training/export/quantize.ts describes.

export const NETWORK_FORMAT = 1;

export interface Place {
  file: string;
  offset: number;
  shape: number[];
}

export interface Network {
  format: number;
  /** The prefix of each layer's tensors. ALBERT has the same one again and again. */
  layers: string[];
  headWidth: number;
  epsilon: number;
  approximateGelu: boolean;
  /** The longest sequence. */
  tokens: number;
  /** DeBERTa's row of its position tables for each distance from 1 − tokens to tokens − 1. */
  buckets?: number[];
  /** `logits` come from `head.pooler` and `head.classifier`, on the first token. `states` come with their mean `vector`. */
  gives: 'states' | 'logits';
  files: Record<string, { bytes: number; sha256: string }>;
  tensors: Record<string, Place>;
}
