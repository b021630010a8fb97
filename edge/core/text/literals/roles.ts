import type { Mention } from './mentions.ts';
import { groupBy, type Partners } from './pairing.ts';

/** What shows a literal's role, the surest first. */
const CUES = ['relation', 'unit', 'after', 'before'] as const;
type Cue = (typeof CUES)[number];

/** For each word that stands by just one place of a text, that place. */
type Places = Map<string | undefined, number>;

/**
 * Whether the same literals play different roles. A literal that keeps its cue ("from 3", "2 cats") may move, one
 * whose cue has gone to another may not, and those with no cue must keep their order.
 */
export function rolesDiffer(pairs: Partners[]): boolean {
  return [...groupBy(pairs, ([x, y]) => (x.family === y.family ? x.family : 'name')).values()].some((family) => {
    if (new Set(family.map(([x, y]) => `${x.key} ${x.unit === y.unit ? x.unit : ''}`)).size < 2) return false;
    const places = CUES.map((cue) =>
      [0, 1].map((side) =>
        placesOf(
          family.map((pair) => pair[side]),
          cue,
        ),
      ),
    );
    const verdicts = family.map((pair) => judge(pair, places));
    return verdicts.includes('displaced') || isReordered(family.filter((_, index) => verdicts[index] === 'unknown'));
  });
}

function placesOf(mentions: Mention[], cue: Cue): Places {
  const places: Places = new Map();
  for (const [word, beside] of groupBy(mentions, (mention) => mention[cue] ?? '')) {
    if (word !== '' && beside.every(({ place }) => place === beside[0].place)) places.set(word, beside[0].place);
  }
  return places;
}

function judge([x, y]: Partners, places: Places[][]): 'anchored' | 'displaced' | 'unknown' {
  for (const [index, cue] of CUES.entries()) {
    const [inA, inB] = places[index];
    const tells = (word: string | undefined): boolean => inA.has(word) && inB.has(word);
    if (tells(x[cue]) || tells(y[cue])) return x[cue] === y[cue] ? 'anchored' : 'displaced';
  }
  return 'unknown';
}

function isReordered(pairs: Partners[]): boolean {
  const sorted = pairs.toSorted(([x, y], [otherX, otherY]) => x.place - otherX.place || y.place - otherY.place);
  return sorted.some(([, y], index) => index > 0 && y.place < sorted[index - 1][1].place);
}
