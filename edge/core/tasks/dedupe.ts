import { type Glossary, glossLiterally } from '../glossary/glossary.ts';
import { acceptText } from '../text/clean.ts';
import { literalsDiffer } from '../text/literals.ts';
import { namesDiffer } from '../text/names.ts';
import type { Session, SessionOptions, Warning } from '../types.ts';
import { candidatesIn, type Encoded } from './candidates.ts';
import { dot, exactIndex, type VectorIndex } from './neighbours.ts';

/** A wrong merge loses data, so unless the caller sets a threshold the model's own is raised to this. */
export const DEDUPE_THRESHOLD = 0.85;

/** How many of a group's duplicates must agree with a newcomer. The bound keeps a huge group from costing its square. */
const WITNESSES = 16;
const EMBED_BATCH = 64;

export interface DuplicateGroup {
  /** The index of the group's first text. */
  keep: number;
  /** The later texts, each with its score against the kept one. */
  duplicates: { index: number; score: number }[];
}

export interface Duplicates {
  groups: DuplicateGroup[];
  warnings: Warning[];
}

export interface DedupeOptions {
  /** Defaults to the model's own, raised to {@link DEDUPE_THRESHOLD}. */
  threshold?: number;
  /** Must be what the session was made with. @default true */
  strict?: boolean;
  /** An empty index in which to look for candidates. Defaults to an exact search. */
  index?: VectorIndex;
  /** Called with the number of distinct texts that have been placed, and their total. */
  onProgress?: (done: number, total: number) => void;
}

/** One distinct text, with the index of each of its copies. */
interface Entry {
  /** As the caller wrote it, for the session. */
  raw: string;
  /** With one name for each of the glossary's terms, for the tests of names and literals. */
  text: string;
  indices: number[];
}

interface Member extends Entry, Encoded {
  /** Against the first member of its cluster. */
  score: number;
}

/**
 * The options of a session for {@link dedupe}: strict unless told otherwise, with room to encode each text once.
 * `maxTokens` bounds that room (1.5 KB a token); past it, a text that has been forgotten is encoded again.
 */
export function dedupeSessionOptions(options: SessionOptions = {}, maxTokens = 200_000): SessionOptions {
  return { keepTokens: maxTokens, ...options, strict: options.strict ?? true, explain: false };
}

function distinctEntries(texts: readonly string[], strict: boolean, glossary: Glossary = []): Entry[] {
  const entries = new Map<string, Entry>();
  for (const [index, text] of texts.entries()) {
    const cleaned = acceptText(text, `texts[${index}]`);
    // Clean-up hides differences that strict must see, such as the indentation of code.
    const key = strict ? text : cleaned;
    const entry = entries.get(key);
    if (entry) entry.indices.push(index);
    else entries.set(key, { raw: text, text: glossLiterally(glossary, text), indices: [index] });
  }
  return [...entries.values()];
}

function groupOf(cluster: Member[]): DuplicateGroup {
  const [{ index: keep }, ...duplicates] = cluster
    .flatMap(({ indices, score }) => indices.map((index) => ({ index, score })))
    .sort((a, b) => a.index - b.index);
  return { keep, duplicates };
}

type Scorer = (a: Entry, b: Entry) => Promise<number>;

/** A newcomer's score against a cluster's first text, if the cluster's members agree that it belongs. */
async function admission(
  [first, ...others]: Member[],
  newcomer: Entry & Encoded,
  scoreOf: Scorer,
  threshold: number,
): Promise<number | undefined> {
  const score = await scoreOf(first, newcomer);
  if (score < threshold) return undefined;
  const farthestFirst = others
    .map((member) => ({ member, cosine: dot(member.vector, newcomer.vector) }))
    .sort((a, b) => a.cosine - b.cosine);
  for (const { member } of farthestFirst.slice(0, WITNESSES)) {
    if ((await scoreOf(member, newcomer)) < threshold) return undefined;
  }
  return score;
}

/**
 * Groups texts that mean the same. A text joins the nearest earlier group whose members agree with it, so A~B and
 * B~C do not put A with C. Make the session with {@link dedupeSessionOptions}.
 */
export async function dedupe(
  session: Session,
  texts: readonly string[],
  options: DedupeOptions = {},
): Promise<Duplicates> {
  const { strict = true, index = exactIndex(), onProgress } = options;
  const threshold = options.threshold ?? Math.max(session.model.threshold, DEDUPE_THRESHOLD);
  const entries = distinctEntries(texts, strict, session.glossary);
  const candidates = candidatesIn(index);
  const clusters: Member[][] = [];
  const warnings = new Set<Warning>();

  async function scoreOf(a: Entry, b: Entry): Promise<number> {
    if (strict && (namesDiffer(a.text, b.text) || literalsDiffer(a.text, b.text))) return 0;
    const [verdict] = await session.checkMany([{ text_a: a.raw, text_b: b.raw }]);
    // Rows that differ in a literal are what strict is for, and no cause for a warning.
    for (const warning of verdict.warnings) if (warning !== 'literal_mismatch') warnings.add(warning);
    return verdict.score;
  }

  async function place(entry: Entry & Encoded): Promise<void> {
    for (const id of candidates.find(entry)) {
      const score = await admission(clusters[id], entry, scoreOf, threshold);
      if (score !== undefined) return void clusters[id].push({ ...entry, score });
    }
    candidates.add(clusters.length, entry);
    clusters.push([{ ...entry, score: 1 }]);
  }

  for (let start = 0; start < entries.length; start += EMBED_BATCH) {
    const batch = entries.slice(start, start + EMBED_BATCH);
    const vectors = await session.embed(batch.map(({ raw }) => raw));
    for (const [offset, entry] of batch.entries()) {
      await place({ ...entry, vector: vectors[offset] });
      onProgress?.(start + offset + 1, entries.length);
    }
  }
  return { groups: clusters.map(groupOf).filter((group) => group.duplicates.length > 0), warnings: [...warnings] };
}
