// BERT, ALBERT and DeBERTa-v3: one post-norm encoder, with three ways of embedding and sharing.
import { firstToken, masked, type Ops, type Tokens } from './ops.ts';

export interface TransformerConfig {
  family: 'bert' | 'albert' | 'deberta';
  layers: number;
  heads: number;
  /** How many heads each layer has left, after pruning. */
  keptHeads?: number[];
  width: number;
  epsilon: number;
  /** GELU by tanh, as ALBERT-v2 was trained. It is the faster one in WASM. */
  approximateGelu: boolean;
  /** DeBERTa's row of its relative-position tables for each distance from 1 − MAX_TOKENS to MAX_TOKENS − 1. */
  buckets?: number[];
}

/** The longest sequence that any model reads. Position tables are cut to it. */
export const MAX_TOKENS = 256;

export const headsOf = ({ heads, keptHeads }: TransformerConfig, layer: number): number => keptHeads?.[layer] ?? heads;

/** The last layer's states, [batch, length, width]. With `firstOnly` the length is 1, which spares most of that layer. */
export function transformer<T>(o: Ops<T>, config: TransformerConfig, tokens: Tokens<T>, firstOnly = false): T {
  let x = embed(o, config, tokens);
  for (let index = 0; index < config.layers; index++) {
    // ALBERT runs one layer again and again.
    const layer = `layer.${config.family === 'albert' ? 0 : index}`;
    let mixed = attention(o, config, layer, headsOf(config, index), x, tokens);
    if (firstOnly && index === config.layers - 1)
      [mixed, x] = [mixed, x].map((rows) => firstToken(o, tokens.pad(rows)));
    const attended = o.dense(`${layer}.attended`, mixed);
    x = o.layerNorm(`${layer}.attention_norm`, o.add(attended, x), config.epsilon);
    const expanded = o.gelu(o.dense(`${layer}.expand`, x), config.approximateGelu);
    x = o.layerNorm(`${layer}.output_norm`, o.add(o.dense(`${layer}.contract`, expanded), x), config.epsilon);
  }
  return firstOnly ? x : tokens.pad(x);
}

/** DeBERTa's sequence classifier: logits [batch, classes]. */
export function classify<T>(o: Ops<T>, config: TransformerConfig, tokens: Tokens<T>): T {
  const summary = o.reshape(transformer(o, config, tokens, true), [0, -1]);
  return o.dense('head.classifier', o.gelu(o.dense('head.pooler', summary)));
}

function embed<T>(o: Ops<T>, { family, epsilon }: TransformerConfig, { ids, positions, types }: Tokens<T>): T {
  let x = o.lookup('words', ids);
  if (family !== 'deberta') {
    x = o.add(o.add(x, o.lookup('positions', positions)), o.lookup('types', types ?? o.integers([0])));
  }
  x = o.layerNorm('embedding_norm', x, epsilon);
  // ALBERT's embeddings are factorised: narrow tables, then a projection.
  return family === 'albert' ? o.dense('embedding_projection', x) : x;
}

function attention<T>(o: Ops<T>, config: TransformerConfig, layer: string, heads: number, x: T, tokens: Tokens<T>): T {
  const { buckets } = config;
  const headWidth = config.width / config.heads;
  const qkv = o.dense(`${layer}.qkv`, x);
  const rows = buckets && o.gather(o.integers(buckets), tokens.distances(MAX_TOKENS - 1, x), 0);
  const positions = rows && ['keys', 'queries'].map((table) => o.lookup(`${layer}.position_${table}`, rows));
  if (tokens.attend) return tokens.attend(qkv, heads, positions && o.concat(positions, 1));
  const projected = o.reshape(tokens.pad(qkv), [0, 0, 3 * heads, headWidth]);
  const [query, key, value] = o.split(o.transpose(projected, [0, 2, 1, 3]), 3, 1);

  let scores = o.matMul(query, key, true);
  if (positions) {
    // Disentangled attention: each content vector also meets the other token's relative position.
    const withPositions = (content: T, table: T, row: 'query' | 'key'): T => {
      const byHead = o.transpose(o.reshape(table, [1, -1, heads, headWidth]), [0, 2, 3, 1]);
      return tokens.atDistances(o.matMul(content, byHead), row);
    };
    scores = o.add(scores, withPositions(query, positions[0], 'query'));
    scores = o.add(scores, withPositions(key, positions[1], 'key'));
  }
  const scaled = o.mul(scores, 1 / Math.sqrt(headWidth * (buckets ? 3 : 1)));
  const mixed = o.matMul(o.softmax(masked(o, scaled, tokens.mask, [0, 1, 1, -1])), value);
  return tokens.unpad(o.reshape(o.transpose(mixed, [0, 2, 1, 3]), [0, 0, heads * headWidth]));
}
