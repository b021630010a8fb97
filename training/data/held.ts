// Ordinary pairs, whose scores a knowledge head learns to leave alone. Their labels are not used.
import { chunk } from 'es-toolkit/array';
import type { Retriever } from '../../edge/core/knowledge/retriever.ts';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { loadTraining } from '../recipes/mix.ts';
import type { KnowledgeRecipe } from '../recipes/recipe.ts';
import type { Example } from './example.ts';
import { drawnPairs } from './taught/teach.ts';

const OUTLINES_A_TEXT = 3;
const TEXTS_AN_OUTLINE = 24;
/** Longer texts never look like a term against its definition. */
const SHORT_TEXT = 90;

/** Each first text with the next one's. */
const recoupled = (pairs: Example[]): Example[] =>
  chunk(pairs, 2).flatMap(([one, other]) => (other ? [{ ...one, text_b: other.text_a }] : []));

/** Texts that retrieve one outline are about one thing, and seldom say the same of it. */
async function sharingAnOutline(pairs: Example[], retriever: Retriever): Promise<Example[]> {
  const found: { title: string; pair: Example }[] = [];
  for (const pair of pairs.filter(({ text_a }) => text_a.length <= SHORT_TEXT)) {
    for (const { title } of (await retriever.retrieve([pair.text_a], OUTLINES_A_TEXT)).outlines)
      found.push({ title, pair });
  }
  const groups = [...Map.groupBy(found, ({ title }) => title).values()];
  return groups.flatMap((group) => recoupled(group.slice(0, TEXTS_AN_OUTLINE).map(({ pair }) => pair)));
}

/** `pairs` near ones, half as many unrelated ones, and as many that only share an outline. */
export async function heldPairs(
  { sets, teaching, pairs }: KnowledgeRecipe['held'],
  retriever: Retriever,
  runs: string,
): Promise<Example[]> {
  const random = seededRandom(1);
  const all = shuffled([...(await loadTraining([sets])), ...(await drawnPairs(teaching, runs))], random);
  const near = all.slice(0, pairs);
  const unrelated = [...Map.groupBy(near, ({ source }) => source).values()].flatMap(recoupled);
  const sharing = (await sharingAnOutline(all, retriever)).filter(({ text_a, text_b }) => text_a !== text_b);
  return [...near, ...unrelated, ...shuffled(sharing, random).slice(0, pairs)];
}
