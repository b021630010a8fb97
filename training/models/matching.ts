// The matching layer of BiMPM (Wang et al., 2017), for one direction. Equations are numbered as in Qi et al. (2018).
import { masked, type Ops, unit } from './ops.ts';
import type { Direction, Sequences } from './sequences.ts';

/** The states of a batch that holds every pair's first text, then every pair's second. */
export interface Sides<T> {
  words: Sequences<T>;
  direction: Direction;
  rows: T;
  /** For each row, the other text's mean weighted by cosine, and its most similar state. */
  attended: T;
  closest: T;
}

/** Gives each text of the batch what belongs to the other text of its pair. */
export const opposite = <T>(o: Ops<T>, x: T): T => o.concat(o.split(x, 2, 0).toReversed(), 0);

/** (4), (5), (7). Of the weighted mean's divisor, a cosine sees only the sign. */
function counterparts<T>(o: Ops<T>, words: Sequences<T>, rows: T): T[] {
  const units = words.pad(unit(o, rows));
  // [batch, length, length], with 0 at padding.
  const cosines = o.matMul(units, opposite(o, units), true);
  const signed = o.mul(cosines, o.sign(o.reduce('sum', cosines, -1)));
  const best = o.hardmax(masked(o, cosines, opposite(o, words.mask), [0, 1, -1]));
  const others = opposite(o, words.pad(rows));
  return [signed, best].map((weights) => words.unpad(o.matMul(weights, others)));
}

export function sidesOf<T>(o: Ops<T>, words: Sequences<T>, rows: T, direction: Direction): Sides<T> {
  const [attended, closest] = words.counterparts?.(rows) ?? counterparts(o, words, rows);
  return { words, direction, rows, attended, closest };
}

/** (1), (2): `m_k = cosine(W_k ∘ v1, W_k ∘ v2)` for each row `W_k` of `perspectives`, which is `Σ W_k² v1 v2` over the norms. */
export function multiPerspective<T>(o: Ops<T>, v1: T, v2: T, perspectives: T): T {
  if (o.multiPerspective) return o.multiPerspective(v1, v2, perspectives);
  const squared = o.mul(perspectives, perspectives);
  const inner = (a: T, b: T): T => o.matMul(o.mul(a, b), squared, true);
  return o.div(inner(v1, v2), o.sqrt(o.add(o.mul(inner(v1, v1), inner(v2, v2)), 1e-12)));
}

/** (3): each state against the other text's last. */
function full<T>(o: Ops<T>, { words, rows, direction }: Sides<T>, perspectives: T): T {
  return multiPerspective(o, rows, words.spread(opposite(o, words.final(rows, direction))), perspectives);
}

/** (6) */
function attentive<T>(o: Ops<T>, { rows, attended }: Sides<T>, perspectives: T): T {
  return multiPerspective(o, rows, attended, perspectives);
}

/** (8) */
function maxAttentive<T>(o: Ops<T>, { rows, closest }: Sides<T>, perspectives: T): T {
  return multiPerspective(o, rows, closest, perspectives);
}

/** Of the original BiMPM: against every state of the other text, keeping each perspective's maximum. */
function maxPooling<T>(o: Ops<T>, { words, rows }: Sides<T>, perspectives: T): T {
  // [batch, perspectives, length, size]
  const seen = o.transpose(unit(o, o.mul(o.reshape(words.pad(rows), [0, 0, 1, -1]), perspectives)), [0, 2, 1, 3]);
  const cosines = masked(o, o.matMul(seen, opposite(o, seen), true), opposite(o, words.mask), [0, 1, 1, -1]);
  return words.unpad(o.transpose(o.reshape(o.reduce('max', cosines, -1), [0, 0, -1]), [0, 2, 1]));
}

/** Each gives one number a perspective for every word. */
export const MATCHINGS = { full, 'max-pooling': maxPooling, attentive, 'max-attentive': maxAttentive };
export type Matching = keyof typeof MATCHINGS;
