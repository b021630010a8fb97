// Evidence from the aligned encoder: the words for which it finds nothing similar in the other text.
import type { Tensor, Tensors } from '../../host.ts';
import type { Reading } from '../../text/reading.ts';
import type { Tokenizer } from '../../text/tokenizer.ts';
import type { UnmatchedWords } from '../../types.ts';
import { dot } from '../../vectors.ts';
import type { Memo } from '../../work.ts';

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

/** A text's words, and its ids as they come when each word is tokenized alone. */
function tokenizeWords(tokenizer: Tokenizer, text: string): { words: Word[]; ids: string } {
  const words: Word[] = [];
  const ids: number[] = [];
  const endOf = (start: string): number => ids.length + tokenizer.encode(start).length;
  for (const chunk of text.split(' ')) {
    const [, lead, word = ''] = CHUNK.exec(chunk) as string[];
    words.push({ text: word, from: endOf(lead), to: endOf(lead + word) });
    ids.push(...tokenizer.encode(chunk));
  }
  return { words, ids: searchable(ids) };
}

/** Two characters an id, from ranges that do not overlap, so that a run of ids is found by searching a string. */
const searchable = (ids: readonly number[]): string =>
  ids.map((id) => String.fromCharCode(0x100 + (id >> 8), id & 0xff)).join('');

/** The words that lie wholly in `window`, which is a run of the text's ids. */
function wordsRead({ words, ids }: ReturnType<typeof tokenizeWords>, window: readonly number[]): Word[] {
  const skipped = ids.indexOf(searchable(window)) / 2;
  return words
    .filter(({ from, to }) => skipped >= 0 && from >= skipped && from < to && to <= skipped + window.length)
    .map(({ text, from, to }) => ({ text, from: from - skipped, to: to - skipped }));
}

/** The unit vector of each token between `[CLS]` and `[SEP]`. */
function tokenVectors({ data, dims: [, length, width] }: Tensor): Float32Array[] {
  return Array.from({ length: length - 2 }, (_, token) => {
    const state = data.slice((token + 1) * width, (token + 2) * width) as Float32Array;
    const norm = Math.hypot(...state);
    return state.map((value) => value / norm);
  });
}

export function unmatchedWords(tokenizer: Tokenizer, reading: Reading, encoded: Tensors, memo: Memo): UnmatchedWords {
  const wordsIn = (text: string, window: number[]): Word[] =>
    wordsRead(
      memo('words and ids', text, () => tokenizeWords(tokenizer, text)),
      window,
    );
  const a = { words: wordsIn(reading.text_a, reading.ids_a), vectors: tokenVectors(encoded.states_a) };
  const b = { words: wordsIn(reading.text_b, reading.ids_b), vectors: tokenVectors(encoded.states_b) };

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
