import { stemmer } from 'stemmer';

/** A pack's terms mean something only to the analyser that made them. Any change to this file needs a new version. */
export const ANALYSER_VERSION = 1;

const WORD = /[\p{L}\p{N}]+(?:\+\+|#)?/gu;
const LONGEST_WORD = 32;

const STOP_WORDS = new Set(
  `about above after again against all also although am among an and another any are as at be because been before being
  below between both but by can cannot could did do does doing don doesn down during each eg either etc few for from
  further had has have having he her here hers him his how however ie if in into is isn it its itself just ll may me
  might more most much must my neither no nor not of off often on once only onto or other our out over own per re same
  shall she should since so some such than that the their them themselves then there these they this those though
  through thus to too under until up upon us usually ve very via was we were what when where whether which while who
  whom whose why will with within without would yet you your use used uses using`.split(/\s+/),
);

export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);

/** A text's words in lower case and without accents, less those too weak to search by. */
export function contentWords(text: string): string[] {
  const words = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().match(WORD) ?? [];
  return words.filter((word) => word.length > 1 && word.length <= LONGEST_WORD && !STOP_WORDS.has(word));
}

/** How often each term, the Porter stem of a content word, occurs in the texts. */
export function countTerms(texts: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of texts.flatMap(contentWords)) {
    const term = stemmer(word);
    counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  return counts;
}
