// The pairs that every contender gets. No text comes twice, so no cache can flatter a figure.
import { seededRandom, shuffled } from '../../../edge/core/random.ts';
import type { Tokenizer } from '../../../edge/core/text/tokenizer.ts';
import type { Example } from '../../../training/data/example.ts';
import { loadMix } from '../../../training/recipes/mix.ts';
import type { Mix } from '../../../training/recipes/recipe.ts';
import type { Texts } from './contender.ts';

export const textsOf = ({ text_a, text_b }: Example): Texts => [text_a, text_b];

/** Gives a function that deals out so many more pairs of a mix's test split. */
export async function dealer(mix: Mix): Promise<(count: number) => Example[]> {
  const seen = new Set<string>();
  const isNew = (text: string): boolean => seen.size < seen.add(text).size;
  const sets = [...(await loadMix(mix, 'test')).values()].map((set) =>
    shuffled(set, seededRandom(1)).filter((example) => textsOf(example).every(isNew)),
  );
  const longest = Math.max(...sets.map(({ length }) => length));
  const left = Array.from({ length: longest }, (_, index) => sets.flatMap((set) => set[index] ?? [])).flat();
  return (count) => left.splice(0, count);
}

/** One pair of about `tokens` tokens in all, from as many pairs, end to end, as that takes. */
export function pairOfLength(tokens: number, tokenizer: Tokenizer, deal: (count: number) => Example[]): Texts {
  const most = (tokens - 4) / 2;
  const sides: string[][] = [[], []];
  const lengthOf = (words: string[]): number => tokenizer.encode(words.join(' ')).length;
  while (sides.some((words) => lengthOf(words) < most)) {
    for (const [side, text] of textsOf(deal(1)[0]).entries()) sides[side].push(...text.split(' '));
  }
  for (const words of sides) while (words.length > 1 && lengthOf(words) > most) words.pop();
  return sides.map((words) => words.join(' ')) as Texts;
}
