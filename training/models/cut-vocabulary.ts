import { createTokenizer } from '../../edge/core/text/tokenizer.ts';
import type { Weight } from './ops.ts';
import type { Pretrained } from './pretrained.ts';

const BYTE_PIECE = /^<0x[0-9A-F]{2}>$/;
/** A piece's share of the checkpoint's own training text counts as if that text were this many tokens of the sample. */
const PRIOR_TOKENS = 150_000;

export interface Cut {
  /** How many pieces to keep. Single characters of the `scripts` are kept too, so that any text can be spelled out. */
  pieces: number;
  scripts: string[];
}

interface Piece {
  id: number;
  piece: string;
  score: number;
}

function ordinaryPieces({ tokenizer: { model, added_tokens } }: Pretrained): Piece[] {
  if (!Array.isArray(model.vocab)) throw new Error('Only a Unigram vocabulary can be cut, such as DeBERTa-v3 has.');
  const special = new Set(added_tokens.map(({ id }) => id));
  const all = model.vocab.map(([piece, score], id) => ({ id, piece, score }));
  return all.filter(({ id, piece }) => !special.has(id) && !BYTE_PIECE.test(piece));
}

/** The model with its special tokens and these pieces. */
function withPieces({ config, weights, tokenizer }: Pretrained, pieces: Piece[]): Pretrained {
  const { vocab, unk_id = 0 } = tokenizer.model as { vocab: [string, number][]; unk_id?: number };
  const specials = tokenizer.added_tokens.map(({ id }) => id).filter((id) => id < vocab.length);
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
      // Texts come in NFKC already, which is all that the checkpoint's own normalizer makes of them.
      normalizer: { type: 'Lowercase' },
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

/** A piece gets the vector of its most frequent spelling, so "paris" is read as "Paris" was. */
function inLowerCase(model: Pretrained): Pretrained {
  const pieces = ordinaryPieces(model).sort((a, b) => b.score - a.score);
  const merged = [...Map.groupBy(pieces, ({ piece }) => piece.toLowerCase())].map(([piece, spellings]) => ({
    id: spellings[0].id,
    piece,
    score: Math.log(spellings.reduce((sum, { score }) => sum + Math.exp(score), 0)),
  }));
  return withPieces(model, merged);
}

/** Makes a Unigram vocabulary one for lower-cased text, of the pieces that are most frequent in it and in `sample`. */
export function cutVocabulary(model: Pretrained, { pieces, scripts }: Cut, sample: readonly string[] = []): Pretrained {
  const lower = inLowerCase(model);
  const { encode } = createTokenizer(lower.tokenizer);
  const counts = new Map<number, number>();
  for (const text of sample) for (const id of encode(text)) counts.set(id, (counts.get(id) ?? 0) + 1);
  const frequency = ({ id, score }: Piece): number => (counts.get(id) ?? 0) + PRIOR_TOKENS * Math.exp(score);

  const letter = `[${[...scripts, 'Common', 'Inherited'].map((script) => `\\p{Script=${script}}`).join('')}]`;
  const [isWritten, isCharacter] = [new RegExp(`^${letter}+$`, 'u'), new RegExp(`^${letter}$`, 'u')];
  const ranked = ordinaryPieces(lower)
    .filter(({ piece }) => isWritten.test(piece))
    .sort((a, b) => frequency(b) - frequency(a));
  return withPieces(
    lower,
    ranked.filter(({ piece }, rank) => rank < pieces || isCharacter.test(piece)),
  );
}
