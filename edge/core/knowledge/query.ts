import { countTerms } from './analyser.ts';

/** Each term may cost a read. */
const MAX_TERMS = 64;

export interface QueryTerm {
  term: string;
  repeats: number;
}

/**
 * The terms to search by, in an order that does not depend on the texts' own. A long query keeps its most repeated
 * terms, and among equals the longest, which tend to be the rarest.
 */
export function queryTerms(texts: readonly string[]): QueryTerm[] {
  return Array.from(countTerms(texts), ([term, repeats]) => ({ term, repeats }))
    .sort((a, b) => b.repeats - a.repeats || b.term.length - a.term.length || (a.term < b.term ? -1 : 1))
    .slice(0, MAX_TERMS);
}
