// Texts that share a long preamble or footer have nearly one vector, so a list's texts are embedded without it.

import { messageOnce } from '../prepare.ts';
import { joinParts, type Part, sentencesOf } from '../text/said/sentences.ts';
import type { Session } from '../types.ts';
import { mapWithPauses } from '../work.ts';

/** A sentence that this many texts of a list have is boilerplate. Fewer than that cannot crowd a shortlist. */
const MIN_COPIES = 4;
/** Less than this much shared text leaves a vector telling, and may be the very thing that the texts ask. */
const MIN_CHARACTERS = 100;
/** More than any model embeds. */
const MAX_CHARACTERS = 4000;
const EMBED_BATCH = 64;

/** Those of what a caller's text says. A text that is too short to hold boilerplate gives none. */
function sentencesIn({ work: { memo }, glossary, ignore }: Session, raw: string): Part[] {
  if (raw.length <= MIN_CHARACTERS) return [];
  const { text } = messageOnce({ memo, glossary, ignore }, raw);
  return memo('sentences', text, () => sentencesOf(text));
}

/** FNV-1a. Two sentences that collide cost only a worse candidate. */
function hashOf({ key }: Part): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return hash >> 1;
}

export const sentenceHashes = (session: Session, raw: string): number[] => sentencesIn(session, raw).map(hashOf);

/** How many texts have each sentence, by its hash. */
export type Copies = Map<number, number>;

export function countCopies(copies: Copies, hashes: Iterable<number>, step: 1 | -1 = 1): void {
  for (const hash of new Set(hashes)) {
    const count = (copies.get(hash) ?? 0) + step;
    if (count > 0) copies.set(hash, count);
    else copies.delete(hash);
  }
}

/** A text without its boilerplate, if it has any. Its rarest sentences always stay. */
export function ownPart(session: Session, raw: string, copies: Copies, minCopies = MIN_COPIES): string | undefined {
  const sentences = sentencesIn(session, raw);
  const counts = sentences.map((sentence) =>
    /[\p{L}\p{N}]/u.test(sentence.key) ? (copies.get(hashOf(sentence)) ?? 0) : Infinity,
  );
  const rarest = counts.reduce((least, count) => Math.min(least, count), Infinity);
  const commonest = counts.reduce((most, count) => (count < Infinity ? Math.max(most, count) : most), 0);
  // The commonest go first, so that a question which many ask under one preamble stays while the text is short.
  const without = (least: number): string =>
    joinParts(sentences.filter((_, at) => counts[at] < Math.max(least, minCopies, rarest + 1)));
  const mostly = without(commonest / 2);
  const rest = mostly.length > 2 * MIN_CHARACTERS ? without(0) : mostly;
  return rest !== '' && joinParts(sentences).length - rest.length >= MIN_CHARACTERS
    ? rest.slice(0, MAX_CHARACTERS)
    : undefined;
}

/** The place and the vector of each text of a list, encoded a batch at a time as they are asked for. */
export async function* embedOwnParts(
  session: Session,
  raws: readonly string[],
  copies: Copies,
): AsyncGenerator<[number, Float32Array]> {
  for (let start = 0; start < raws.length; start += EMBED_BATCH) {
    const batch = raws.slice(start, start + EMBED_BATCH);
    const parts = await mapWithPauses(session.work, batch, (raw) => ownPart(session, raw, copies) ?? raw);
    for (const [at, vector] of (await session.embed(parts)).entries()) yield [start + at, vector];
  }
}
