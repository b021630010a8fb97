import { loadGraph, type ModelManifest } from '../artifacts/model.ts';
import { KnowingError } from '../errors.ts';
import type { Graph, Host, Tensors } from '../host.ts';
import { openPack } from '../knowledge/pack.ts';
import type { Retrieval } from '../knowledge/retriever.ts';
import { sequenceRunner } from '../runtime/batches.ts';
import type { Reading } from '../text/reading.ts';
import type { Tokenizer } from '../text/tokenizer.ts';
import type { Evidence, SessionOptions } from '../types.ts';
import { PAIR_ENCODERS } from './pair-encoder.ts';

/** What the Knowing model says of one pair. */
export interface Prediction extends Omit<Evidence, 'verifier'> {
  /** Of the two texts' vectors. The joint encoder has none. */
  cosine?: number;
}

export interface FirstStage {
  predict(readings: readonly Reading[]): Promise<Prediction[]>;
  embed(texts: readonly number[][]): Promise<Float32Array[]>;
}

/** The head's inputs from a retrieval, with zeros in place of outlines that were not found. */
export function knowledgeInputs({ outlines, bestPossible }: Retrieval, count: number, dimensions: number): Tensors {
  const vectors = new Float32Array(count * dimensions);
  const relevance = new Float32Array(count);
  outlines.forEach(({ vector, bm25 }, rank) => {
    vectors.set(vector, rank * dimensions);
    relevance[rank] = bm25 / bestPossible;
  });
  return {
    outlines: { data: vectors, dims: [1, count, dimensions] },
    relevance: { data: relevance, dims: [1, count] },
  };
}

/** Loads a Knowing model's graphs and its pack, and returns a maker of first stages: one for each session. */
export async function loadKnowing(
  host: Host,
  manifest: ModelManifest,
  tokenizer: Tokenizer,
): Promise<(options: SessionOptions) => FirstStage> {
  const { pack, outlines: count, dimensions } = manifest.knowledge;
  const retriever = await openPack(host.read, `knowledge/${pack}`);
  if (retriever.dimensions !== dimensions) {
    throw new KnowingError(
      'artifact_unavailable',
      `The pack ${pack} has vectors of ${retriever.dimensions} numbers, and ${manifest.id} needs ${dimensions}.`,
    );
  }
  const { head, encoder } = await loadGraphs(host, manifest);
  const run = sequenceRunner(encoder, host.precision);

  async function predict(reading: Reading, encoded: Tensors): Promise<Prediction> {
    const retrieval = await retriever.retrieve([reading.text_a, reading.text_b], count);
    const outputs = await head.run({ ...encoded, ...knowledgeInputs(retrieval, count, dimensions) });
    return {
      text_score: outputs.text_score.data[0],
      knowledge_score: outputs.knowledge_score.data[0],
      gate: outputs.gate.data[0],
      raw_score: outputs.raw_score.data[0],
      cosine: outputs.cosine?.data[0],
      outlines: retrieval.outlines.map(({ vector: _, ...outline }, rank) => ({
        ...outline,
        attention: outputs.attention.data[rank],
      })),
    };
  }

  return ({ keepTokens = 4096, signal }) => {
    const { encodePairs, embed } = PAIR_ENCODERS[manifest.encoder]({ tokenizer, run, keepTokens, signal });
    return {
      async predict(readings) {
        const encoded = await encodePairs(readings);
        const predictions = [];
        for (const [index, reading] of readings.entries()) predictions.push(await predict(reading, encoded[index]));
        return predictions;
      },
      embed,
    };
  };
}

/** A load that fails is tried again, so it must not leave a graph behind. */
async function loadGraphs(host: Host, manifest: ModelManifest): Promise<{ head: Graph; encoder: Graph }> {
  const head = await loadGraph(host, manifest, 'head');
  try {
    return { head, encoder: await loadGraph(host, manifest, 'encoder') };
  } catch (error) {
    await head.release();
    throw error;
  }
}
