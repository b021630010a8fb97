// What an FAQ's wordings say of a message. Each intent has a centroid, and a kernel ridge regression on the wordings
// nearest to the message tells close intents apart. So the fit, and each message, takes time in line with the list.
import type { Entry } from '../../types.ts';
import { coveredWeight, gramsOf, gramWeights, sharedWeights, sumOver, unseenWeight } from './grams.ts';
import type { Signals } from './odds.ts';

/** How many intents are weighed for a message. */
export const CANDIDATES = 10;
/** The wordings of the regression, and the most of them that one intent supplies. */
const NEIGHBOURS = 48;
const NEIGHBOURS_AN_INTENT = 12;
/** The kernel's share that comes from shared characters, how fast the rest falls with the cosine, and the ridge. */
const SPELLING = 0.25;
const SHARPNESS = 2;
const RIDGE = 0.1;
/** The weights were fitted on no more than these, so larger counts are taken for them. */
const MOST_WORDINGS = 30;
const MOST_INTENTS = 100;

/** A text as the classifier compares it. */
export interface Point extends Pick<Entry, 'vector' | 'length'> {
  /** Equal for texts that differ only in case and in their last marks. */
  key: string;
  grams: Int32Array;
}

export interface Wording extends Point {
  text: string;
  intent: string;
}

export interface Classifier {
  wordings: Wording[];
  /** Each intent's places among the wordings, and the length of the sum of their unit vectors. */
  intents: { intent: string; places: number[]; length: number }[];
  weights: Float32Array;
  /** Each wording's length under those weights. */
  norms: number[];
}

export interface Candidate {
  intent: string;
  /** Its wordings, the nearest first. */
  texts: string[];
  /** Whether the message is one of them. */
  isListed: boolean;
  signals: Signals['intent'];
}

/** The likeliest intents of a message with what speaks for each, and what speaks for none of them. */
export interface Reading {
  candidates: Candidate[];
  none: Signals['none'];
}

