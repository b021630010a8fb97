import { type Memo, NO_MEMO } from '../work.ts';
import { countTerms } from './analyser.ts';

/** Each term may cost a read. */
const MAX_TERMS = 64;

export interface QueryTerm {
  term: string;
  repeats: number;
}

/** The most repeated terms, and among equals the longest, which tend to be the rarest. */
function strongest(counts: Map<string, number>): QueryTerm[] {
  return Array.from(counts, ([term, repeats]) => ({ term, repeats }))
    .sort((a, b) => b.repeats - a.repeats || b.term.length - a.term.length || (a.term < b.term ? -1 : 1))
    .slice(0, MAX_TERMS);
}

/** The terms to search by, in an order that does not depend on the texts' own. */
export function queryTerms(texts: readonly string[], memo: Memo = NO_MEMO): QueryTerm[] {
  const countsOf = (text: string): Map<string, number> => memo('terms', text, () => countTerms([text]));
  const [longest = '', ...others] = texts.toSorted((a, b) => b.length - a.length);
  const own = countsOf(longest);
  // The longest text's other terms can rise only if another text has them too, so a long query is sorted once.
  const leading = memo('strongest terms', longest, () => strongest(own));
  const counts = new Map(leading.map(({ term, repeats }) => [term, repeats]));
  for (const text of others) {
    for (const [term, repeats] of countsOf(text)) counts.set(term, (counts.get(term) ?? own.get(term) ?? 0) + repeats);
  }
  return strongest(counts);
}
