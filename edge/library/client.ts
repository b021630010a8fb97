import type { ExperimentReport } from '../api/experiments/report.ts';
import { MAX_BODY_BYTES, MAX_DOCUMENTS, MAX_PAIRS } from '../api/limits.ts';
import { KnowingError } from '../core/errors.ts';
import { optionsOf } from '../core/options.ts';
import type { Duplicates } from '../core/tasks/dedupe.ts';
import type { Faq, FaqMatch } from '../core/tasks/faq.ts';
import type { Match, Matches } from '../core/tasks/match.ts';
import type { Ranked } from '../core/tasks/rank.ts';
import { acceptText } from '../core/text/clean.ts';
import type { CheckOptions, GlossaryEntry, ModelInfo, Pair, Verdict } from '../core/types.ts';
import { ApiError, createTransport, type TransportOptions } from './transport.ts';

export type {
  CheckOptions,
  Duplicates,
  ExperimentReport,
  Faq,
  FaqMatch,
  GlossaryEntry,
  Match,
  Matches,
  ModelInfo,
  Pair,
  Ranked,
  Verdict,
};
export { ApiError, KnowingError };

/** What a server adds to the library's results. */
export interface Served {
  id: string;
  served_by: 'edge' | 'origin';
  /** The experiment that chose the model, if one did. */
  experiment?: { name: string; arm: string };
}

export interface CallOptions extends CheckOptions {
  /** The caller's own id for its user, who then keeps to one arm of an experiment. */
  user?: string;
  signal?: AbortSignal;
}

type RankCallOptions = CallOptions & { topN?: number };

/** Where the server is, and the defaults of every call. */
export interface ClientOptions extends TransportOptions, Omit<CallOptions, 'signal'> {}

/** A list that is built into the deployment. */
export interface RemoteCollection {
  /** The entries that mean the same as the text, best first. Only the deployment's glossary applies. */
  match(text: string, options?: Omit<CallOptions, 'glossary'> & { topN?: number }): Promise<Matches & Served>;
}

export interface Client {
  check(a: string, b: string, options?: CallOptions): Promise<Verdict & Served>;
  /** Verdicts in order, for any number of pairs: they are sent in as many requests as the server's limits need. */
  checkMany(pairs: readonly (Pair | readonly [string, string])[], options?: CallOptions): Promise<(Verdict & Served)[]>;
  /** Any number of documents by their score against the query, best first. */
  rank(query: string, documents: readonly string[], options?: RankCallOptions): Promise<Ranked[]>;
  /** Groups of texts that mean the same. They must fit one request, since any two may belong together. */
  dedupe(texts: readonly string[], options?: CallOptions): Promise<Duplicates & Served>;
  collection(name: string): RemoteCollection;
  /** An FAQ that is built into the deployment. The client's own threshold is for checks, and does not apply. */
  faq(name: string): Faq<FaqMatch & Served>;
  models(): Promise<ModelInfo[]>;
  /** Says whether the texts of an earlier verdict do mean the same. A second label replaces the first. */
  feedback(id: string, label: boolean | 0 | 1, options?: Pick<CallOptions, 'signal'>): Promise<void>;
  /** An experiment's report. It needs an admin key. */
  experiment(name: string, options?: Pick<CallOptions, 'signal'>): Promise<ExperimentReport>;
}

interface RerankAnswer extends Pick<Verdict, 'model' | 'version' | 'threshold'> {
  results: (Omit<Ranked, 'model' | 'version' | 'threshold' | 'score'> & { relevance_score: number })[];
}

/** A list's share of a body. The rest is room for the options and for a query of the greatest length. */
const LIST_BYTES = MAX_BODY_BYTES - 256 * 1024;

/** Scores of two versions cannot be sorted together, so a ranking that straddles a release begins again. */
const RANK_TRIES = 4;

const encoder = new TextEncoder();
const sizeOf = (item: unknown): number => encoder.encode(JSON.stringify(item)).length + 1;

/** The longest run from `start` within both bounds, and at least one item. */
function nextPart<T>(items: readonly T[], start: number, maxItems: number, maxBytes: number): T[] {
  const part = items.slice(start, start + maxItems);
  let bytes = 0;
  const over = part.findIndex((item) => {
    bytes += sizeOf(item);
    return bytes > maxBytes;
  });
  return over < 0 ? part : part.slice(0, Math.max(over, 1));
}

function mixesVersions(verdicts: readonly Verdict[]): boolean {
  const versions = new Map(verdicts.map(({ model, version }) => [model, version]));
  return verdicts.some(({ model, version }) => versions.get(model) !== version);
}

