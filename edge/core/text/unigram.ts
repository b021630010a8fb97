// SentencePiece's Unigram segmentation. The tokenizer library has one, but its trie takes 400 bytes a piece, for which
// the verifier's isolate has no room.

/** How much less likely an unknown character is than the rarest piece. */
const UNKNOWN_PENALTY = 10;

/** Stands for a space. In most vocabularies it can only begin a piece, which spares most look-ups. */
const WORD_START = '▁';

/** Gives the ids of a string's likeliest split into pieces. The pieces in `excluded` never match. */
export function unigram(
  pieces: readonly [piece: string, score: number][],
  unknown: number,
  excluded: ReadonlySet<number>,
): (text: string) => number[] {
  const ids = new Map<string, number>();
  const scores = new Float64Array(pieces.length);
  let longest = 0;
  let spansWords = false;
  // No iterator and no destructuring: this runs once, before anything is optimised.
  for (let id = 0; id < pieces.length; id++) {
    const piece = pieces[id][0];
    scores[id] = pieces[id][1];
    longest = Math.max(longest, piece.length);
    spansWords ||= piece.includes(WORD_START, 1);
    if (!excluded.has(id)) ids.set(piece, id);
  }
  scores[unknown] = scores.reduce((least, score) => Math.min(least, score)) - UNKNOWN_PENALTY;

  return (text) => {
    // For each place, the best split of the text before it: its score, its last piece, and where that starts.
    const best = new Float64Array(text.length + 1).fill(Number.NEGATIVE_INFINITY, 1);
    const [last, from] = [new Int32Array(text.length + 1), new Int32Array(text.length + 1)];
    let start = 0;
    for (const character of text) {
      const reach = Math.min(text.length, start + longest);
      for (let end = start + character.length; end <= reach; end++) {
        if (!spansWords && end > start + 1 && text[end - 1] === WORD_START) break;
        const id = ids.get(text.slice(start, end)) ?? (end === start + character.length ? unknown : undefined);
        if (id === undefined || best[start] + scores[id] <= best[end]) continue;
        [best[end], last[end], from[end]] = [best[start] + scores[id], id, start];
      }
      start += character.length;
    }

    const split: number[] = [];
    for (let end = text.length; end > 0; end = from[end]) {
      // A run of unknown characters is one token.
      if (last[end] !== unknown || split.at(-1) !== unknown) split.push(last[end]);
    }
    return split.reverse();
  };
}
