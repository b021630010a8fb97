import { cleanText } from '../../edge/core/text/clean.ts';
import { createTokenizer, single } from '../../edge/core/text/tokenizer.ts';
import { textVector } from '../models/aligned.ts';
import { loadPretrained } from '../models/pretrained.ts';
import { MAX_TOKENS, transformer } from '../models/transformer.ts';
import { inferRows } from './infer.ts';

/** Gives each text's unit vector. */
export type Embed = (title: string, texts: readonly string[]) => Promise<Float32Array[]>;

/** A checkpoint as it was published. It encodes a text once. */
export async function sentenceEncoder(source: string): Promise<Embed> {
  const { config, weights, tokenizer } = await loadPretrained(source);
  const words = createTokenizer(tokenizer);
  const vectors = new Map<string, Float32Array>();
  return async (title, texts) => {
    const missing = [...new Set(texts)].filter((text) => !vectors.has(text));
    const sequences = missing.map((text) => single(words, words.encode(cleanText(text)).slice(0, MAX_TOKENS - 2)));
    const fresh = await inferRows(title, weights, sequences, (o, tokens) =>
      textVector(o, { states: transformer(o, config, tokens), mask: tokens.mask }),
    );
    for (const [index, text] of missing.entries()) vectors.set(text, fresh[index]);
    return texts.map((text) => vectors.get(text) as Float32Array);
  };
}
