// BERT's WordPiece segmentation. The tokenizer library has one, but it copies the vocabulary twice at every cold start.

export interface WordPieceModel {
  vocab: Record<string, number>;
  continuing_subword_prefix?: string;
  max_input_chars_per_word?: number;
}

/** Gives the ids of a word's pieces, each the longest that fits. A word that cannot be split is one unknown token. */
export function wordPiece(model: WordPieceModel, unknown: number): (word: string) => number[] {
  const { vocab, continuing_subword_prefix: prefix = '##', max_input_chars_per_word: longest = 100 } = model;
  return (word) => {
    if (word.length > longest && [...word].length > longest) return [unknown];
    const ids: number[] = [];
    for (let start = 0, end = word.length; start < word.length; ) {
      if (end === start) return [unknown];
      const piece = (start > 0 ? prefix : '') + word.slice(start, end);
      if (Object.hasOwn(vocab, piece)) {
        ids.push(vocab[piece]);
        [start, end] = [end, word.length];
      } else end--;
    }
    return ids;
  };
}
