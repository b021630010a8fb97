// A cache from top to bottom. A shelf holds the truth, and each call first catches up with what was done to it.
import { KnowingError } from '../../core/errors.ts';
import type { Engine, SessionOptions } from '../../core/types.ts';
import { openFileShelf } from './file-shelf.ts';
import { addressOf, jsonOf, type Prompt, scopeOf, split } from './prompt.ts';
import { createSearch, type Found } from './search.ts';
import type { Entry, Shelf } from './shelf.ts';
import { openStoreShelf, type Store } from './store-shelf.ts';

export interface Scoped {
  /** Whose entry it is, as a string or any JSON. Entries of different scopes never match. */
  scope?: unknown;
}

export interface SetOptions extends Scoped {
  /** Milliseconds until the entry expires. By default it never does. */
  ttl?: number;
  /** Let only an exact repeat match. */
  exact?: boolean;
}

export interface GetOptions extends Omit<SetOptions, 'ttl'> {
  signal?: AbortSignal;
}

/** Where a cache is kept, which by default is in memory, and the defaults of its calls. */
export interface CacheSettings extends SetOptions {
  /** An SQLite file, which is made if it is missing. */
  path?: string;
  /** A Keyv, in place of a file. It is left open when the cache is closed. */
  store?: Store;
  /** Past this many entries, the least recently used go. By default there is no limit. */
  maxEntries?: number;
}

export interface Hit<Value> {
  value: Value;
  /** 1 for an exact repeat. */
  score: number;
  /** The one that the value was stored with. */
  prompt: Prompt;
}

export interface CacheStats {
  /** Of this object's lookups. */
  hits: number;
  misses: number;
  /** Of all who share the cache. */
  entries: number;
}

export interface Cache<Value = unknown> {
  /** What was stored for this prompt, or for one that means the same. */
  get(prompt: Prompt, options?: GetOptions): Promise<Hit<Value> | undefined>;
  /** Stores any JSON. Once this resolves, the entry outlives the process. */
  set(prompt: Prompt, value: Value, options?: SetOptions): Promise<void>;
  /** Removes the entry of exactly this prompt, such as a hit's, and says whether there was one. */
  delete(prompt: Prompt, options?: Scoped): Promise<boolean>;
  /** Removes the entries of one scope, or all if none is named here or when the cache was opened. */
  clear(options?: Scoped): Promise<void>;
  stats(): Promise<CacheStats>;
  /** Waits for the calls that have begun. */
  close(): Promise<void>;
}

function requireThat(isRight: boolean, message: string): void {
  if (!isRight) throw new KnowingError('invalid_field', message);
}

const requireTtl = (ttl: unknown = Infinity): void =>
  requireThat(typeof ttl === 'number' && ttl > 0, `ttl must be a number of milliseconds above 0, not ${ttl}.`);

function openShelf({ path, store }: CacheSettings): Promise<Shelf> {
  if (path === undefined) return openStoreShelf(store === undefined ? new Map() : store);
  requireThat(typeof path === 'string' && path !== '', 'path must be the name of a file.');
  requireThat(store === undefined, 'A cache takes a path or a store, not both.');
  return openFileShelf(path);
}

/** Runs steps one at a time, in the order of the calls. */
function createQueue(): <T>(step: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => {
    const result = last.then(step);
    last = result.catch(() => undefined);
    return result;
  };
}

