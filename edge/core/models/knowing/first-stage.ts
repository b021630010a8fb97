import { loadGraphs, type ModelManifest } from '../../artifacts/model.ts';
import { KnowingError } from '../../errors.ts';
import type { Tensors } from '../../host.ts';
import type { Definition } from '../../knowledge/glossary/definitions.ts';
import type { Term } from '../../knowledge/glossary/entries.ts';
import { DEFINITION_TOKENS, readableName } from '../../knowledge/glossary/glossary.ts';
import type { Outline, Retrieval } from '../../knowledge/retriever.ts';
import { sequenceRunner } from '../../runtime/batches.ts';
import type { Reading } from '../../text/reading.ts';
import type { Tokenizer } from '../../text/tokenizer.ts';
import type { Evidence } from '../../types.ts';
import { unitVector } from '../../vectors.ts';
import { type Memo, mapWithPauses, type Work } from '../../work.ts';
import type { ModelContext, ScorerOptions } from '../family.ts';
import { createEncodings, PAIR_ENCODERS } from './pair-encoder.ts';
import { unmatchedWords } from './unmatched.ts';

/** What the Knowing model says of one pair. */
export interface Prediction extends Omit<Evidence, 'verifier' | 'glossary'> {
  /** Of the two texts' vectors. The joint encoder has none. */
  cosine?: number;
}

/** A pair as it is read, with a glossary's definitions to set beside the pack's outlines. */
export interface Question extends Reading {
  definitions?: readonly Definition[];
}

export interface FirstStage {
  predict(readings: readonly Question[]): Promise<Prediction[]>;
  embed(texts: readonly number[][]): Promise<Float32Array[]>;
}

export const NOTHING_FOUND: Retrieval = { outlines: [], bestPossible: 1 };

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

/** An outline of the pack or of a glossary, with its score as a share of the best that its index could give. */
type Ranked = Outline & { relevance: number; source?: 'glossary' };

/** Definitions take the places of the weakest outlines, and all are ranked by their share of their best score. */
function withDefinitions({ outlines, bestPossible }: Retrieval, defined: Ranked[], count: number): Ranked[] {
  const found = outlines.map((outline) => ({ ...outline, relevance: outline.bm25 / bestPossible }));
  return defined.length === 0
    ? found
    : [...defined, ...found].slice(0, count).sort((a, b) => b.relevance - a.relevance);
}

/** A pack's vectors are the first numbers of a sentence encoder's, from which the model's own encoder started. */
function inPackSpace(vector: Float32Array, dimensions: number): Float32Array {
  return unitVector(new Float32Array(dimensions).map((_, at) => vector[at] ?? 0));
}

/**
 * Loads a Knowing model's graphs and any pack, and returns a maker of first stages: one for each session.
 * With `sharedTokens`, sessions that keep no more than that share their encodings.
 */
export async function loadFirstStage(
  manifest: ModelManifest,
  { host, openPack, sharedTokens = 0 }: ModelContext,
): Promise<(tokenizer: Tokenizer, options: ScorerOptions, work: Work) => FirstStage> {
  const { pack, outlines: count, dimensions } = manifest.knowledge;
  const retriever = count > 0 ? await openPack(pack) : undefined;
  if (retriever && retriever.dimensions !== dimensions) {
    throw new KnowingError(
      'artifact_unavailable',
      `The pack ${pack} has vectors of ${retriever.dimensions} numbers, and ${manifest.id} needs ${dimensions}.`,
    );
  }
  const [head, encoder] = await loadGraphs(host, manifest, ['head', 'encoder']);
  const run = sequenceRunner(encoder, host);

  const definitionVectors = new WeakMap<Term, Float32Array>();
  const shared = createEncodings(sharedTokens);

  return (tokenizer, { keepTokens, explain }, work) => {
    const kept = sharedTokens > 0 && keepTokens <= sharedTokens ? shared : createEncodings(keepTokens);
    const { encodePairs, embed } = PAIR_ENCODERS[manifest.encoder]({ tokenizer, run, kept, work });

    const ownMemo: Memo = (kind, text, compute) => work.memo(`${kind} of ${manifest.id}`, text, compute);

    async function outlineOf({ term, ...scores }: Definition): Promise<Ranked> {
      let vector = definitionVectors.get(term);
      if (!vector) {
        const ids = tokenizer.encode(`${readableName(term)}: ${term.definition}`).slice(0, DEFINITION_TOKENS - 2);
        vector = inPackSpace((await embed([ids]))[0], dimensions);
        definitionVectors.set(term, vector);
      }
      return { title: term.term, ...scores, vector, source: 'glossary' };
    }

    /** It runs beside other work, so a failure waits until the result is asked for. */
    function startRetrieval({ text_a, text_b }: Question): Promise<Retrieval> {
      const retrieval = retriever?.retrieve([text_a, text_b], count, work.memo) ?? Promise.resolve(NOTHING_FOUND);
      retrieval.catch(() => undefined);
      return retrieval;
    }

    async function predictOne(reading: Question, encoded: Tensors, retrieval: Retrieval): Promise<Prediction> {
      const defined = [];
      for (const definition of reading.definitions?.slice(0, count) ?? []) defined.push(await outlineOf(definition));
      const outlines = withDefinitions(retrieval, defined, count);
      const shares = {
        outlines: outlines.map((outline) => ({ ...outline, bm25: outline.relevance })),
        bestPossible: 1,
      };
      const outputs = await head.run({ ...encoded, ...(retriever && knowledgeInputs(shares, count, dimensions)) });
      const isAligned = manifest.encoder === 'aligned';
      return {
        text_score: outputs.text_score.data[0],
        knowledge_score: outputs.knowledge_score.data[0],
        gate: outputs.gate.data[0],
        raw_score: outputs.raw_score.data[0],
        cosine: outputs.cosine?.data[0],
        outlines: outlines.map(({ vector: _, relevance: __, ...outline }, rank) => ({
          ...outline,
          attention: outputs.attention.data[rank],
        })),
        ...(explain && isAligned && { unmatched: unmatchedWords(tokenizer, reading, encoded, ownMemo) }),
      };
    }

    return {
      async predict(readings) {
        // One pair's outlines are read while a graph runs. More at once would not fit in an isolate.
        let coming = readings[0] && startRetrieval(readings[0]);
        const encoded = await encodePairs(readings);
        return mapWithPauses(work, readings, async (reading, index) => {
          const retrieval = await coming;
          coming = readings[index + 1] && startRetrieval(readings[index + 1]);
          return predictOne(reading, encoded[index], retrieval);
        });
      },
      embed,
    };
  };
}