export function pointOf(clean: string, { vector, length }: Pick<Entry, 'vector' | 'length'>): Point {
  return { vector, length, key: clean.toLowerCase().replace(/ ?[?!.。]{1,3}$/, ''), grams: gramsOf(clean) };
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const mean = (values: readonly number[]): number => sum(values) / (values.length || 1);

function cosine(a: Point, b: Point): number {
  const [x, y] = [a.vector, b.vector];
  let product = 0;
  for (let at = 0; at < x.length; at++) product += x[at] * y[at];
  return product / (a.length * b.length);
}

export function fitClassifier(given: readonly Wording[]): Classifier {
  const byIntent = new Map<string, Map<string, Wording>>();
  for (const wording of given) {
    const distinct = byIntent.get(wording.intent) ?? new Map();
    byIntent.set(wording.intent, distinct.set(wording.key, distinct.get(wording.key) ?? wording));
  }
  const wordings: Wording[] = [];
  const intents = Array.from(byIntent, ([intent, distinct]) => {
    const total = new Float32Array(given[0].vector.length);
    for (const { vector, length } of distinct.values()) {
      for (let at = 0; at < total.length; at++) total[at] += vector[at] / length;
    }
    const places = Array.from(distinct.values(), (wording) => wordings.push(wording) - 1);
    return { intent, places, length: Math.hypot(...total) || 1 };
  });
  const weights = gramWeights(wordings.map(({ grams }) => grams));
  return { wordings, intents, weights, norms: wordings.map(({ grams }) => Math.sqrt(sumOver(grams, weights)) || 1) };
}

/** Solves `matrix · x = targets` by Cholesky's method. The matrix is positive definite; its lower half is overwritten. */
export function solve(matrix: number[][], targets: readonly number[]): number[] {
  const x = [...targets];
  for (const [i, row] of matrix.entries()) {
    for (let j = 0; j <= i; j++) {
      for (let k = 0; k < j; k++) row[j] -= row[k] * matrix[j][k];
      row[j] = j < i ? row[j] / matrix[j][j] : Math.sqrt(row[j]);
      x[i] = j < i ? x[i] - row[j] * x[j] : x[i] / row[j];
    }
  }
  for (let i = x.length - 1; i >= 0; i--) {
    x[i] /= matrix[i][i];
    for (let j = 0; j < i; j++) x[j] -= matrix[i][j] * x[i];
  }
  return x;
}

const kernel = (cosine: number, spelling: number): number =>
  (1 - SPELLING) * Math.exp(SHARPNESS * (cosine - 1)) + SPELLING * spelling;

/** Each intent's value in the regression, and how near these wordings are to those of other intents. */
function regress(
  { wordings, weights, norms }: Classifier,
  places: number[],
  likeness: number[],
): { votes: Map<string, number>; crowding: number } {
  const near = places.map((place) => wordings[place]);
  const grams = near.map(({ grams }) => grams);
  const rivals = near.map(() => 0);
  const matrix = near.map((one, i) =>
    sharedWeights(one.grams, grams.slice(0, i + 1), weights).map((shared, j) => {
      const alike = cosine(one, near[j]);
      if (one.intent !== near[j].intent) for (const at of [i, j]) rivals[at] = Math.max(rivals[at], alike);
      return i === j ? 1 + RIDGE : kernel(alike, shared / (norms[places[i]] * norms[places[j]]));
    }),
  );
  const shares = solve(
    matrix,
    places.map((place) => likeness[place]),
  );
  const votes = new Map<string, number>();
  for (const [at, { intent }] of near.entries()) votes.set(intent, (votes.get(intent) ?? 0) + shares[at]);
  return { votes, crowding: mean(rivals) };
}

export function signalsOf(classifier: Classifier, message: Point): Reading {
  const { wordings, intents, weights, norms } = classifier;
  const gramsAt = (places: number[]): Int32Array[] => places.map((place) => wordings[place].grams);
  const whole = sumOver(message.grams, weights) || 1;
  const cosines = wordings.map((wording) => cosine(message, wording));
  const likeness = sharedWeights(message.grams, gramsAt([...wordings.keys()]), weights).map((shared, place) =>
    kernel(cosines[place], shared / (Math.sqrt(whole) * norms[place])),
  );
  const nearestFirst = (a: number, b: number): number => likeness[b] - likeness[a];
  const sorted = intents.map(({ places }) => places.toSorted(nearestFirst));
  const neighbours = sorted.flatMap((places) => places.slice(0, NEIGHBOURS_AN_INTENT)).sort(nearestFirst);
  const { votes, crowding } = regress(classifier, neighbours.slice(0, NEIGHBOURS), likeness);

  const best = intents
    .map(({ intent, length }, at) => {
      const centroid = sum(sorted[at].map((place) => cosines[place])) / length;
      return { intent, length, places: sorted[at], centroid, vote: Math.max(votes.get(intent) ?? 0, 0) };
    })
    .sort((a, b) => b.centroid + b.vote - a.centroid - a.vote)
    .slice(0, CANDIDATES);
  const candidates = best.map(({ intent, length, places, centroid, vote }): Candidate => {
    const count = Math.min(places.length, MOST_WORDINGS);
    const signals = {
      vote: Math.sqrt(vote + 0.01),
      centroid,
      nearest: cosines[places[0]],
      covered: coveredWeight(message.grams, gramsAt(places), weights) / whole,
      tightness: length / places.length,
      wordings: Math.log(count),
      sparseness: 1 / count,
    };
    const texts = places.map((place) => wordings[place].text);
    return { intent, texts, isListed: wordings[places[0]].key === message.key, signals };
  });
  const unseen = unseenWeight(wordings.length);
  const none = {
    bias: 1,
    runnersUp: mean(candidates.slice(1, 6).map(({ signals }) => signals.nearest)),
    crowding,
    unknown: (message.grams.filter((gram) => weights[gram] === unseen).length * unseen) / whole,
    intents: Math.log(Math.min(intents.length, MOST_INTENTS)),
    fewness: 1 / intents.length,
    wordings: Math.log(Math.min(wordings.length / intents.length, MOST_WORDINGS)),
  };
  return { candidates, none };
}
