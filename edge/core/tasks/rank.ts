import { KnowingError } from '../errors.ts';
import { acceptOnce } from '../prepare.ts';
import type { Session, Verdict } from '../types.ts';
import { mapWithPauses } from '../work.ts';

/** A session's `keepTokens` with which the query outlasts a run of the longest documents, and is encoded once. */
export const RANK_KEEP_TOKENS = 20_000;

/** The verdict on the query and one document, with the document's place in the list. */
export interface Ranked extends Verdict {
  index: number;
}

export interface RankOptions {
  /** Return only this many of the best. */
  topN?: number;
}

/** Documents by their paraphrase score against the query, best first; equal scores keep their order. */
export async function rank(
  session: Session,
  query: string,
  documents: readonly string[],
  { topN }: RankOptions = {},
): Promise<Ranked[]> {
  if (topN !== undefined && !(Number.isInteger(topN) && topN > 0)) {
    throw new KnowingError('invalid_field', `topN must be a whole number above 0, not ${topN}.`);
  }
  const { work } = session;
  acceptOnce(work.memo, query, 'query');
  await mapWithPauses(work, documents, (document, index) => acceptOnce(work.memo, document, `documents[${index}]`));
  const distinct = [...new Set(documents)];
  const verdicts = await session.checkMany(distinct.map((document) => ({ text_a: query, text_b: document })));
  const placeOf = new Map(distinct.map((document, place) => [document, place]));
  return documents
    .map((document, index) => ({ index, ...verdicts[placeOf.get(document) as number] }))
    .sort((a, b) => b.score - a.score)
    .slice(0, topN);
}
