import { resolve } from 'node:path';
import { createEngine } from '../core/engine.ts';
import { KnowingError } from '../core/errors.ts';
import { type Collection, createCollection, type MatchCallOptions } from '../core/tasks/collection.ts';
import { type Duplicates, dedupe, dedupeSessionOptions } from '../core/tasks/dedupe.ts';
import { type DuplicatePairs, duplicatePairs } from '../core/tasks/duplicate-pairs.ts';
import type { DedupeOptions } from '../core/tasks/duplicate-search.ts';
import { createFaq, type Faq, type FaqEntry, type FaqMatch, type FaqMatchOptions } from '../core/tasks/faq.ts';
import { duplicatesAgainst, type Leaks } from '../core/tasks/leaks.ts';
import type { Match, Matches } from '../core/tasks/match.ts';
import { RANK_KEEP_TOKENS, type Ranked, type RankOptions, rank } from '../core/tasks/rank.ts';
import type { Row } from '../core/tasks/rows.ts';
import type { CheckOptions, GlossaryEntry, ModelInfo, Pair, Session, SessionOptions, Verdict } from '../core/types.ts';
import { type NodeHostOptions, nodeHost, PACKAGE_ARTIFACTS, type Runtime } from '../node/host.ts';
import type { Cache, CacheSettings } from './cache/cache.ts';
import { indexFor } from './vector-index.ts';

export type { ErrorCode } from '../core/errors.ts';
export type { DuplicateGroup } from '../core/tasks/dedupe.ts';
export type { DuplicatePair } from '../core/tasks/duplicate-pairs.ts';
export type { Leak } from '../core/tasks/leaks.ts';
export type { Evidence, NameEvidence, UnmatchedWords, Warning } from '../core/types.ts';
export type { CacheStats, GetOptions, Hit, SetOptions } from './cache/cache.ts';
export type { Message, Prompt } from './cache/prompt.ts';
export type {
  Cache,
  CheckOptions,
  Collection,
  DuplicatePairs,
  Duplicates,
  Faq,
  FaqEntry,
  FaqMatch,
  FaqMatchOptions,
  GlossaryEntry,
  Leaks,
  Match,
  MatchCallOptions,
  Matches,
  ModelInfo,
  Pair,
  Ranked,
  Row,
  Runtime,
  Verdict,
};
export { KnowingError };

export interface LibraryOptions extends Omit<CheckOptions, 'glossary'> {
  /** Your own terms: their entries, or the path of a CSV or JSON Lines file of them. */
  glossary?: string | readonly GlossaryEntry[];
}

/** Where the models are and what runs them, and the defaults of every call. */
export interface LoadOptions extends NodeHostOptions, LibraryOptions {}

export interface CallOptions extends LibraryOptions {
  /** Stops the work, and rejects the call with the signal's reason. */
  signal?: AbortSignal;
}

export interface DedupeCallOptions extends CallOptions, Pick<DedupeOptions, 'onProgress'> {
  /** A file that records the work as it is done, so that a call that was stopped goes on from there. */
  checkpoint?: string;
}

export interface CacheOptions extends LibraryOptions, CacheSettings {}

/** What makes a result look like the HTTP API's. */
export interface Served {
  id: string;
  served_by: 'local';
}

export type PairInput = Pair | readonly [text_a: string, text_b: string];

export interface Knowing {
  /** The runtime that runs the models. */
  readonly runtime: Runtime;
  /** Whether two texts mean the same. */
  check(a: string, b: string, options?: CallOptions): Promise<Verdict & Served>;
  /** Verdicts in order, for any number of pairs. Every text is validated before any is scored. */
  checkMany(pairs: readonly PairInput[], options?: CallOptions): Promise<(Verdict & Served)[]>;
  /** Documents by their score against the query, best first. */
  rank(query: string, documents: readonly string[], options?: CallOptions & RankOptions): Promise<Ranked[]>;
  /** Groups of rows that mean the same in every cell, by index. Strict unless told otherwise. */
  dedupe(rows: readonly Row[], options?: DedupeCallOptions): Promise<Duplicates & Served>;
  /** Pairs of rows that mean the same, with those that no one group can hold. Slower than `dedupe`. */
  duplicatePairs(rows: readonly Row[], options?: DedupeCallOptions): Promise<DuplicatePairs & Served>;
  /** The rows that are already in another list, such as test rows that leak into a training set. */
  duplicatesAgainst(
    rows: readonly Row[],
    against: readonly Row[],
    options?: DedupeCallOptions,
  ): Promise<Leaks & Served>;
  /**
   * Fits a classifier to an FAQ. Its `threshold` is a confidence, so the one given to `load` does not apply.
   *
   * @example
   * const faq = await knowing.faq([{ text: 'Where is my order?', intent: 'delivery' }]);
   * const { intent, suggestions } = await faq.match('parcel still not here');
   */
  faq(entries: readonly FaqEntry[], options?: Omit<CallOptions, 'strict' | 'explain'>): Promise<Faq<FaqMatch & Served>>;
  /**
   * A list that is encoded once and matched many times.
   *
   * @example
   * const faq = knowing.collection(['Where is my order?', 'How do I reset my password?']);
   * const { matches } = await faq.match('How can I reset my password?');
   */
  collection(texts: readonly string[], options?: LibraryOptions): Collection<Matches & Served>;
  /**
   * A cache in which a prompt finds what was stored for its rewordings. Strict unless told otherwise.
   *
   * @example
   * const cache = await knowing.cache({ path: 'cache.db' });
   * await cache.set('How do I enable dark mode?', 'Open Settings.');
   * const hit = await cache.get('How can I enable dark mode?');
   */
  cache<Value = unknown>(options?: CacheOptions): Promise<Cache<Value>>;
  models(): Promise<ModelInfo[]>;
}

