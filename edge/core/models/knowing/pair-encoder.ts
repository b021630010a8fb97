import { LRUCache } from 'lru-cache';
import type { Tensors } from '../../host.ts';
import type { Sequence, SequenceRunner } from '../../runtime/batches.ts';
import type { Reading } from '../../text/reading.ts';
import { joined, single, type Tokenizer } from '../../text/tokenizer.ts';
import type { Work } from '../../work.ts';

export type EncoderKind = 'aligned' | 'joint';

/** How many of a pair's tokens are `[CLS]` and `[SEP]`. */
export const SPECIAL_TOKENS: Record<EncoderKind, number> = { aligned: 4, joint: 3 };

/** Runs the encoder graph for one session. */
export interface PairEncoder {
  /** For each pair, the head graph's inputs that come from the texts. */
  encodePairs(readings: readonly Reading[]): Promise<Tensors[]>;
  /** A unit vector for each text. */
  embed(texts: readonly number[][]): Promise<Float32Array[]>;
}

/** The encoder's outputs for recent texts, by their ids. */
export type Encodings = LRUCache<string, Tensors>;

export const createEncodings = (tokens: number): Encodings =>
  new LRUCache({ maxSize: Math.max(1, Math.ceil(tokens)), sizeCalculation: ({ states }) => states.dims[1] });

export interface EncoderParts {
  tokenizer: Tokenizer;
  run: SequenceRunner;
  kept: Encodings;
  work: Work;
}

/** The aligned encoder reads each text alone, so a text that comes again is not encoded again. */
function alignedEncoder({ tokenizer, run, kept, work }: EncoderParts): PairEncoder {
  async function encode(texts: readonly number[][]): Promise<Tensors[]> {
    const found = new Map(texts.map((ids) => [ids.join(), { ids, outputs: kept.get(ids.join()) }]));
    const missing = [...found.values()].filter(({ outputs }) => !outputs);
    const outputs = await run(
      missing.map(({ ids }) => ({ ids: single(tokenizer, ids) })),
      work,
    );
    missing.forEach((entry, index) => {
      entry.outputs = outputs[index];
      kept.set(entry.ids.join(), entry.outputs);
    });
    return texts.map((ids) => found.get(ids.join())?.outputs as Tensors);
  }

  return {
    async encodePairs(readings) {
      const outputs = await encode(readings.flatMap(({ ids_a, ids_b }) => [ids_a, ids_b]));
      return readings.map((_, index) => ({
        states_a: outputs[2 * index].states,
        states_b: outputs[2 * index + 1].states,
      }));
    },
    embed: async (texts) => (await encode(texts)).map(({ vector }) => vector.data as Float32Array),
  };
}

/** `[CLS] a [SEP] b [SEP]`, with the second text's tokens of type 1. */
export function jointSequence(tokenizer: Tokenizer, a: readonly number[], b: readonly number[]): Sequence {
  const ids = joined(tokenizer, a, b);
  return { ids, type_ids: ids.map((_, position) => (position < a.length + 2 ? 0 : 1)) };
}

/** The paper's encoder reads the two texts as one sequence. */
function jointEncoder({ tokenizer, run, work }: EncoderParts): PairEncoder {
  return {
    async encodePairs(readings) {
      const sequences = readings.map(({ ids_a, ids_b }) => jointSequence(tokenizer, ids_a, ids_b));
      return (await run(sequences, work)).map(({ states }) => ({ states }));
    },
    async embed(texts) {
      const sequences = texts.map((ids) => ({ ids: single(tokenizer, ids), type_ids: Array(ids.length + 2).fill(0) }));
      return (await run(sequences, work)).map(({ vector }) => vector.data as Float32Array);
    },
  };
}

export const PAIR_ENCODERS: Record<EncoderKind, (parts: EncoderParts) => PairEncoder> = {
  aligned: alignedEncoder,
  joint: jointEncoder,
};
