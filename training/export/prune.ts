import type { Weight } from '../models/ops.ts';
import type { Pretrained } from '../models/pretrained.ts';

/** Single characters of these scripts are kept however rare, so that any English text can be spelled out. */
const KEPT_CHARACTER =
  /^▁?[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\p{Script=Common}\p{Script=Inherited}]?$/u;
const BYTE_PIECE = /^<0x[0-9A-F]{2}>$/;

/** Keeps a Unigram model's special tokens, its `count` most frequent pieces and the single characters. */
export function pruneVocabulary({ config, weights, tokenizer }: Pretrained, count: number): Pretrained {
  const { vocab, unk_id = 0 } = tokenizer.model;
  if (!Array.isArray(vocab)) throw new Error('Only a Unigram vocabulary can be pruned.');
  const special = new Set(tokenizer.added_tokens.map(({ id }) => id));
  const pieces = [...vocab.keys()].filter((id) => !special.has(id) && !BYTE_PIECE.test(vocab[id][0]));
  const frequent = new Set(pieces.toSorted((a, b) => vocab[b][1] - vocab[a][1]).slice(0, count));
  const kept = [...vocab.keys()].filter(
    (id) => special.has(id) || frequent.has(id) || KEPT_CHARACTER.test(vocab[id][0]),
  );

  const { data, shape } = weights.get('words') as Weight;
  const [, width] = shape;
  const words = new Float32Array(kept.length * width);
  for (const [row, id] of kept.entries()) words.set(data.subarray(id * width, (id + 1) * width), row * width);

  return {
    config,
    weights: new Map(weights).set('words', { data: words, shape: [kept.length, width] }),
    tokenizer: {
      ...tokenizer,
      added_tokens: tokenizer.added_tokens
        .map((token) => ({ ...token, id: kept.indexOf(token.id) }))
        .filter(({ id }) => id >= 0),
      model: { ...tokenizer.model, unk_id: kept.indexOf(unk_id), vocab: kept.map((id) => vocab[id]) },
    },
  };
}
