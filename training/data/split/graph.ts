import { cleanText } from '../../../edge/core/text/clean.ts';
import { componentsOf } from '../components.ts';
import type { Example } from '../example.ts';

/** Pairs as a graph: a node for each distinct text, an edge for each pair. */
export interface TextGraph {
  /** The two texts of each pair, in the order of the examples. */
  edges: { a: number; b: number; label: 0 | 1 }[];
  /** For each text, the other text of each of its pairs. A pair of a text with itself is listed once. */
  neighbours: number[][];
  /** Sets of texts that share no pair with any other text. */
  components: { texts: number[]; pairs: number }[];
}

export function textGraph(examples: readonly Example[]): TextGraph {
  const ids = new Map<string, number>();
  const idOf = (text: string): number => {
    // Through upper case, so that "ß" meets "SS".
    const key = cleanText(text).toUpperCase().toLowerCase();
    if (!ids.has(key)) ids.set(key, ids.size);
    return ids.get(key) as number;
  };
  const edges = examples.map(({ text_a, text_b, label }) => ({ a: idOf(text_a), b: idOf(text_b), label }));
  const neighbours = Array.from(ids, (): number[] => []);
  for (const { a, b } of edges) {
    neighbours[a].push(b);
    if (a !== b) neighbours[b].push(a);
  }
  const roots = componentsOf(edges.map(({ a, b }) => [String(a), String(b)]));
  const components = [...Map.groupBy(edges, (_, index) => roots[index]).values()].map((members) => ({
    texts: [...new Set(members.flatMap(({ a, b }) => [a, b]))],
    pairs: members.length,
  }));
  return { edges, neighbours, components };
}