/**
 * A client of a Knowing server, with the library's methods and results.
 *
 * @example
 * const knowing = createClient({ url: 'http://127.0.0.1:8787' });
 * const { paraphrase } = await knowing.check('Turn on the alarm.', 'Switch the alarm on.');
 */
export function createClient(defaults: ClientOptions): Client {
  const send = createTransport(defaults);
  // A server's limit is in tokens, which only it can count: its refusals teach us about how many bytes that is.
  let maxBytes = LIST_BYTES;

  function post<T>(path: string, fields: object, options: CallOptions): Promise<T> {
    const chosen = { ...optionsOf(options, defaults), user: options.user ?? defaults.user };
    return send(path, { ...chosen, ...fields }, options.signal);
  }

  async function inParts<T, R>(
    items: readonly T[],
    maxItems: number,
    ask: (part: T[], start: number) => Promise<R[]>,
  ): Promise<R[]> {
    const results: R[] = [];
    for (let start = 0; start < items.length; ) {
      const part = nextPart(items, start, maxItems, maxBytes);
      try {
        results.push(...(await ask(part, start)));
        start += part.length;
      } catch (error) {
        if (!(error instanceof ApiError && error.status === 413) || error.fits === 0 || part.length === 1) throw error;
        const fitting = part.slice(0, error.fits ?? part.length / 2);
        maxBytes = Math.min(maxBytes, 0.9 * sizeOf(fitting));
      }
    }
    return results;
  }

  function rankInParts(query: string, documents: readonly string[], options: RankCallOptions): Promise<Ranked[]> {
    return inParts(documents, MAX_DOCUMENTS, async (part, start) => {
      const fields = { query, documents: part, top_n: options.topN };
      const { model, version, threshold, results } = await post<RerankAnswer>('/v2/rerank', fields, options);
      return results.map(({ index, relevance_score: score, ...verdict }) => {
        return { index: start + index, score, threshold, model, version, ...verdict };
      });
    });
  }

  return {
    check: (a, b, options = {}) => post('/v1/paraphrase', { text_a: a, text_b: b }, options),

    async checkMany(pairs, options = {}) {
      // Checked here, so that an error gives the place in the caller's list and comes before any request.
      const bare = pairs.map((pair, index) => {
        const [text_a, text_b] = Array.isArray(pair) ? pair : [(pair as Pair)?.text_a, (pair as Pair)?.text_b];
        acceptText(text_a, `pairs[${index}].text_a`);
        acceptText(text_b, `pairs[${index}].text_b`);
        return { text_a, text_b };
      });
      return inParts(bare, MAX_PAIRS, async (part) => {
        const answer = await post<{ results: (Verdict & Served)[] }>('/v1/paraphrase/batch', { pairs: part }, options);
        return answer.results;
      });
    },

    async rank(query, documents, options = {}) {
      for (const [index, document] of documents.entries()) acceptText(document, `documents[${index}]`);
      for (let tries = 0; tries < RANK_TRIES; tries++) {
        const ranked = await rankInParts(query, documents, options);
        if (!mixesVersions(ranked)) return ranked.sort((a, b) => b.score - a.score).slice(0, options.topN);
      }
      const message = 'The server kept changing its release during this ranking. Try again, or pin a version.';
      throw new ApiError(message, { code: 'unknown_version' });
    },

    dedupe: (texts, options = {}) => post('/v1/dedupe', { texts }, options),

    collection(name) {
      if (typeof name !== 'string') {
        throw new KnowingError(
          'invalid_field',
          "A server's collection is asked for by name. For a list of your own, use rank.",
        );
      }
      const path = `/v1/collections/${encodeURIComponent(name)}/match`;
      return { match: (text, options = {}) => post(path, { text, top_n: options.topN, glossary: undefined }, options) };
    },

    faq(name) {
      if (typeof name !== 'string') {
        throw new KnowingError(
          'invalid_field',
          "A server's FAQ is asked for by name. Add it there with --faq NAME=FILE.",
        );
      }
      const { version, ignore, user } = defaults;
      return {
        match(text, { threshold, topN, verify = defaults.verify, signal } = {}) {
          const request = { text, threshold, top_n: topN, verify, version, ignore, user };
          return send(`/v1/faqs/${encodeURIComponent(name)}/match`, request, signal);
        },
      };
    },

    models: async () => (await send<{ models: ModelInfo[] }>('/v1/models')).models,

    feedback: (id, label, options) => send('/v1/feedback', { id, label }, options?.signal),

    experiment: (name, options) => send(`/v1/experiments/${encodeURIComponent(name)}`, undefined, options?.signal),
  };
}
