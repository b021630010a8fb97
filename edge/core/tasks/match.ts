// Matching a text against a list that is already encoded: shortlist by vector, screen with the first stage, and verify
// only the best.
import { KnowingError } from '../errors.ts';
import { acceptOnce, glossLiterallyOnce, glossOnce } from '../prepare.ts';
import type { Entry, Evidence, Session, Warning } from '../types.ts';
import { literalKey } from './literal-key.ts';

/** How many matches are returned, and so verified, unless the caller says. */
export const DEFAULT_TOP_N = 3;
/** How many more than it passes on the first stage reads. */
const SPARE = 5;
/** The cosine below which no entry is worth the model's time. */
const MIN_COSINE = 0.3;
/** Entries this near may be rows of the text's own template. */
const TEMPLATE_COSINE = 0.6;
const EMBED_BATCH = 64;

export interface Match {
  /** The entry's place in the collection. */
  index: number;
  text: string;
  score: number;
  /** Comes with `explain`. */
  evidence?: Evidence;
}

export interface Matches {
  /** Those that reach the threshold, best first. Empty when nothing means the same. */
  matches: Match[];
  threshold: number;
  model: string;
  version: string;
  warnings: Warning[];
}

export interface MatchOptions {
  /** Return at most this many. Each beyond the default costs one more check. @default 3 */
  topN?: number;
}

/** How many entries a match may verify. */
export const confirmedFor = (topN = DEFAULT_TOP_N): number => Math.max(topN, DEFAULT_TOP_N);

export function entryOf(index: number, text: string, vector: Int8Array): Entry {
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += vector[i] * vector[i];
  return { index, text, vector, length: Math.sqrt(squares) || 1 };
}

function quantized(vector: Float32Array): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return Int8Array.from(vector, (value) => Math.round((127 * value) / largest));
}

/** Encodes texts, given with their indices, a batch at a time. */
export async function* encodeEntries(session: Session, texts: readonly [number, string][]): AsyncGenerator<Entry> {
  for (let start = 0; start < texts.length; start += EMBED_BATCH) {
    const batch = texts.slice(start, start + EMBED_BATCH);
    const vectors = await session.embed(batch.map(([, text]) => text));
    yield* batch.map(([index, text], at) => entryOf(index, text, quantized(vectors[at])));
  }
}

/** A text's numbers, identifiers and glossary terms: what its vector hardly shows. Empty for most texts. */
function specificsOf({ glossary, work: { memo } }: Session, text: string): string {
  const { uses } = glossOnce(memo, glossary, acceptOnce(memo, text, 'text'));
  const terms = Array.from(uses.keys(), ({ term }) => term).sort();
  return [literalKey(glossLiterallyOnce(memo, glossary, text)), ...terms].join('\n');
}

function nearestFirst(entries: Iterable<Entry>, query: Float32Array): { entry: Entry; cosine: number }[] {
  const near = [];
  for (const entry of entries) {
    const { vector } = entry;
    let sum = 0;
    for (let i = 0; i < vector.length; i++) sum += vector[i] * query[i];
    if (sum >= MIN_COSINE * entry.length) near.push({ entry, cosine: sum / entry.length });
  }
  return near.sort((a, b) => b.cosine - a.cosine);
}

/** Among a thousand rows like "Invoice 1041 is overdue" the nearest are any, so half the places favour its own number. */
async function shortlist(session: Session, entries: Iterable<Entry>, text: string, count: number): Promise<Entry[]> {
  const [query] = await session.embed([text]);
  const near = nearestFirst(entries, query);
  const specifics = specificsOf(session, text);
  const chosen = new Set<Entry>();
  for (const { entry, cosine } of specifics === '' ? [] : near) {
    if (cosine < TEMPLATE_COSINE || chosen.size >= count / 2) break;
    await session.work.pause();
    entry.specifics ??= specificsOf(session, entry.text);
    if (entry.specifics === specifics) chosen.add(entry);
  }
  for (const { entry } of near.slice(0, count)) if (chosen.size < count) chosen.add(entry);
  return [...chosen];
}

/** The entries that mean the same as a text. The session must have the model and the glossary that encoded them. */
export async function match(
  session: Session,
  entries: Iterable<Entry>,
  text: string,
  { topN = DEFAULT_TOP_N }: MatchOptions = {},
): Promise<Matches> {
  if (!(Number.isInteger(topN) && topN > 0)) {
    throw new KnowingError('invalid_field', `topN must be a whole number above 0, not ${topN}.`);
  }
  acceptOnce(session.work.memo, text, 'text');
  const pairsOf = (list: Entry[]): { text_a: string; text_b: string }[] =>
    list.map((entry) => ({ text_a: text, text_b: entry.text }));
  const listed = await shortlist(session, entries, text, confirmedFor(topN) + SPARE);
  const screened = await session.screen(pairsOf(listed));
  const best = listed
    .map((entry, at) => ({ entry, score: screened[at] }))
    .sort((a, b) => b.score - a.score)
    .slice(0, confirmedFor(topN))
    .map(({ entry }) => entry);
  // With nothing to compare it with, the text's pair with itself still tells what the model did not read of it.
  const verdicts = await session.checkMany(best.length > 0 ? pairsOf(best) : [{ text_a: text, text_b: text }]);
  const matches = best
    .flatMap(({ index, text }, at): Match[] => {
      const { paraphrase, score, evidence } = verdicts[at];
      return paraphrase ? [{ index, text, score, ...(evidence && { evidence }) }] : [];
    })
    .sort((a, b) => b.score - a.score || a.index - b.index);
  // An entry that differs in a literal is what strict is for, and no cause for a warning.
  const warnings = verdicts.flatMap((verdict) => verdict.warnings).filter((code) => code !== 'literal_mismatch');
  const [{ threshold, model, version }] = verdicts;
  return {
    matches: matches.slice(0, topN),
    threshold,
    model,
    version,
    warnings: [...new Set(warnings)],
  };
}
