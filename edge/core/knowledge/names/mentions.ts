// The names of a pack that one text of a pair uses and the other does not.
import type { Memo } from '../../work.ts';
import { isStopWord } from '../analyser.ts';
import { insideIdentifiers, isCapitals } from '../glossary/names.ts';
import type { Lookup } from '../retriever.ts';
import {
  exactTerm,
  isAbbreviation,
  LONGEST_NAME_WORDS,
  NAME_KINDS,
  numberlessTerm,
  type Word,
  wordsIn,
} from './keys.ts';

/** No model reads a longer text whole, and to rewrite one for each of its pairs would be slow. */
const LONGEST_TEXT = 2000;
/** What may stand between two words of a name. */
const JOINT = /^['’]?[\s\p{Pd}/&.]{0,3}$/u;

/** How likely a sense is before the text around it is read: by how the name is written, and then by its kind. */
const PRIORS = {
  capitals: { [NAME_KINDS.title]: 0.1, [NAME_KINDS.other]: 0.1, [NAME_KINDS.abbreviation]: 1 },
  small: { [NAME_KINDS.title]: 8, [NAME_KINDS.other]: 1, [NAME_KINDS.abbreviation]: 0.2 },
};

/** A run of words that may be a name. */
interface Phrase {
  words: Word[];
  start: number;
  end: number;
}

export interface Mention {
  /** As the text has it. */
  name: string;
  start: number;
  end: number;
  /** The prior of each outline that it may mean, by the outline's number. */
  senses: Map<number, number>;
}

interface Phrases {
  /** Of each word. */
  counts: Map<string, number>;
  phrases: Phrase[];
}

function readPhrases(text: string): Phrases {
  const words = [...wordsIn(text)];
  const inside = insideIdentifiers(text);
  const isEdge = ({ key, start, end }: Word): boolean => !isStopWord(key) || /^.\p{Lu}/u.test(text.slice(start, end));
  const phrases: Phrase[] = [];
  for (const [first, { key, start }] of words.entries()) {
    // "Down syndrome" and "off-by-one error" begin with weak words.
    if (/^(?:an?|the)$/.test(key) || inside[start]) continue;
    for (let last = first; last < Math.min(words.length, first + LONGEST_NAME_WORDS); last++) {
      const { end } = words[last];
      if (last > first && !JOINT.test(text.slice(words[last - 1].end, words[last].start))) break;
      const isWhole =
        isEdge(words[last]) || (last > first && isEdge(words[first]) && /^(?:on|off|up|out)$/.test(words[last].key));
      if (isWhole && end - start > 1 && !inside[end]) phrases.push({ words: words.slice(first, last + 1), start, end });
    }
  }
  const counts = new Map<string, number>();
  for (const { key } of words) counts.set(key, (counts.get(key) ?? 0) + 1);
  return { counts, phrases };
}

/** The phrases with a word that the other text has less often, those with the fewest shared words first. */
function ownPhrases({ phrases, counts }: Phrases, other: Phrases, most: number): Phrase[] {
  const ranked = phrases.flatMap((phrase) => {
    const shared = phrase.words.filter(({ key }) => (other.counts.get(key) ?? 0) >= (counts.get(key) as number)).length;
    return shared < phrase.words.length ? [{ phrase, rank: 2 * shared + phrase.words.length }] : [];
  });
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, most)
    .map(({ phrase }) => phrase);
}

async function mentionsIn(lookup: Lookup, text: string, phrases: Phrase[]): Promise<Mention[]> {
  const termsOf = ({ words }: Phrase): string[] => [exactTerm(words), numberlessTerm(words)];
  const terms = [...new Set(phrases.flatMap(termsOf))];
  const found = new Map((await lookup.senses(terms)).map((senses, at) => [terms[at], senses]));
  const isShouted = isCapitals(text) && text.includes(' ');
  const mentions: Mention[] = [];
  for (const phrase of phrases.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    const [exact = [], numberless = []] = termsOf(phrase).map((term) => found.get(term));
    const { start, end } = phrase;
    const name = text.slice(start, end);
    // The ending of an abbreviation is a plural's only in a small letter, or when no other reading is known.
    const hasPlural = !/\p{Lu}$/u.test(name) || isShouted;
    const senses = [
      ...numberless.filter(({ kind }) => hasPlural && (kind !== NAME_KINDS.abbreviation || exact.length === 0)),
      ...exact,
    ];
    if (senses.length === 0 || mentions.some((longer) => longer.start < end && start < longer.end)) continue;
    const priors: Record<number, number> = isShouted ? {} : PRIORS[isAbbreviation(name) ? 'capitals' : 'small'];
    mentions.push({
      name,
      start,
      end,
      senses: new Map(senses.map(({ outline, kind }) => [outline, priors[kind] ?? 1])),
    });
  }
  return mentions;
}

/** For each of two texts, the longest first. No two overlap. */
export function findMentions(lookup: Lookup, texts: readonly string[], memo: Memo): Promise<Mention[][]> {
  if (lookup.namesAPair === 0 || texts.some(({ length }) => length > LONGEST_TEXT)) return Promise.resolve([[], []]);
  const read = texts.map((text) => memo('phrases', text, () => readPhrases(text)));
  return Promise.all(
    texts.map((text, at) => mentionsIn(lookup, text, ownPhrases(read[at], read[1 - at], lookup.namesAPair / 2))),
  );
}