const served = <T>(result: T): T & Served => ({ id: crypto.randomUUID(), ...result, served_by: 'local' });

function listOf<T>(items: readonly T[], name: string): T[] {
  if (!Array.isArray(items)) throw new KnowingError('invalid_field', `${name} must be an array.`);
  return [...items];
}

function pairOf(input: PairInput, index: number): Pair {
  if (!Array.isArray(input)) return input as Pair;
  if (input.length === 2) return { text_a: input[0], text_b: input[1] };
  throw new KnowingError('invalid_field', `pairs[${index}] must hold two texts, not ${input.length}.`);
}

/** The options that are given, with a glossary's entries as they are now. */
async function resolved({ glossary, ...options }: CallOptions = {}): Promise<SessionOptions> {
  const entries =
    typeof glossary === 'string'
      ? await (await import('../tables/glossary.ts')).readGlossary(glossary)
      : structuredClone(glossary);
  return Object.fromEntries(
    Object.entries({ ...options, glossary: entries }).filter(([, value]) => value !== undefined),
  );
}

/**
 * Loads the models, once for any number of calls. It needs no network.
 *
 * @example
 * const knowing = await load();
 * const { paraphrase, score } = await knowing.check('Turn on the alarm.', 'Switch the alarm on.');
 */
export async function load({ artifacts, runtime, threads, ...given }: LoadOptions = {}): Promise<Knowing> {
  const defaults = await resolved(given);
  const host = await nodeHost({ artifacts, runtime, threads });
  const engine = createEngine(host, { sharedTokens: RANK_KEEP_TOKENS });
  await engine.session(defaults).catch((cause) => {
    if (cause.code !== 'artifact_unavailable') throw cause;
    const folder = resolve(artifacts ?? PACKAGE_ARTIFACTS);
    throw new KnowingError(cause.code, `${cause.message} The artifacts folder is ${folder}.`, { cause });
  });

  const withDefaults = async (options?: CallOptions): Promise<SessionOptions> => ({
    ...defaults,
    ...(await resolved(options)),
  });

  function collection(texts: readonly string[], options?: LibraryOptions): Collection<Matches & Served> {
    let own: SessionOptions | undefined;
    const list = createCollection(async (call) => {
      own ??= await withDefaults(options);
      return engine.session({ ...own, ...(await resolved(call)) });
    }, texts);
    const { match } = list;
    return Object.assign(list, {
      match: async (text: string, call?: MatchCallOptions) => served(await match(text, call)),
    }) as Collection<Matches & Served>;
  }

  async function checkMany(pairs: readonly PairInput[], options?: CallOptions): Promise<(Verdict & Served)[]> {
    const session = await engine.session(await withDefaults(options));
    return (await session.checkMany(listOf(pairs, 'pairs').map(pairOf))).map(served);
  }

  async function search<Found>(
    find: (session: Session, rows: Row[], options: DedupeOptions) => Promise<Found>,
    list: Row[],
    { checkpoint, onProgress, ...options }: DedupeCallOptions = {},
  ): Promise<Found & Served> {
    const chosen = dedupeSessionOptions(await withDefaults(options));
    const session = await engine.session(chosen);
    const task = { threshold: chosen.threshold, strict: chosen.strict, index: await indexFor(list.length), onProgress };
    if (checkpoint === undefined) return served(await find(session, list, task));
    const { withCheckpoint } = await import('./checkpoint.ts');
    return served(await withCheckpoint(checkpoint, session, chosen, (logged) => find(logged, list, task)));
  }

  return {
    runtime: host.runtime,
    check: async (a, b, options) => (await checkMany([[a, b]], options))[0],
    checkMany,
    async rank(query, documents, { topN, ...options } = {}) {
      const session = await engine.session({ ...(await withDefaults(options)), keepTokens: RANK_KEEP_TOKENS });
      return rank(session, query, listOf(documents, 'documents'), { topN });
    },
    dedupe: async (rows, options) => search(dedupe, listOf(rows, 'texts'), options),
    duplicatePairs: async (rows, options) => search(duplicatePairs, listOf(rows, 'texts'), options),
    async duplicatesAgainst(rows, against, options) {
      const own = listOf(rows, 'rows');
      const find = (session: Session, known: Row[], task: DedupeOptions): Promise<Leaks> =>
        duplicatesAgainst(session, own, known, task);
      return search(find, listOf(against, 'against'), options);
    },
    async faq(entries, options) {
      const faq = await createFaq(engine.session, entries, {
        ...(await withDefaults(options)),
        threshold: options?.threshold,
      });
      return { match: async (text, call) => served(await faq.match(text, call)) };
    },
    collection,
    async cache(options = {}) {
      if (typeof options !== 'object') throw new KnowingError('invalid_field', 'cache takes options, such as {path}.');
      return (await import('./cache/cache.ts')).openCache(engine, await withDefaults(options), options);
    },
    models: engine.models,
  };
}
