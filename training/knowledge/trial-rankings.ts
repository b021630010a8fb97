// Other ways to choose a pack's outlines, for measuring. None is served.
import type { Outline, Retriever } from '../../edge/core/knowledge/retriever.ts';
import { dot } from '../../edge/core/vectors.ts';
import type { Encoder } from './encoder.ts';

/**
 * Re-ranks BM25's best `depth` by their mean cosine with the texts, plus `lexicalWeight` times their share of the best
 * possible score.
 */
export function reranked(retriever: Retriever, encoder: Encoder, depth: number, lexicalWeight: number): Retriever {
  return {
    ...retriever,
    async retrieve(texts, count) {
      const { outlines, bestPossible } = await retriever.retrieve(texts, depth);
      const query = new Float32Array(retriever.dimensions);
      for (const text of texts) {
        const vector = await encoder.embed(text);
        const scale = texts.length * Math.hypot(...vector);
        for (let at = 0; at < query.length; at++) query[at] += vector[at] / scale;
      }
      const best = outlines
        .map((outline) => ({
          outline,
          score: dot(query, outline.vector) + (lexicalWeight * outline.bm25) / bestPossible,
        }))
        .sort((a, b) => b.score - a.score)
        .slice(0, count);
      return { outlines: best.map(({ outline }) => outline), bestPossible };
    },
  };
}

/** Retrieves for each text alone, and takes their outlines by turns. Scores are shares of each text's best possible. */
export function forEachText(retriever: Retriever): Retriever {
  return {
    ...retriever,
    async retrieve(texts, count) {
      const found: { rank: number; outline: Outline }[] = [];
      for (const text of texts) {
        const { outlines, bestPossible } = await retriever.retrieve([text], count);
        for (const [rank, outline] of outlines.entries()) {
          found.push({ rank, outline: { ...outline, bm25: outline.bm25 / bestPossible } });
        }
      }
      const inTurn = found
        .sort((a, b) => a.rank - b.rank || b.outline.bm25 - a.outline.bm25)
        .map(({ outline }) => outline);
      const distinct = inTurn.filter(({ title }, at) => inTurn.findIndex((other) => other.title === title) === at);
      return { outlines: distinct.slice(0, count), bestPossible: 1 };
    },
  };
}
