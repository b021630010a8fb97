import { countTerms } from '../../edge/core/knowledge/analyser.ts';

export interface ExhaustiveBm25 {
  /** Adds the next outline. They are numbered from 0. */
  add(frequencies: Map<string, number>): void;
  /** The score of every outline for one of the queries. */
  scores(texts: readonly string[]): Float64Array;
}

/**
 * Okapi BM25 as the textbook has it, with no format and no pruning: the reference that packs are held against.
 * It keeps only the terms of `queries`.
 */
export function exhaustiveBm25(queries: readonly (readonly string[])[]): ExhaustiveBm25 {
  const [k1, b] = [1.2, 0.75];
  const postings = new Map<string, number[]>(Array.from(countTerms(queries.flat()).keys(), (term) => [term, []]));
  const lengths: number[] = [];
  let totalLength = 0;
  return {
    add(frequencies) {
      let length = 0;
      for (const [term, frequency] of frequencies) {
        postings.get(term)?.push(lengths.length, frequency);
        length += frequency;
      }
      lengths.push(length);
      totalLength += length;
    },
    scores(texts) {
      const scores = new Float64Array(lengths.length);
      const meanLength = totalLength / lengths.length;
      for (const [term, repeats] of countTerms(texts)) {
        const list = postings.get(term) ?? [];
        const matching = list.length / 2;
        const idf = Math.log(1 + (lengths.length - matching + 0.5) / (matching + 0.5));
        for (let at = 0; at < list.length; at += 2) {
          const [outline, tf] = [list[at], list[at + 1]];
          scores[outline] +=
            (repeats * idf * tf * (k1 + 1)) / (tf + k1 * (1 - b + (b * lengths[outline]) / meanLength));
        }
      }
      return scores;
    },
  };
}

/** The highest `count` scores above 0, best first. */
export function topScores(scores: Float64Array, count: number): number[] {
  let top: number[] = [];
  for (let i = 0; i < scores.length; i++) {
    if (scores[i] > (top[count - 1] ?? 0)) top = [...top, scores[i]].sort((x, y) => y - x).slice(0, count);
  }
  return top;
}
