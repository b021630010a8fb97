import type { Network } from './artifacts/network.ts';

/** A dense row-major tensor. */
export interface Tensor {
  data: Float32Array | Int32Array;
  dims: readonly number[];
}

export type Tensors = Record<string, Tensor>;

/** A loaded graph. `run` may be called while an earlier call is pending. */
export interface Graph {
  run(inputs: Tensors): Promise<Tensors>;
  release(): Promise<void>;
}

/** An ONNX graph with its external data, under the names by which the graph refers to it. */
export interface GraphFiles {
  graph: Uint8Array;
  weights: { path: string; data: Uint8Array }[];
  /** Whether it has integer products with unsigned kernels. */
  unsigned?: boolean;
  /** Reads them once more, for a host that makes a copy of the graph later. */
  again?(): Promise<GraphFiles>;
}

export interface ByteRange {
  offset: number;
  length: number;
}

/**
 * Reads a file, or part of one, by its path below the artifacts folder (`models/knowing-bert/manifest.json`).
 * Rejects when there is no such file.
 */
export type ReadFile = (path: string, range?: ByteRange) => Promise<Uint8Array>;

/** Which of a model's two graphs to run: integer products for CPUs, or float ones for GPUs. */
export type Precision = 'int8' | 'float';

/** Jieba's `cut`: the words of a text, with its hidden Markov model for those that the dictionary lacks. */
export type Segmenter = (text: string, hmm: true) => string[];

/** All that core needs of the place where it runs. */
export interface Host {
  read: ReadFile;
  open(files: GraphFiles): Promise<Graph>;
  /** Runs a network on the kernel in place of its int8 graph. `read` gives one of its files, by name. */
  openNetwork?(network: Network, read: (file: string) => Promise<Uint8Array>): Promise<Graph>;
  /** @default 'int8' */
  precision?: Precision;
  /** How many runs of a graph are worth asking for at once. @default 1 */
  lanes?: number;
  /** Among more pairs, more sequences are of one length and can share a run. An isolate has no room for them. */
  pairsAtOnce?: number;
  /** Loads Jieba, which takes 59 MiB. A host without it runs no BiMPM model. */
  segmenter?: () => Promise<Segmenter>;
  /** Memory that may go to keeping more of a knowledge pack. An isolate has none. */
  spareBytes?: number;
  /** Whether a range costs as much to read as its whole file. */
  lacksRanges?: boolean;
  /** Called between two steps of long work, so that the host can attend to others. */
  yieldTurn?: () => Promise<void> | undefined;
}
