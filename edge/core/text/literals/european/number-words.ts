// Reads the number words that n2words writes.
import { lexicon } from '../literal.ts';
import { EUROPEAN, folded } from './languages.ts';

/** By a word's folded form. */
export interface NumberWords {
  /** The numbers that a word is made of: 2 and 100 for "zweihundert". None for any other word. */
  partsOf(word: string): number[];
  ordinalOf(word: string): number | undefined;
  /** The number from which a word such as "Drittel" is made. */
  rootOf(word: string): string | undefined;
  /** The number with which a longer word starts, as "zweitägig" does, and the rest of that word. */
  prefixOf(word: string): [value: number, rest: string] | undefined;
}

const upTo = (last: number, step = 1): number[] => Array.from({ length: last / step + 1 }, (_, at) => at * step);
const isOneWord = ([word]: [string, number]): boolean => /^\p{L}+$/u.test(word);
/** No number that people spell out is longer. */
const LONGEST_WORD = 72;

function build(code: string): NumberWords {
  const { speller, numbers, derived, inflect, compounds, ending } = EUROPEAN[code];
  const spelled = [...upTo(99), ...upTo(1000, 100)].flatMap((value) => {
    const word = speller.toCardinal(value);
    return [word, ...(inflect?.(word) ?? [])].map((form): [string, number] => [folded(form), value]);
  });
  const listed = Array.from(lexicon(numbers), ([word, value]): [string, number] => [word, Number(value)]);
  const cardinals = new Map([...spelled.filter(isOneWord), ...listed]);
  const stemOf = (word: string): string => word.replace(ending, '');
  const ordinals = upTo(100)
    .slice(1)
    .map((value): [string, number] => [folded(speller.toOrdinal(value)), value]);
  const stems = new Map(ordinals.filter(isOneWord).map(([word, value]) => [stemOf(word), value]));
  const part = new RegExp([...cardinals.keys()].sort((a, b) => b.length - a.length).join('|'), 'gy');
  const partsIn = (word: string): string[] => (word.length > LONGEST_WORD ? [] : (word.match(part) ?? []));
  const roots = Array.from(lexicon(derived), ([start, value]) => [folded(start), value]);
  return {
    rootOf: (word) => roots.find(([start]) => word.startsWith(start))?.[1],
    partsOf(word) {
      const parts = cardinals.has(word) ? [word] : compounds ? partsIn(word) : [];
      return parts.join('') === word ? parts.map((one) => cardinals.get(one) as number) : [];
    },
    // Without its ending, "erst" is another word.
    ordinalOf: (word) => (code === 'fr' || stemOf(word) !== word ? stems.get(stemOf(word)) : undefined),
    prefixOf(word) {
      const [first] = partsIn(word);
      return first && word.length > first.length + 2
        ? [cardinals.get(first) as number, word.slice(first.length)]
        : undefined;
    },
  };
}

const built = new Map<string, NumberWords>();

export function numberWordsOf(code: string): NumberWords {
  if (!built.has(code)) built.set(code, build(code));
  return built.get(code) as NumberWords;
}

/** The number that parts spell together, if they spell one: 2, 100, 5 is 205, and 2, 3 is none. */
function numberOf(parts: readonly number[]): number | undefined {
  let [total, group, room, lastScale] = [0, 0, 1000, Number.POSITIVE_INFINITY];
  for (const part of parts) {
    if (part >= 1000) {
      if (part === lastScale) return undefined;
      // "Mil millones" is a thousand millions.
      total = part > lastScale ? (total + group) * part : total + (group || 1) * part;
      [group, room, lastScale] = [0, 1000, part];
    } else if (part === 100 && group > 0 && group < 20) [group, room] = [group * 100, 100];
    // French counts "quatre-vingt-dix-sept" as 4 × 20 + 10 + 7.
    else if (part === 20 && group % 100 === 4) [group, room] = [group + 76, 20];
    else if (part >= room || (part === 0 && parts.length > 1)) return undefined;
    else [group, room] = [group + part, part >= 100 ? 100 : part === 60 ? 20 : part % 10 === 0 ? 10 : 0];
  }
  return total + group;
}

const JOINS = /^(?:y|e|et|und)$/;

/** Reads folded words for as long as they spell one number. `end` is the index after the last. */
export function readNumberWords(
  words: readonly string[],
  at: number,
  { partsOf }: NumberWords,
): { value: number; parts: number[]; end: number } | undefined {
  let number: ReturnType<typeof readNumberWords>;
  for (let next = at; next < Math.min(words.length, at + LONGEST_WORD); next++) {
    if (number?.end === next && JOINS.test(words[next])) continue;
    const own = partsOf(words[next]);
    const parts: number[] = [...(number?.parts ?? []), ...own];
    const value = own.length > 0 ? numberOf(parts) : undefined;
    if (value === undefined) break;
    number = { value, parts, end: next + 1 };
  }
  return number;
}
