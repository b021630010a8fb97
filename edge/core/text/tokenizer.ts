import { Tokenizer as HubTokenizer } from '@huggingface/tokenizers';
import { unigram } from './unigram.ts';
import { wordPiece } from './word-piece.ts';

/** The parts of a Hugging Face tokenizer.json that we look into. */
export interface TokenizerFile {
  normalizer?: unknown;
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

/** A longer text is read in stretches of whole words. The library's copies of all of it would outlive a quick collection. */
const LONG_TEXT = 2000;
const STRETCH = /[^ ].{0,500}(?<! )[^ ]*/gsu;

/** A WordPiece or Unigram tokenizer for which `[SEP]` in a text is five characters like any others. */
export function createTokenizer(file: TokenizerFile): Tokenizer {
  const idOf = (content: string | undefined): number => {
    const token = file.added_tokens.find((added) => added.content === content);
    if (!token) throw new Error(`The tokenizer has no ${content} token, so it is not a BERT's, ALBERT's or DeBERTa's.`);
    return token.id;
  };
  const unknown = file.model.unk_id ?? idOf(file.model.unk_token);
  const { vocab } = file.model;
  const split = Array.isArray(vocab)
    ? unigram(vocab, unknown, new Set(file.added_tokens.map(({ id }) => id)))
    : wordPiece({ ...file.model, vocab }, unknown);
  // The library normalises the text and marks its words, with no vocabulary of its own.
  const model = { type: 'Unigram', vocab: [['', 0]], unk_id: 0 };
  const { normalizer, pre_tokenizer } = new HubTokenizer({ ...file, added_tokens: [], model }, {});

  function encodeWhole(text: string): number[] {
    const normal = normalizer?.normalize(text) ?? text;
    return normal === '' ? [] : (pre_tokenizer?.pre_tokenize(normal) ?? [normal]).flatMap(split);
  }
  const encode = (text: string): number[] =>
    text.length > LONG_TEXT ? (text.match(STRETCH) ?? []).flatMap(encodeWhole) : encodeWhole(text);
  return { encode, cls: idOf('[CLS]'), sep: idOf('[SEP]'), unknown };
}

/** `[CLS] text [SEP]` */
export function single({ cls, sep }: Tokenizer, ids: readonly number[]): number[] {
  return [cls, ...ids, sep];
}

/** `[CLS] first [SEP] second [SEP]` */
export function joined({ cls, sep }: Tokenizer, first: readonly number[], second: readonly number[]): number[] {
  return [cls, ...first, sep, ...second, sep];
}
