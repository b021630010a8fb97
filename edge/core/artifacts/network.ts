// A `*.network.json`: a transformer or a head as the kernel reads it. Its tensors lie in the files that the ONNX graphs
// use, under the names and in the forms that training/export/quantize.ts describes.

export const NETWORK_FORMAT = 1;

export interface Place {
  file: string;
  offset: number;
  shape: number[];
}

export type Network = TransformerNetwork | HeadNetwork;

export interface StoredWeights {
  format: number;
  files: Record<string, { bytes: number; sha256: string }>;
  tensors: Record<string, Place>;
}

export interface TransformerNetwork extends StoredWeights {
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
}

/** A call of an operation of training/models/ops.ts. An operand may name an input or an earlier step. */
export type Step = [operation: string, ...operands: unknown[]];

export interface HeadNetwork extends StoredWeights {
  steps: Record<string, Step>;
  /** The step that gives each output. */
  outputs: Record<string, string>;
  /** The most rows and columns of an input. */
  largest: [rows: number, columns: number];
}
