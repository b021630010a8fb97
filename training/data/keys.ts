import type { Pair } from '../../edge/core/types.ts';

/** A text's lower-cased letters and digits, so that copies match whatever their spacing and punctuation. */
export const textKey = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

/** The same for a pair, whichever text comes first. */
export function pairKey({ text_a, text_b }: Pair): string {
  const [a, b] = [textKey(text_a), textKey(text_b)];
  return a < b ? `${a} ${b}` : `${b} ${a}`;
}

/** The first occurrence of each pair. */
export function distinctPairs<T extends Pair>(pairs: readonly T[]): T[] {
  const seen = new Set<string>();
  return pairs.filter((pair) => seen.size < seen.add(pairKey(pair)).size);
}
