/** Entries with their counts, commonest first. */
export type Counts = [entry: string, count: number][];

/** A tally keeps this many entries, which is more than any vocabulary, and forgets the rarest when it has ten times as many. */
const KEPT = 200_000;

export interface Tally {
  add(entry: string, count?: number): void;
  commonest(): Counts;
}

/** Counts in bounded memory. */
export function createTally(): Tally {
  let counts = new Map<string, number>();
  const commonest = (): Counts => [...counts].sort((a, b) => b[1] - a[1]).slice(0, KEPT);
  return {
    commonest,
    add(entry, count = 1) {
      counts.set(entry, (counts.get(entry) ?? 0) + count);
      if (counts.size > 10 * KEPT) counts = new Map(commonest());
    },
  };
}

const ASCII = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index).toLowerCase());

/** Printable ASCII and the commonest other characters, `size` in all. */
export function alphabetOf(characters: Counts, size: number): string[] {
  return [...new Set([...ASCII, ...characters.map(([character]) => character)])].slice(0, size);
}
