// Padded batches for BiMPM's graphs. They multiply in float and mask the padding, so neighbours do not change a score.

import type { Tensor, Tensors } from '../../host.ts';
import type { Work } from '../../work.ts';
import type { Speller } from './words.ts';

/** The most words in a run, with padding. More gains little, and WASM memory never shrinks. */
const WORDS_A_RUN = 128;

/** Works through items in batches of similar length, and gives the results in the items' order. */
export async function inBatches<Item, Result>(
  work: Work,
  items: readonly Item[],
  lengthOf: (item: Item) => number,
  run: (batch: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const order = [...items.keys()].sort((a, b) => lengthOf(items[b]) - lengthOf(items[a]));
  const results = new Array<Result>(items.length);
  while (order.length > 0) {
    await work.pause();
    const batch = order.splice(0, Math.max(1, Math.floor(WORDS_A_RUN / lengthOf(items[order[0]]))));
    for (const [at, result] of (await run(batch.map((index) => items[index]))).entries()) results[batch[at]] = result;
  }
  return results;
}

const longest = (lists: readonly ArrayLike<unknown>[]): number => Math.max(...lists.map(({ length }) => length));

/** [texts, length], with 0 as padding. */
export function wordIds(texts: readonly string[][], { idOf }: Speller): Tensor {
  const length = longest(texts);
  const data = new Int32Array(texts.length * length);
  for (const [row, words] of texts.entries()) data.set(words.map(idOf), row * length);
  return { data, dims: [texts.length, length] };
}

/** The inputs `words` and `characters`. */
export function textInputs(texts: readonly string[][], speller: Speller): Tensors {
  const words = wordIds(texts, speller);
  const spelled = texts.map((text) => text.map(speller.spell));
  const letters = longest(spelled.flat());
  const data = new Int32Array(words.data.length * letters);
  for (const [row, text] of spelled.entries()) {
    for (const [at, ids] of text.entries()) data.set(ids, (row * words.dims[1] + at) * letters);
  }
  return { words, characters: { data, dims: [...words.dims, letters] } };
}

/** From [texts, length, width] to each text's own rows. */
export function unpadded({ data, dims: [, length, width] }: Tensor, texts: readonly string[][]): Float32Array[] {
  return texts.map(
    (words, row) => data.slice(row * length * width, (row * length + words.length) * width) as Float32Array,
  );
}

export function padded(rows: readonly Float32Array[], length: number): Tensor {
  const size = longest(rows);
  const data = new Float32Array(rows.length * size);
  for (const [row, values] of rows.entries()) data.set(values, row * size);
  return { data, dims: [rows.length, length, size / length] };
}
