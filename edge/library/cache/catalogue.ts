// A process's own copy of a cache's cards: the order in which they were used, and their vectors, ready to be searched.
import { type Copies, countCopies } from '../../core/tasks/boilerplate.ts';
import type { Card, Changes, Encoding } from './shelf.ts';
import { type Signed, type SignIndex, signIndex } from './sign-index.ts';

/** How many vectors are compared in full. */
const SHORTLIST = 48;
/** The cosine below which no entry is worth the model's time. */
const MIN_COSINE = 0.7;
/** Among a thousand prompts of one template the nearest are any, so those with the same specifics come first. */
const SAME_SPECIFICS = 0.2;
/** Likewise when one question is stored under several preambles, which its vector leaves out. */
const SAME_SENTENCES = 0.1;

export interface Encoded extends Signed {
  sentences: number[];
}

interface Item extends Encoded {
  id: string;
  space: string;
}

interface Listing extends Pick<Card, 'scope' | 'context'> {
  expires: number;
  item?: Item;
}

/** The entries of one context that one model encoded. */
interface Group {
  index: SignIndex<Item>;
  copies: Copies;
}

export function encodingOf(by: string, space: string, { vector, specifics, sentences }: Encoded): Encoding {
  return { by, space, vector: Buffer.from(vector).toString('base64'), specifics, sentences };
}

function cosine(a: Int8Array, b: Int8Array): number {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    product += a[at] * b[at];
    squaresA += a[at] * a[at];
    squaresB += b[at] * b[at];
  }
  return product / Math.sqrt(squaresA * squaresB);
}

export class Catalogue {
  /** The cards that other models or options encoded. They cannot be searched until `place` gives them a new vector. */
  readonly stale = new Map<string, Encoding>();
  /** The least recently used first. */
  readonly #listings = new Map<string, Listing>();
  readonly #groups = new Map<string, Group>();
  readonly #by: string;
  #firstExpiry = Infinity;

  /** `by` is that of this process's encodings. */
  constructor(by: string) {
    this.#by = by;
  }

  get size(): number {
    return this.#listings.size;
  }

  async follow({ isWhole, cards }: Changes): Promise<void> {
    const gone = new Set(isWhole ? this.#listings.keys() : []);
    for await (const [id, card] of cards) {
      gone.delete(id);
      if (card) this.#list(id, card);
      else this.#drop(id);
    }
    for (const id of gone) this.#drop(id);
  }

  /** An id stands for one text, so a vector that is here already stays, whichever process wrote the card. */
  #list(id: string, { scope, context, expires = Infinity, encoding }: Card): void {
    if (!encoding) this.#drop(id);
    const item = this.#listings.get(id)?.item;
    this.#listings.delete(id);
    this.#listings.set(id, { scope, context, expires, item });
    this.#firstExpiry = Math.min(this.#firstExpiry, expires);
    if (item || !encoding) return;
    if (encoding.by === this.#by) this.place(id, encoding);
    else this.stale.set(id, encoding);
  }

  #drop(id: string): void {
    const { context, item } = this.#listings.get(id) ?? {};
    this.#listings.delete(id);
    this.stale.delete(id);
    if (!item) return;
    const { index, copies } = this.#groups.get(context + item.space) as Group;
    index.delete(item);
    countCopies(copies, item.sentences, -1);
    if (index.size === 0) this.#groups.delete(context + item.space);
  }

  place(id: string, { space, vector, specifics = 0, sentences = [] }: Encoding): void {
    const listing = this.#listings.get(id);
    this.stale.delete(id);
    if (!listing || !space || !vector) return;
    const bytes = Buffer.from(vector, 'base64');
    listing.item = {
      id,
      space,
      vector: new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length),
      specifics,
      sentences,
    };
    const group = this.#groups.get(listing.context + space) ?? { index: signIndex(), copies: new Map() };
    this.#groups.set(listing.context + space, group);
    group.index.add(listing.item);
    countCopies(group.copies, sentences);
  }

  contextOf(id: string): string | undefined {
    return this.#listings.get(id)?.context;
  }

  /** How many entries of a group have each sentence. Nothing, if there is no such group. */
  copiesIn(context: string, space: string): Copies | undefined {
    return this.#groups.get(context + space)?.copies;
  }

  /** The ids of the live entries that are likeliest to mean the same, the likeliest first. */
  nearest(context: string, space: string, query: Encoded, count: number): string[] {
    const sentences = new Set(query.sentences);
    const shareOf = (own: number[]): number => own.filter((hash) => sentences.has(hash)).length / (own.length || 1);
    return (this.#groups.get(context + space)?.index.near(query, SHORTLIST) ?? [])
      .map((item) => ({ item, near: cosine(query.vector, item.vector) }))
      .filter(({ item, near }) => near >= MIN_COSINE && (this.#listings.get(item.id) as Listing).expires > Date.now())
      .map(({ item: { id, specifics, sentences }, near }) => {
        const bonus = (specifics === query.specifics ? SAME_SPECIFICS : 0) + SAME_SENTENCES * shareOf(sentences);
        return { id, rank: near + bonus };
      })
      .sort((a, b) => b.rank - a.rank)
      .slice(0, count)
      .map(({ id }) => id);
  }

  touch(id: string): void {
    const listing = this.#listings.get(id);
    if (listing && this.#listings.delete(id)) this.#listings.set(id, listing);
  }

  ids(scope?: string): string[] {
    return [...this.#listings].filter(([, listing]) => !scope || listing.scope === scope).map(([id]) => id);
  }

  /** The entries that have expired, and as many of the least recently used as leave `limit`. */
  surplus(limit: number): string[] {
    const [now, ids] = [Date.now(), new Set<string>()];
    if (now >= this.#firstExpiry) {
      this.#firstExpiry = Infinity;
      this.#listings.forEach(({ expires }, id) => {
        if (expires <= now) ids.add(id);
        else this.#firstExpiry = Math.min(this.#firstExpiry, expires);
      });
    }
    for (const id of this.#listings.keys()) {
      if (this.size - ids.size <= limit) break;
      ids.add(id);
    }
    return [...ids];
  }
}
