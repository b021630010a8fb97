// Matching a text against a list that is already encoded: shortlist by vector, screen with the first stage, and verify
// only the best.

import { KnowingError } from '../errors.ts';
import { acceptOnce, exactOnce, glossOnce, messageOnce } from '../prepare.ts';
import type { Entry, Evidence, Session, Warning } from '../types.ts';
import { type Copies, countCopies, ownPart, sentenceHashes } from './boilerplate.ts';
import { listsToSearch } from './entries.ts';
import { literalKey } from './literal-key.ts';

/** How many matches are returned, and so verified, unless the caller says. */
export const DEFAULT_TOP_N = 3;
/** How many more than it passes on the first stage reads. */
const SPARE = 5;
/** The cosine below which no entry is worth the model's time. */
const MIN_COSINE = 0.3;
/** Entries this near may be rows of the text's own template. */
const TEMPLATE_COSINE = 0.6;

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

/** A text's numbers, identifiers and glossary terms: what its vector hardly shows. Empty for most texts. */
function specificsOf({ glossary, ignore, work: { memo } }: Session, text: string): string {
  const reader = { memo, glossary, ignore };
  const { uses } = glossOnce(memo, glossary, messageOnce(reader, text).text);
  const terms = Array.from(uses.keys(), ({ term }) => term).sort();
  return [literalKey(exactOnce(reader, text).text, memo), ...terms].join('\n');
}

/** An entry was encoded without its boilerplate, or whole if few others had that then, so both forms are looked for. */
async function formsOf(session: Session, entries: Entry[], text: string): Promise<string[]> {
  const hashes = new Set(sentenceHashes(session, text));
  const copies: Copies = new Map();
  for (const entry of hashes.size > 1 ? entries : []) {
    if (!entry.sentences) await session.work.pause();
    entry.sentences ??= sentenceHashes(session, entry.text);
    countCopies(
      copies,
      entry.sentences.filter((hash) => hashes.has(hash)),
    );
  }
  const own = ownPart(session, text, copies) ?? ownPart(session, text, copies, 1);
  return own === undefined ? [text] : [text, own];
}

function nearestFirst(entries: Entry[], queries: Float32Array[]): { entry: Entry; cosine: number }[] {
  const near = [];
  for (const entry of entries) {
    const { vector } = entry;
    let best = 0;
    for (const query of queries) {
      let sum = 0;
      for (let i = 0; i < vector.length; i++) sum += vector[i] * query[i];
      best = Math.max(best, sum);
    }
    if (best >= MIN_COSINE * entry.length) near.push({ entry, cosine: best / entry.length });
  }
  return near.sort((a, b) => b.cosine - a.cosine);
}

/** Among a thousand rows like "Invoice 1041 is overdue" the nearest are any, so half the places favour its own number. */
async function shortlist(session: Session, entries: Entry[], text: string, count: number): Promise<Entry[]> {
  const near = nearestFirst(entries, await session.embed(await formsOf(session, entries, text), entries[0].model));
  const specifics = specificsOf(session, text);
  // An entry's specifics are kept from one match to the next, and depend on what is ignored.
  const ignored = `${session.ignore ?? ''}\n`;
  const chosen = new Set(entries.filter((entry) => entry.text === text).slice(0, count));
  for (const { entry, cosine } of specifics === '' ? [] : near) {
    if (cosine < TEMPLATE_COSINE || chosen.size >= count / 2) break;
    await session.work.pause();
    if (!entry.specifics?.startsWith(ignored)) entry.specifics = ignored + specificsOf(session, entry.text);
    if (entry.specifics === ignored + specifics) chosen.add(entry);
  }
  for (const { entry } of near.slice(0, count)) if (chosen.size < count) chosen.add(entry);
  return [...chosen];
}

/** The entries that mean the same as a text. The session must have the glossary that encoded them. */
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
  const { lists, isUnread } = await listsToSearch(session, entries, text);
  const listed: Entry[] = [];
  for (const list of lists) listed.push(...(await shortlist(session, list, text, confirmedFor(topN) + SPARE)));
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
  if (isUnread) warnings.push('unsupported_language');
  const [{ threshold, model, version }] = verdicts;
  return {
    matches: matches.slice(0, topN),
    threshold,
    model,
    version,
    warnings: [...new Set(warnings)],
  };
}
