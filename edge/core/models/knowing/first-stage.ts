import { omit } from 'es-toolkit/object';
import { loadGraphs, type ModelManifest } from '../../artifacts/model.ts';
import { KnowingError } from '../../errors.ts';
import type { Tensor, Tensors } from '../../host.ts';
import type { Definition } from '../../knowledge/glossary/definitions.ts';
import type { Term } from '../../knowledge/glossary/entries.ts';
import { DEFINITION_TOKENS, readableName } from '../../knowledge/glossary/glossary.ts';
import { findLinks, type Link } from '../../knowledge/names/links.ts';
import type { Outline, Retrieval, Retriever } from '../../knowledge/retriever.ts';
import { retrieveSides, SIDE_FEATURES, SIDES } from '../../knowledge/sides.ts';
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
export interface Prediction extends Omit<Evidence, 'verifier' | 'glossary' | 'names'> {
  /** Of the two texts' vectors. The joint encoder has none. */
  cosine?: number;
}

/** A pair as it is read, with a glossary's definitions to set beside the pack's outlines. */
export interface Question extends Reading {
  definitions?: readonly Definition[];
}

export interface FirstStage {
  link(texts: readonly string[]): Promise<Link[]>;
  predict(readings: readonly Question[]): Promise<Prediction[]>;
  embed(texts: readonly number[][]): Promise<Float32Array[]>;
}

type Retrieving = Pick<ModelManifest['knowledge'], 'outlines' | 'dimensions' | 'sided'>;

/** The outlines that a model reads beside a pair. */
export async function retrieveFor(
  { outlines, sided }: Retrieving,
  retriever: Retriever | undefined,
  texts: string[],
  memo: Memo,
): Promise<Retrieval> {
  if (!retriever || outlines === 0) return { outlines: [], bestPossible: 1 };
  return sided ? retrieveSides(retriever, texts, outlines, memo) : retriever.retrieve(texts, outlines, memo);
}

/** The head's inputs from a retrieval, with zeros in place of outlines that were not found. */
export function knowledgeInputs(
  { outlines: count, dimensions, sided }: Retrieving,
  { outlines, bestPossible }: Retrieval,
): Tensors {
  function rows(width: number, rowOf: (outline: Outline) => ArrayLike<number>): Tensor {
    const data = new Float32Array(count * width);
    for (const [rank, outline] of outlines.entries()) data.set(rowOf(outline), rank * width);
    return { data, dims: [1, count, width] };
  }
  const sideOf = (side: number): Tensor => rows(SIDE_FEATURES, ({ sides }) => sides?.[side] ?? []);
  return {
    outlines: rows(dimensions, ({ vector }) => vector),
    relevance: { data: rows(1, ({ bm25 }) => [bm25 / bestPossible]).data, dims: [1, count] },
    ...(sided && Object.fromEntries(SIDES.map((name, side) => [name, sideOf(side)]))),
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
      const retrieval = retrieveFor(manifest.knowledge, retriever, [text_a, text_b], work.memo);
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
      const outputs = await head.run({ ...encoded, ...(retriever && knowledgeInputs(manifest.knowledge, shares)) });
      const isAligned = manifest.encoder === 'aligned';
      return {
        text_score: outputs.text_score.data[0],
        knowledge_score: outputs.knowledge_score.data[0],
        gate: outputs.gate.data[0],
        raw_score: outputs.raw_score.data[0],
        cosine: outputs.cosine?.data[0],
        outlines: outlines.map((outline, rank) => ({
          ...omit(outline, ['vector', 'relevance', 'number', 'sides']),
          attention: outputs.attention.data[rank],
        })),
        ...(explain && isAligned && { unmatched: unmatchedWords(tokenizer, reading, encoded, ownMemo) }),
      };
    }

    return {
      link: async (texts) => (retriever ? findLinks(retriever, texts, work.memo) : []),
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
