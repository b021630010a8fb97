import { KnowingError } from '../errors.ts';
import { acceptText } from '../text/clean.ts';
import type { Entry, Session, SessionOptions } from '../types.ts';
import { type Copies, countCopies } from './boilerplate.ts';
import { encodeEntries } from './entries.ts';
import { type Matches, type MatchOptions, match } from './match.ts';

/** What may change from one match to the next. The model and the glossary are the collection's. */
export interface MatchCallOptions
  extends MatchOptions,
    Pick<SessionOptions, 'threshold' | 'verify' | 'strict' | 'ignore' | 'explain' | 'signal'> {}

/** A list that is encoded once and matched many times. An index never changes, and is never used again. */
export interface Collection<Result = Matches> {
  readonly size: number;
  /** The entries that mean the same as the text, best first. It waits for those that are still being encoded. */
  match(text: string, options?: MatchCallOptions): Promise<Result>;
  /** Appends a text, and gives its index. */
  add(text: string): Promise<number>;
  /** Whether there was such an entry. */
  remove(index: number): boolean;
  /** Resolves when every entry is encoded. */
  ready(): Promise<void>;
}

/** The entries go on being encoded, since other calls need them too. */
function unlessAborted(encoding: Promise<void>, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal?.reason);
    if (signal?.aborted) onAbort();
    signal?.addEventListener('abort', onAbort);
    encoding.then(resolve, reject).finally(() => signal?.removeEventListener('abort', onAbort));
  });
}

/** Validates the texts now, and begins to encode them. */
export function createCollection(
  openSession: (options?: MatchCallOptions) => Promise<Session>,
  texts: readonly string[],
): Collection {
  if (!Array.isArray(texts)) throw new KnowingError('invalid_field', 'texts must be an array.');
  for (const [index, text] of texts.entries()) acceptText(text, `texts[${index}]`);
  const waiting = new Map<number, string>(texts.entries());
  const entries = new Map<number, Entry>();
  const copies: Copies = new Map();
  let nextIndex = texts.length;
  let encoding = Promise.resolve();

  async function encodeWaiting(): Promise<void> {
    if (waiting.size === 0) return;
    for await (const entry of encodeEntries(await openSession(), [...waiting], copies)) {
      if (waiting.delete(entry.index)) entries.set(entry.index, entry);
    }
  }

  /** What a failed run left waiting, the next one tries again. */
  function ready(): Promise<void> {
    encoding = encoding.then(encodeWaiting, encodeWaiting);
    return encoding;
  }

  // A failure comes again in the first call that needs the entries.
  ready().catch(() => undefined);
  return {
    get size() {
      return waiting.size + entries.size;
    },
    async match(text, { topN, threshold, verify, strict, ignore, explain, signal } = {}) {
      await unlessAborted(ready(), signal);
      const session = await openSession({ threshold, verify, strict, ignore, explain, signal });
      const result = await match(session, entries.values(), text, { topN });
      return { ...result, matches: result.matches.filter(({ index }) => entries.has(index)) };
    },
    async add(text) {
      acceptText(text, 'text');
      const index = nextIndex++;
      waiting.set(index, text);
      await ready().catch((error) => {
        waiting.delete(index);
        throw error;
      });
      return index;
    },
    remove(index) {
      countCopies(copies, entries.get(index)?.sentences ?? [], -1);
      return waiting.delete(index) || entries.delete(index);
    },
    ready,
  };
}
