// A cache's entries in a Keyv store or a Map, under keys that start with `knowing:`.
//
//   format                the format's number
//   entry:ID              a card and its entry, in one key because a store has no transactions
//   encoding:ID           a later encoding of that entry
//   writer:NAME           how many changes one open cache has made
//   writer:NAME:PLACE     one of its latest changes: its number, and the ids
//   writers               their names, each with the time until which it is worth reading
//   stamp                 different after each change, so that one read shows that nothing is new
//
// No two writers share a key of changes. All write `writers`, so each looks for its name again at every change.
import { KnowingError } from '../../core/errors.ts';
import { type Card, type Changes, type Encoding, FORMAT, requireFormat, type Shelf } from './shelf.ts';

/** The part of Keyv's interface that a cache uses. */
export interface KeyvStore {
  get(key: string): Promise<unknown> | unknown;
  /** `ttl` is in milliseconds. */
  set(key: string, value: unknown, ttl?: number): Promise<unknown> | unknown;
  delete(key: string): Promise<unknown> | unknown;
  iterator?(namespace?: never): AsyncIterable<unknown>;
}

export type Store = KeyvStore | Map<string, unknown>;

const PREFIX = 'knowing:';
/** A writer's changes are kept this long, and this many. A process that is further behind reads all the cards again. */
const KEPT_MS = 3_600_000;
const KEPT_CHANGES = 1024;
/** Requests that are sent together. */
const BATCH = 256;

interface Stored {
  card: Card;
  entry: string;
}

const unfit = (why: string): KnowingError =>
  new KnowingError('invalid_field', `store ${why}. Pass a Keyv, such as new Keyv(new KeyvRedis(url)).`);

const ttlOf = ({ expires }: Card): number | undefined => expires && Math.max(1, Math.ceil(expires - Date.now()));

const withEncoding = (card?: Card, later?: Encoding): Card | undefined =>
  card?.encoding && later ? { ...card, encoding: later } : card;

async function inBatches<In, Out>(items: readonly In[], step: (item: In) => Promise<Out>): Promise<Out[]> {
  const results: Out[] = [];
  for (let start = 0; start < items.length; start += BATCH) {
    results.push(...(await Promise.all(items.slice(start, start + BATCH).map(step))));
  }
  return results;
}

