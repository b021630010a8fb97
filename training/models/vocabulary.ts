// A checkpoint's tokenizer, from tokenizer.json or from the vocab.txt of older BERTs.
import { readFile } from 'node:fs/promises';
import type { TokenizerFile } from '../../edge/core/text/tokenizer.ts';
import { findPretrainedFile, pretrainedFile } from '../hub.ts';

const SPECIAL = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]'];

export async function loadTokenizerFile(source: string): Promise<TokenizerFile> {
  const path = await pretrainedFile(source, 'tokenizer.json', 'vocab.txt');
  const text = await readFile(path, 'utf8');
  if (path.endsWith('.json')) return withBertNames(JSON.parse(text));

  const pieces = text
    .replace(/^\uFEFF/, '')
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  const configPath = await findPretrainedFile(source, 'tokenizer_config.json');
  const config = configPath ? JSON.parse(await readFile(configPath, 'utf8')) : {};
  // SciBERT does not say whether it is cased, but its vocabulary shows it.
  return wordPieceFile(pieces, config.do_lower_case ?? !pieces.some((piece) => /^[A-Z]/.test(piece)));
}

/** A BERT with XLM-R's vocabulary has other names for the two tokens that frame a text. */
function withBertNames(file: TokenizerFile): TokenizerFile {
  if (file.added_tokens.some(({ content }) => content === '[CLS]')) return file;
  const names: Record<string, string> = { '<s>': '[CLS]', '</s>': '[SEP]' };
  const added_tokens = file.added_tokens.map((token) => ({ ...token, content: names[token.content] ?? token.content }));
  return { ...file, added_tokens };
}

function wordPieceFile(pieces: string[], lowercase: boolean): TokenizerFile {
  const file = {
    added_tokens: pieces.flatMap((content, id) => (SPECIAL.includes(content) ? [{ id, content }] : [])),
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: null,
      lowercase,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 100,
      vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])),
    },
  };
  return file;
}
