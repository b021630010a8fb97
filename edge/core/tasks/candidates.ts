import { dot } from '../vectors.ts';
import type { Neighbour, VectorIndex } from './neighbours.ts';

/** How many of the latest texts with the same literals are searched. */
const SAME_LITERALS = 256;

export interface Encoded {
  /** Its `literalKey`. */
  literals: string;
  vector: Float32Array;
}

/** Earlier texts that a new one may duplicate. */
export interface Candidates {
  add(id: number, item: Encoded): void;
  /** A bounded number of ids. */
  find(item: Encoded): number[];
}

/**
 * Searches by vector. Among a thousand rows like "Invoice 1041 is overdue", a row's nearest vectors are those of other
 * invoices and not that of its own rewording, so the texts with the same literals are searched too. Each of the
 * two searches offers up to `count`.
 */
export function candidatesIn(index: VectorIndex, count: number): Candidates {
  const byLiterals = new Map<string, { id: number; vector: Float32Array }[]>();
  return {
    add(id, { literals, vector }) {
      index.add(id, vector);
      if (literals === '') return;
      byLiterals.set(literals, [...(byLiterals.get(literals) ?? []), { id, vector }].slice(-SAME_LITERALS));
    },
    find({ literals, vector }) {
      const alike = (byLiterals.get(literals) ?? [])
        .map((other): Neighbour => ({ id: other.id, cosine: dot(vector, other.vector) }))
        .sort((a, b) => b.cosine - a.cosine);
      const near = [...alike.slice(0, count), ...index.nearest(vector, count)];
      return [...new Set(near.map(({ id }) => id))];
    },
  };
}
