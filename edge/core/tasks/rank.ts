import { KnowingError } from '../errors.ts';
import { partsByWeight } from '../parts.ts';
import { acceptOnce } from '../prepare.ts';
import type { Session, Verdict } from '../types.ts';
import { mapWithPauses } from '../work.ts';

/** How many tokens' encodings are held at once. The query outlasts a part in a session of the default size. */
const TOKENS_A_PART = 2048;

/** A `keepTokens` with which a caller who ranks the same documents again finds them encoded. */
export const RANK_KEEP_TOKENS = 20_000;

/** The verdict on the query and one document, with the document's place in the list. */
export interface Ranked extends Verdict {
  index: number;
}

export interface RankOptions {
  /** Return only this many of the best. */
  topN?: number;
}

/** A document's length stands in for its tokens, of which it has no more. */
const partsOf = (documents: readonly string[], maxTokens: number): string[][] =>
  partsByWeight(documents, TOKENS_A_PART, ({ length }) => Math.min(length, maxTokens));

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
  const verdicts: Verdict[] = [];
  for (const part of partsOf(distinct, session.model.max_tokens)) {
    verdicts.push(...(await session.checkMany(part.map((document) => ({ text_a: query, text_b: document })))));
  }
  const placeOf = new Map(distinct.map((document, place) => [document, place]));
  return documents
    .map((document, index) => ({ index, ...verdicts[placeOf.get(document) as number] }))
    .sort((a, b) => b.score - a.score)
    .slice(0, topN);
}
