import { unitVector } from '../../vectors.ts';

/** How many numbers stand for a text's characters. With the model's 200 they make as many as an English vector has. */
const BUCKETS = 184;

/**
 * A unit vector for finding candidates. Half is the mean of the context states, which know the subjects that the model
 * trained on, and half is a hash of the text's characters, which serves on all others.
 */
export function textVector(words: readonly string[], states: Float32Array): Float32Array {
  const meaning = new Float32Array(states.length / words.length);
  for (let at = 0; at < states.length; at++) meaning[at % meaning.length] += states[at];
  const spelling = new Float32Array(BUCKETS);
  for (const character of new Set(words.join('').match(/[\p{L}\p{N}]/gu))) {
    const hash = Math.imul(character.codePointAt(0) as number, 0x9e3779b1) >>> 8;
    spelling[hash % BUCKETS] += hash & 0x800000 ? 1 : -1;
  }
  return unitVector(Float32Array.of(...unitVector(meaning), ...unitVector(spelling)));
}
