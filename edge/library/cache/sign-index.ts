// Finds near vectors by their signs alone: two vectors differ in about angle/π of them. Unlike a graph it costs nothing
// to build or to change, and a scan gives up on most vectors after 128 bits.

/** Words of 32 signs that are compared before the scan decides whether to go on. */
const STEP = 4;
/** The share of differing signs at a cosine of about 0.45. */
const FARTHEST = 0.35;
/** By how many bits a part of the signs may do worse than the whole must: more than two standard deviations. */
const SLACK = 10;
/** What it costs to have other specifics, as a share of the signs. */
const OTHER_SPECIFICS = 0.08;

export interface Signed {
  vector: Int8Array;
  specifics: number;
}

export interface SignIndex<Item extends Signed> {
  readonly size: number;
  add(item: Item): void;
  delete(item: Item): void;
  /** About the `count` nearest, in no order. */
  near(query: Signed, count: number): Item[];
}

/** A vector's row: its specifics, then its signs. */
function rowOf({ vector, specifics }: Signed): Int32Array {
  const row = new Int32Array(1 + STEP * Math.ceil(vector.length / (32 * STEP)));
  row[0] = specifics;
  for (let at = 0; at < vector.length; at++) row[1 + (at >> 5)] |= (vector[at] >>> 31) << (at & 31);
  return row;
}

/** In each four bits, how many of them are set. */
function countInNibbles(bits: number): number {
  const pairs = (bits - ((bits >>> 1) & 0x55555555)) | 0;
  return ((pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)) | 0;
}

const sumInBytes = (nibbles: number): number => ((nibbles & 0x0f0f0f0f) + ((nibbles >>> 4) & 0x0f0f0f0f)) | 0;

/** The places of the rows that differ least from the query's. */
function scan(rows: Int32Array, size: number, query: Int32Array, count: number): number[] {
  const width = query.length;
  const words = width - 1;
  const penalty = Math.round(32 * words * OTHER_SPECIFICS);
  const closest = (): [number, number][] => found.sort((a, b) => a[0] - b[0]).slice(0, count);
  let found: [distance: number, place: number][] = [];
  let bound = Math.round(32 * words * FARTHEST) + penalty;
  for (let place = 0, start = 0; place < size; place++, start += width) {
    const extra = rows[start] === query[0] ? 0 : penalty;
    const allowed = bound - extra;
    let distance = 0;
    let at = 1;
    for (; at < width && (distance - SLACK) * words <= allowed * (at - 1); at += STEP) {
      const own = start + at;
      const first = countInNibbles(rows[own] ^ query[at]) + countInNibbles(rows[own + 1] ^ query[at + 1]);
      const second = countInNibbles(rows[own + 2] ^ query[at + 2]) + countInNibbles(rows[own + 3] ^ query[at + 3]);
      distance += Math.imul(sumInBytes(first | 0) + sumInBytes(second | 0), 0x01010101) >>> 24;
    }
    if (at < width || distance >= allowed || found.push([distance + extra, place]) < 2 * count) continue;
    found = closest();
    bound = found[count - 1][0];
  }
  return closest().map(([, place]) => place);
}

/** For vectors of one length. */
export function signIndex<Item extends Signed>(): SignIndex<Item> {
  const items: Item[] = [];
  const places = new Map<Item, number>();
  let rows = new Int32Array(0);
  let width = 0;
  return {
    get size() {
      return items.length;
    },
    add(item) {
      const row = rowOf(item);
      width = row.length;
      if (rows.length === items.length * width) {
        const larger = new Int32Array(2 * rows.length || width);
        larger.set(rows);
        rows = larger;
      }
      rows.set(row, items.length * width);
      places.set(item, items.push(item) - 1);
    },
    delete(item) {
      const [place, last] = [places.get(item) as number, items.length - 1];
      rows.copyWithin(place * width, last * width, (last + 1) * width);
      items[place] = items[last];
      places.set(items[place], place).delete(item);
      items.pop();
    },
    near: (query, count) => scan(rows, items.length, rowOf(query), count).map((place) => items[place]),
  };
}
