// How a sentence encoder reads a pair. It never saw two texts at once, so its input says where they are alike.
import type { Sequence } from '../../runtime/batches.ts';
import { single, type Tokenizer } from '../../text/tokenizer.ts';

/** A token is not in the other text, is in it, or is in it after the same token. The second text's types follow the first's. */
export const MARKS = 3;

function marksOf(ids: readonly number[], other: readonly number[]): number[] {
  const tokens = new Set(other);
  const steps = new Set(other.map((id, at) => `${other[at - 1]} ${id}`));
  return ids.map((id, at) => Number(tokens.has(id)) + Number(steps.has(`${ids[at - 1]} ${id}`)));
}

/** `[CLS] a [SEP] [CLS] b [SEP]`, where each text counts its positions from 0. */
export function markedSequence(tokenizer: Tokenizer, a: readonly number[], b: readonly number[]): Sequence {
  const [first, second] = [single(tokenizer, a), single(tokenizer, b)];
  return {
    ids: [...first, ...second],
    position_ids: [...first.keys(), ...second.keys()],
    type_ids: [...marksOf(first, second), ...marksOf(second, first).map((mark) => MARKS + mark)],
  };
}

/** 1 for each token of the first text, and 0 for the second's. */
export const inFirstText = ({ type_ids }: Sequence): number[] => type_ids.map((type) => Number(type < MARKS));
