// How much of the verifier a near-match gets. It goes by the wording alone, so every host decides alike.
import type { Pair } from '../../types.ts';
import { BOTH_WAYS, type Direction } from './both-ways.ts';
import type { Wording } from './wording.ts';

/** The most changed content words for which the verifier reads a pair both ways, and for which it reads it at all. */
export interface ReadingLimits {
  twice: number;
  once: number;
}

/** Long texts that share this much of their words are near-copies, however many are changed. */
const NEAR_COPY = 0.75;

/** Without `limits`, both ways. One reading asks whether the shorter text implies the longer, the harder question. */
export function directionsFor(
  { text_a, text_b }: Pair,
  wording: Wording,
  limits?: ReadingLimits,
): readonly Direction[] {
  const { changed, measures, edits } = wording;
  if (!limits || changed <= limits.twice) return BOTH_WAYS;
  if (changed > limits.once && measures.overlap < NEAR_COPY && !edits.negated) return [];
  return [text_a.length <= text_b.length ? 'forward' : 'backward'];
}
