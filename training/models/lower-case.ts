import type { Weight } from './ops.ts';
import type { Pretrained } from './pretrained.ts';

/** Single characters of these scripts are kept however rare, so that any English text can be spelled out. */
const KEPT_CHARACTER =
  /^▁?[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\p{Script=Common}\p{Script=Inherited}]?$/u;
const BYTE_PIECE = /^<0x[0-9A-F]{2}>$/;

/**
 * Makes a Unigram vocabulary one for lower-cased text: its special tokens, its `count` most frequent pieces and the
 * single characters. A piece gets the vector of its most frequent spelling, so "paris" is read as "Paris" was.
 */
export function lowerCaseVocabulary({ config, weights, tokenizer }: Pretrained, count: number): Pretrained {
  const { vocab, unk_id = 0 } = tokenizer.model;
  if (!Array.isArray(vocab)) throw new Error('The verifier needs a Unigram vocabulary, as DeBERTa-v3 has.');
  const special = new Set(tokenizer.added_tokens.map(({ id }) => id));
  const ordinary = [...vocab.keys()].filter((id) => !special.has(id) && !BYTE_PIECE.test(vocab[id][0]));
  const spellings = Map.groupBy(
    ordinary.sort((a, b) => vocab[b][1] - vocab[a][1]),
    (id) => vocab[id][0].toLowerCase(),
  );
  const pieces = [...spellings]
    .map(([piece, ids]) => ({
      id: ids[0],
      piece,
      score: Math.log(ids.reduce((sum, id) => sum + Math.exp(vocab[id][1]), 0)),
    }))
    .sort((a, b) => b.score - a.score)
    .filter(({ piece }, rank) => rank < count || KEPT_CHARACTER.test(piece));
  const specials = [...special].filter((id) => id < vocab.length);
  const kept = [...specials.map((id) => ({ id, piece: vocab[id][0], score: vocab[id][1] })), ...pieces];

  const { data, shape } = weights.get('words') as Weight;
  const [, width] = shape;
  const words = new Float32Array(kept.length * width);
  for (const [row, { id }] of kept.entries()) words.set(data.subarray(id * width, (id + 1) * width), row * width);

  return {
    config,
    weights: new Map(weights).set('words', { data: words, shape: [kept.length, width] }),
    tokenizer: {
      ...tokenizer,
      added_tokens: tokenizer.added_tokens
        .map((token) => ({ ...token, id: specials.indexOf(token.id) }))
        .filter(({ id }) => id >= 0),
      model: {
        ...tokenizer.model,
        unk_id: specials.indexOf(unk_id),
        vocab: kept.map(({ piece, score }) => [piece, Number(score.toFixed(3))]),
      },
    },
  };
}