export async function openStoreShelf(store: Store): Promise<Shelf> {
  const everything = store instanceof Map ? () => store : store?.iterator?.bind(store);
  if (!everything) throw unfit('cannot list its keys');
  const get = async <T>(key: string): Promise<T | undefined> => ((await store.get(PREFIX + key)) as T) ?? undefined;
  async function set(key: string, value: unknown, ttl?: number): Promise<void> {
    if ((await (store as KeyvStore).set(PREFIX + key, value, ttl)) !== false) return;
    throw new KnowingError('artifact_unavailable', "The cache's store refused a write. Its error event says why.");
  }

  const name = crypto.randomUUID();
  let written = 0;
  let seen = { stamp: undefined as string | undefined, time: 0, counts: new Map<string, number>() };
  const writers = async (): Promise<[string, number][]> =>
    Object.entries((await get<Record<string, number>>('writers')) ?? {}).filter(([, until]) => until > Date.now());

  async function join(): Promise<void> {
    const listed = await writers();
    if (listed.some(([other, until]) => other === name && until > Date.now() + KEPT_MS / 2)) return;
    await set('writers', Object.fromEntries([...listed, [name, Date.now() + KEPT_MS]]));
  }

  /** Calls must not overlap. */
  async function announce(ids: readonly string[]): Promise<void> {
    await Promise.all([set(`writer:${name}:${written % KEPT_CHANGES}`, { number: written, ids }, KEPT_MS), join()]);
    await set(`writer:${name}`, ++written, KEPT_MS);
    await set('stamp', crypto.randomUUID());
  }

  /** Nothing if some are no longer kept. */
  async function changedIds(counts: Map<string, number>): Promise<string[] | undefined> {
    const ids: (readonly string[])[] = [];
    for (const [writer, count] of counts) {
      const first = seen.counts.get(writer) ?? 0;
      if (count - first > KEPT_CHANGES) return undefined;
      const numbers = Array.from({ length: count - first }, (_, at) => first + at);
      const changes = await inBatches(numbers, (number) =>
        get<{ number: number; ids: string[] }>(`writer:${writer}:${number % KEPT_CHANGES}`),
      );
      if (changes.some((change, at) => change?.number !== numbers[at])) return undefined;
      ids.push(...changes.map((change) => change?.ids ?? []));
    }
    return [...new Set(ids.flat())];
  }

  async function cardOf(id: string): Promise<[string, Card?]> {
    const [stored, later] = await Promise.all([get<Stored>(`entry:${id}`), get<Encoding>(`encoding:${id}`)]);
    return [id, withEncoding(stored?.card, later)];
  }

  async function allCards(list: NonNullable<typeof everything>): Promise<[string, Card?][]> {
    const [cards, later] = [new Map<string, Card>(), new Map<string, Encoding>()];
    let isListed = false;
    for await (const [key, value] of list() as AsyncIterable<[string, unknown]>) {
      const [, kind, id] = key.startsWith(PREFIX) ? key.split(':') : [];
      if (kind === 'entry' && value) cards.set(id, (value as Stored).card);
      if (kind === 'encoding') later.set(id, value as Encoding);
      isListed ||= kind === 'writers';
    }
    if (!isListed && seen.time === 0) throw unfit('does not list its keys');
    return [...cards]
      .sort(([, a], [, b]) => a.stored - b.stored)
      .map(([id, card]) => [id, withEncoding(card, later.get(id))]);
  }

  async function* thenSeen(cards: [string, Card?][], now: typeof seen): Changes['cards'] {
    yield* cards;
    seen = now;
  }

  // A bare adapter has the same methods as a Keyv, but keeps only strings and may read a ttl as a date.
  await set(`writer:${name}`, written, KEPT_MS);
  if ((await get(`writer:${name}`)) !== written) throw unfit('does not give back what it was given');
  requireFormat((await get('format')) ?? FORMAT, "The cache's store");
  await Promise.all([set('format', FORMAT), join()]);

  return {
    read: async (id) => (await get<Stored>(`entry:${id}`))?.entry,
    async put(id, card, entry) {
      await Promise.all([set(`entry:${id}`, { card, entry }, ttlOf(card)), store.delete(`${PREFIX}encoding:${id}`)]);
      await announce([id]);
    },
    async reencode(id, encoding) {
      const stored = await get<Stored>(`entry:${id}`);
      if (stored) await set(`encoding:${id}`, encoding, ttlOf(stored.card));
    },
    async remove(ids) {
      const keys = ids.flatMap((id) => [`${PREFIX}entry:${id}`, `${PREFIX}encoding:${id}`]);
      await inBatches(keys, async (key) => store.delete(key));
      await announce(ids);
    },
    async changes() {
      const [time, stamp] = [Date.now(), await get<string>('stamp')];
      if (seen.time > 0 && stamp === seen.stamp) return { isWhole: false, cards: thenSeen([], { ...seen, time }) };
      const names = (await writers()).map(([writer]) => writer);
      const numbers = await inBatches(names, (writer) => get<number>(`writer:${writer}`));
      const counts = new Map(names.map((writer, at) => [writer, numbers[at] ?? 0]));
      // A store with no stamp has been emptied, and after a long silence a writer may have come and gone.
      const ids = stamp && time - seen.time < KEPT_MS / 4 ? await changedIds(counts) : undefined;
      const cards = ids ? await inBatches(ids, cardOf) : await allCards(everything);
      return { isWhole: !ids, cards: thenSeen(cards, { stamp, time, counts }) };
    },
  };
}