export async function openCache<Value>(
  engine: Engine,
  checking: SessionOptions,
  settings: CacheSettings,
): Promise<Cache<Value>> {
  const { maxEntries = Infinity } = settings;
  const isLimit = maxEntries === Infinity || (Number.isInteger(maxEntries) && maxEntries > 0);
  requireThat(isLimit, `maxEntries must be a whole number above 0, not ${maxEntries}.`);
  requireTtl(settings.ttl);
  const { catalogue, encode, find } = await createSearch(engine, checking, read);
  const shelf = await openShelf(settings);
  const [inWritingOrder, inReadingOrder] = [createQueue(), createQueue()];
  const counts = { hits: 0, misses: 0 };
  const running = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  async function read(id: string): Promise<Entry | undefined> {
    const entry: Entry | null = JSON.parse((await shelf.read(id)) ?? 'null');
    return entry && (entry.expires ?? Infinity) > Date.now() ? entry : undefined;
  }

  /** Each new encoding is stored at once, so work that is cut short is not done again. */
  const catchUp = (): Promise<void> =>
    inReadingOrder(async () => {
      await catalogue.follow(await shelf.changes());
      for (const [id, earlier] of catalogue.stale) {
        const entry = await read(id);
        const text = entry && split(entry.prompt).text;
        const encoding = text ? await encode(catalogue.contextOf(id) as string, text, earlier) : undefined;
        if (encoding) await shelf.reencode(id, encoding);
        catalogue.place(id, encoding ?? { by: earlier.by });
      }
    });

  async function remove(choose: () => string[]): Promise<void> {
    await catchUp();
    const ids = choose();
    if (ids.length > 0) await shelf.remove(ids).then(catchUp);
  }

  async function get(prompt: Prompt, options: GetOptions = {}): Promise<Hit<Value> | undefined> {
    const { scope = settings.scope, exact = settings.exact, signal } = options;
    const { id, context, text } = addressOf(prompt, scope);
    signal?.throwIfAborted();
    const entry = await read(id);
    let found: Found | undefined = entry && { id, entry, score: 1 };
    if (!found && text && !exact) found = await catchUp().then(() => find(context, text, signal));
    counts[found ? 'hits' : 'misses']++;
    if (!found) return undefined;
    catalogue.touch(found.id);
    // The order of use is only a hint, and a full disk should not cost a hit.
    await shelf.touch?.(found.id).catch(() => undefined);
    return { value: found.entry.value as Value, score: found.score, prompt: found.entry.prompt };
  }

  async function set(prompt: Prompt, value: Value, options: SetOptions = {}): Promise<void> {
    const { scope = settings.scope, exact = settings.exact, ttl = settings.ttl ?? Infinity } = options;
    requireTtl(ttl);
    const { id, text, ...place } = addressOf(prompt, scope);
    const fields = `"prompt":${jsonOf(prompt, 'prompt', 'hash')},"value":${jsonOf(value, 'value')}`;
    await inWritingOrder(async () => {
      await catchUp();
      const encoding = text && !exact ? await encode(place.context, text) : undefined;
      const stored = Date.now();
      const expires = ttl < Infinity ? stored + ttl : undefined;
      await shelf.put(id, { ...place, stored, expires, encoding }, `{${fields},"expires":${expires ?? null}}`);
      await remove(() => catalogue.surplus(maxEntries));
    });
  }

  async function deleteOne(prompt: Prompt, { scope = settings.scope }: Scoped = {}): Promise<boolean> {
    const { id } = addressOf(prompt, scope);
    return inWritingOrder(async () => {
      const entry = await read(id);
      if (entry) await remove(() => [id]);
      return entry !== undefined;
    });
  }

  async function clear(options: Scoped = {}): Promise<void> {
    requireThat(typeof options === 'object', 'clear takes options, such as {scope}.');
    // A scope that is undefined by mistake must not empty the cache.
    const scope = 'scope' in options || 'scope' in settings ? scopeOf(options.scope ?? settings.scope) : undefined;
    await inWritingOrder(() => remove(() => catalogue.ids(scope)));
  }

  async function stats(): Promise<CacheStats> {
    await inWritingOrder(() => remove(() => catalogue.surplus(Infinity)));
    return { ...counts, entries: catalogue.size };
  }

  const whileOpen =
    <Arguments extends unknown[], Result>(call: (...given: Arguments) => Promise<Result>) =>
    async (...given: Arguments): Promise<Result> => {
      requireThat(!closing, 'The cache is closed.');
      const result = call(...given);
      running.add(result);
      return result.finally(() => running.delete(result));
    };

  function close(): Promise<void> {
    closing ??= Promise.allSettled(running).then(() => shelf.close?.());
    return closing;
  }

  await catchUp().catch(async (error) => {
    await close();
    throw error;
  });
  return {
    get: whileOpen(get),
    set: whileOpen(set),
    delete: whileOpen(deleteOne),
    clear: whileOpen(clear),
    stats: whileOpen(stats),
    close,
  };
}
