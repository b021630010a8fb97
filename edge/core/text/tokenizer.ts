import { Tokenizer as HubTokenizer } from '@huggingface/tokenizers';

/** The parts of a Hugging Face tokenizer.json that we look into. */
export interface TokenizerFile {
  added_tokens: { id: number; content: string }[];
  model: { vocab: Record<string, number> | [piece: string, score: number][]; unk_id?: number; unk_token?: string };
}

export interface Tokenizer {
  /** The ids of a clean text, with no special tokens whatever the text says. */
  encode(text: string): number[];
  readonly cls: number;
  readonly sep: number;
  readonly unknown: number;
}

/**
 * Runs of whole words, of up to 500 characters. No token spans a space, so the ids are those of the whole text, for
 * which Unigram would build one lattice of a kilobyte a character. Only a longer word is cut.
 */
const RUNS = /[^ ].{0,499}(?= |$)|[^ ]{500}/gsu;

/** A WordPiece or Unigram tokenizer for which `[SEP]` in a text is five characters like any others. */
export function createTokenizer(file: TokenizerFile): Tokenizer {
  const idOf = (content: string | undefined): number => {
    const token = file.added_tokens.find((added) => added.content === content);
    if (!token) throw new Error(`The tokenizer has no ${content} token, so it is not a BERT's, ALBERT's or DeBERTa's.`);
    return token.id;
  };
  const { vocab } = file.model;
  const special = new Set(file.added_tokens.map(({ id }) => id));
  // Unigram would find a special token among its pieces, so those get names that no clean text contains.
  const plain = Array.isArray(vocab) ? vocab.map((piece, id) => (special.has(id) ? [`\0${id}`, 0] : piece)) : vocab;
  const hub = new HubTokenizer({ ...file, added_tokens: [], model: { ...file.model, vocab: plain } }, {});
  return {
    encode: (text) => (text.match(RUNS) ?? []).flatMap((run) => hub.encode(run, { add_special_tokens: false }).ids),
    cls: idOf('[CLS]'),
    sep: idOf('[SEP]'),
    unknown: file.model.unk_id ?? idOf(file.model.unk_token),
  };
}

/** `[CLS] text [SEP]` */
export function single({ cls, sep }: Tokenizer, ids: readonly number[]): number[] {
  return [cls, ...ids, sep];
}

/** `[CLS] first [SEP] second [SEP]` */
export function joined({ cls, sep }: Tokenizer, first: readonly number[], second: readonly number[]): number[] {
  return [cls, ...first, sep, ...second, sep];
}
