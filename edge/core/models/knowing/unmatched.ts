// Evidence from the aligned encoder: the words for which it finds nothing similar in the other text.
import type { Tensor, Tensors } from '../../host.ts';
import { dot } from '../../tasks/neighbours.ts';
import type { Reading } from '../../text/reading.ts';
import type { Tokenizer } from '../../text/tokenizer.ts';
import type { UnmatchedWords } from '../../types.ts';

/** A word is matched when its tokens' best cosines with the other text's tokens average this. */
const MATCHED_FROM = 0.6;

/** What lies between two spaces, with the punctuation around the word set apart. */
const CHUNK = /^(\p{P}*)(.*\P{P})?/su;

/** A word, and where its tokens are among those that the model read. */
interface Word {
  text: string;
  from: number;
  to: number;
}

/** The words that lie wholly in `window`, which is a run of the text's ids. */
function wordsRead(tokenizer: Tokenizer, text: string, window: readonly number[]): Word[] {
  const words: Word[] = [];
  const ids: number[] = [];
  const endOf = (start: string): number => ids.length + tokenizer.encode(start).length;
  for (const chunk of text.split(' ')) {
    const [, lead, word = ''] = CHUNK.exec(chunk) as string[];
    words.push({ text: word, from: endOf(lead), to: endOf(lead + word) });
    ids.push(...tokenizer.encode(chunk));
  }
  const skipped = ids.findIndex((_, start) => window.every((id, at) => ids[start + at] === id));
  return words
    .map(({ text, from, to }) => ({ text, from: from - skipped, to: to - skipped }))
    .filter(({ from, to }) => skipped >= 0 && from >= 0 && from < to && to <= window.length);
}

/** The unit vector of each token between `[CLS]` and `[SEP]`. */
function tokenVectors({ data, dims: [, length, width] }: Tensor): Float32Array[] {
  return Array.from({ length: length - 2 }, (_, token) => {
    const state = data.slice((token + 1) * width, (token + 2) * width) as Float32Array;
    const norm = Math.hypot(...state);
    return state.map((value) => value / norm);
  });
}

export function unmatchedWords(tokenizer: Tokenizer, reading: Reading, encoded: Tensors): UnmatchedWords {
  const a = { words: wordsRead(tokenizer, reading.text_a, reading.ids_a), vectors: tokenVectors(encoded.states_a) };
  const b = { words: wordsRead(tokenizer, reading.text_b, reading.ids_b), vectors: tokenVectors(encoded.states_b) };

  function unmatched(own: typeof a, other: typeof a): string[] {
    const shared = new Set(other.words.map(({ text }) => text.toLowerCase()));
    const bestCosine = (vector: Float32Array): number => Math.max(...other.vectors.map((one) => dot(vector, one)));
    const isMatched = ({ text, from, to }: Word): boolean =>
      shared.has(text.toLowerCase()) ||
      own.vectors.slice(from, to).reduce((sum, vector) => sum + bestCosine(vector), 0) >= MATCHED_FROM * (to - from);
    return [...new Set(own.words.filter((word) => !isMatched(word)).map(({ text }) => text))];
  }
  return { text_a: unmatched(a, b), text_b: unmatched(b, a) };
}
