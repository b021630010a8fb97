import MiniSearch from 'minisearch';
import type { Memo } from '../../work.ts';
import { countTerms } from '../analyser.ts';
import { termWeight } from '../bm25.ts';
import { queryTerms } from '../query.ts';
import type { Term } from './entries.ts';

/** Okapi BM25 as the packs have it: `d` is the floor that MiniSearch would add. */
const BM25 = { k: 1.2, b: 0.75, d: 0 };

export interface Definition {
  term: Term;
  bm25: number;
  /** The score as a share of the best possible one, which compares with a pack's. */
  relevance: number;
}

/** Every definition that shares a word with the texts, in no order. */
export type SearchDefinitions = (texts: readonly string[], memo: Memo) => Definition[];

/** Indexes the terms that have a definition, each with its names. */
export function indexDefinitions(terms: Iterable<Term>): SearchDefinitions {
  const defined = [...terms].filter(({ definition }) => definition !== '');
  const index = new MiniSearch({
    fields: ['text'],
    tokenize: (text) => [...countTerms([text])].flatMap(([stem, count]) => Array(count).fill(stem)),
    searchOptions: { bm25: BM25, tokenize: (stem) => [stem] },
  });
  index.addAll(defined.map((one, id) => ({ id, text: [one.term, ...one.aliases, one.definition].join(' ') })));

  return (texts, memo) => {
    const scores = new Map<number, number>();
    let bestPossible = 0;
    // One stem a search, because MiniSearch would multiply a score by the number of stems that matched.
    for (const { term: stem, repeats } of queryTerms(texts, memo)) {
      const hits = index.search(stem);
      bestPossible += termWeight(repeats, Math.max(1, hits.length), defined.length);
      for (const { id, score } of hits) scores.set(id, (scores.get(id) ?? 0) + repeats * score);
    }
    return Array.from(scores, ([id, bm25]) => ({ term: defined[id], bm25, relevance: bm25 / bestPossible }));
  };
}
