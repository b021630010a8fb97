import { dot } from '../vectors.ts';

export interface Neighbour {
  id: number;
  cosine: number;
}

/** Unit vectors that can be searched while more are added. */
export interface VectorIndex {
  add(id: number, vector: Float32Array): void;
  /** Up to `count` of the nearest, nearest first. */
  nearest(vector: Float32Array, count: number): Neighbour[];
}

/** Compares a query with every vector: right for a few thousand of them. */
export function exactIndex(): VectorIndex {
  const entries: { id: number; vector: Float32Array }[] = [];
  return {
    add: (id, vector) => void entries.push({ id, vector }),
    nearest(query, count) {
      const best: Neighbour[] = [];
      for (const { id, vector } of entries) {
        const cosine = dot(query, vector);
        if (best.length === count && cosine <= best[count - 1].cosine) continue;
        best.splice(best.findLastIndex((other) => other.cosine >= cosine) + 1, 0, { id, cosine });
        if (best.length > count) best.pop();
      }
      return best;
    },
  };
}
