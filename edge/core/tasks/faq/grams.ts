// A text as runs of a few characters, which a typo leaves mostly whole and which know no vocabulary.

export const BUCKETS = 2 ** 18;
/** About what a model embeds. */
const MAX_CHARACTERS = 1000;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

/** The distinct runs of three to five characters of each word with its spaces, or of one and two in Chinese and Japanese, hashed. */
export function gramsOf(clean: string): Int32Array {
  const grams = new Set<number>();
  const start = clean.slice(0, MAX_CHARACTERS).toLowerCase();
  for (const [word] of start.matchAll(/[\p{L}\p{M}\p{N}]+/gu)) {
    const [letters, least, most] = UNSPACED.test(word) ? [word, 1, 2] : [` ${word} `, 3, 5];
    for (let from = 0; from < letters.length; from++) {
      let hash = 0x811c9dc5;
      for (let size = 1; size <= most && from + size <= letters.length; size++) {
        hash = Math.imul(hash ^ letters.charCodeAt(from + size - 1), 0x01000193);
        if (size >= least) grams.add((hash ^ (hash >>> 15)) & (BUCKETS - 1));
      }
    }
  }
  return Int32Array.from(grams);
}

/** For each gram, the square of its inverse document frequency among these texts. */
export function gramWeights(texts: readonly Int32Array[]): Float32Array {
  const counts = new Float32Array(BUCKETS);
  for (const grams of texts) for (const gram of grams) counts[gram]++;
  const unseen = unseenWeight(texts.length);
  return counts.map((count) => (count === 0 ? unseen : (1 + Math.log((1 + texts.length) / (1 + count))) ** 2));
}

export const unseenWeight = (texts: number): number => Math.fround((1 + Math.log(1 + texts)) ** 2);

export function sumOver(grams: Int32Array, weights: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < grams.length; at++) sum += weights[grams[at]];
  return sum;
}

let scratch: Float32Array | undefined;

/** All zeros between calls. It is a megabyte, which a Worker with no FAQ should not hold. */
function zeros(): Float32Array {
  scratch ??= new Float32Array(BUCKETS);
  return scratch;
}

/** The weight of the grams that each of the others shares with a text. */
export function sharedWeights(grams: Int32Array, others: readonly Int32Array[], weights: Float32Array): number[] {
  const own = zeros();
  for (const gram of grams) own[gram] = weights[gram];
  const sums = others.map((other) => sumOver(other, own));
  for (const gram of grams) own[gram] = 0;
  return sums;
}

/** The weight of a text's grams that any of the others has. */
export function coveredWeight(grams: Int32Array, others: readonly Int32Array[], weights: Float32Array): number {
  const own = zeros();
  for (const other of others) for (const gram of other) own[gram] = weights[gram];
  const sum = sumOver(grams, own);
  for (const other of others) for (const gram of other) own[gram] = 0;
  return sum;
}
