// Retrieval for a head that sees which text each outline came from. A text's own stems are those that the other lacks.
import { sumBy } from 'es-toolkit/math';
import type { Memo } from '../work.ts';
import { countTerms } from './analyser.ts';
import { findMentions, type Mention } from './names/mentions.ts';
import { queryTerms } from './query.ts';
import type { Lookup, Outline, Retrieval, Retriever } from './retriever.ts';

/**
 * What an outline has to do with a text:
 *
 * 1. whether the text names it
 * 2. the name's share of the weight of the text's own stems
 * 3. the weight of the name's rarest stem
 * 4. its BM25 score for the own stems, as a share of their weight
 * 5. the share of that weight which is of stems that it has
 * 6. that weight
 * 7. that weight as a share of all the text's
 */
export const SIDE_FEATURES = 7;
/** The head's inputs that take them. */
export const SIDES = ['sides_a', 'sides_b'];

const NAMES_A_TEXT = 2;
const SENSES_A_NAME = 4;
/** About that of one rare stem. */
const UNIT_WEIGHT = 20;
/** An outline that was found by a name alone still counts as found. */
const LEAST_SCORE = 0.01;

const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);

const likeliest = ({ senses }: Mention): number[] =>
  [...senses]
    .sort(([, a], [, b]) => b - a)
    .slice(0, SENSES_A_NAME)
    .map(([outline]) => outline);

/** The outlines that either text names by its own words take the places of the weakest that BM25 finds. */
export async function retrieveSides(
  retriever: Retriever,
  texts: readonly string[],
  count: number,
  memo: Memo,
): Promise<Retrieval> {
  const retrieval = await retriever.retrieve(texts, count, memo);
  const lookup = retriever.lookup as Lookup;
  const mentions = (await findMentions(lookup, texts, memo)).map((some) => some.slice(0, 2 * NAMES_A_TEXT));
  const found = retrieval.outlines.map(({ number }) => number as number);
  const numbers = [...new Set([...found, ...mentions.flat().flatMap(likeliest)])];
  const query = queryTerms(texts, memo);
  const stems = (
    await lookup.scores(
      query.map(({ term }) => term),
      numbers,
    )
  ).map((one, at) => ({ ...one, ...query[at] }));
  type Stems = typeof stems;
  const weightOf = (some: Stems): number => sumBy(some, ({ weight }) => weight);
  const scoreOf = (outline: number, some: Stems): number =>
    sumBy(some, ({ scores }) => scores[numbers.indexOf(outline)]);

  const counts = texts.map((text) => memo('terms', text, () => countTerms([text])));
  const sides = counts.map((mine, side) => {
    const all = stems.filter(({ term }) => mine.has(term));
    const own = all.filter(({ term }) => !counts[1 - side].has(term));
    const named = mentions[side].map((mention) => {
      const words = countTerms([mention.name]);
      const ofName = own.filter(({ term }) => words.has(term));
      const [outline] = likeliest(mention).sort((a, b) => scoreOf(b, stems) - scoreOf(a, stems));
      return { mention, outline, weight: weightOf(ofName), rarest: Math.max(0, ...ofName.map(({ weight }) => weight)) };
    });
    return { all, own, named: named.sort((a, b) => b.weight - a.weight) };
  });

  const rowOf = (outline: number): number[][] =>
    sides.map(({ all, own, named }) => {
      const name = named.find(({ mention }) => mention.senses.has(outline));
      const [weight, held] = [weightOf(own), weightOf(own.filter((stem) => scoreOf(outline, [stem]) > 0))];
      const ofName = name ? [1, ratio(name.weight, weight), name.rarest / UNIT_WEIGHT] : [0, 0, 0];
      return [
        ...ofName,
        ratio(scoreOf(outline, own), weight),
        ratio(held, weight),
        Math.log1p(weight / UNIT_WEIGHT),
        ratio(weight, weightOf(all)),
      ];
    });

  const byName = sides.flatMap(({ named }) => named.slice(0, NAMES_A_TEXT).map(({ outline }) => outline));
  const chosen = [...new Set([...byName, ...found])].slice(0, count);
  const others = await lookup.outlines(chosen.filter((outline) => !found.includes(outline)));
  const scored = (outline: Outline): Outline => {
    const at = numbers.indexOf(outline.number as number);
    return {
      ...outline,
      bm25: Math.max(
        LEAST_SCORE,
        sumBy(stems, ({ repeats, scores }) => repeats * scores[at]),
      ),
    };
  };
  const outlines = [
    ...retrieval.outlines.filter(({ number }) => chosen.includes(number as number)),
    ...others.map(scored),
  ]
    .map((outline) => ({ ...outline, sides: rowOf(outline.number as number) }))
    .sort((a, b) => b.bm25 - a.bm25);
  return { outlines, bestPossible: Math.max(retrieval.bestPossible, LEAST_SCORE) };
}
