// To the models "jsmith" is a misspelt "jsmyth", and no capital marks either as a name. The list itself does: when many
// texts are the same but for the word in one place, that place is a template's slot, and its words are values.
import { normalizeText } from '../text/clean.ts';
import { createMemo, mapWithPauses, type Work } from '../work.ts';

/** How many texts make a template. Few words have this many synonyms. */
const MIN_TEXTS = 5;
const MIN_WORDS = 3;

/** In lower case, with no ending such as 's. An account's name is one word. */
function wordsOf(text: string): string[] {
  const words = normalizeText(text).match(/[\p{L}\p{N}]+(?:['’._-][\p{L}\p{N}]+)*/gu) ?? [];
  return words.map((word) => word.toLowerCase().replace(/['’]s$/, ''));
}

function hashOf(word: string, place: number): number {
  let hash = Math.imul(place + 1, 0x9e3779b9);
  for (let at = 0; at < word.length; at++) {
    hash = Math.imul(hash ^ word.charCodeAt(at), 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** For each word, a hash of the text without it. A sum gives them all in one pass, however long the text. */
function framesOf(words: string[]): Int32Array {
  if (words.length < MIN_WORDS) return new Int32Array();
  const hashes = Int32Array.from(words, hashOf);
  const whole = hashes.reduce((sum, hash) => (sum + hash) | 0, 0);
  return hashes.map((hash) => whole - hash);
}

/** The frames that at least {@link MIN_TEXTS} differently worded texts share. */
async function templatesOf(wordings: Set<string>, work: Work): Promise<Set<number>> {
  const each = await mapWithPauses(work, [...wordings], (wording) => framesOf(wording.split(' ')));
  const frames = new Int32Array(each.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for (const own of each) {
    frames.set(own, filled);
    filled += own.length;
  }
  frames.sort();
  return new Set(frames.filter((frame, at) => frame === frames[at + MIN_TEXTS - 1]));
}

/** Makes the test of whether each of two of these texts fills a template's slot with a word that the other lacks. */
export async function slotTest(texts: readonly string[], work: Work): Promise<(a: string, b: string) => boolean> {
  const wordings = await mapWithPauses(work, texts, (text) => wordsOf(text).join(' '));
  const templates = await templatesOf(new Set(wordings), work);
  // Its own memo, since what is a slot depends on the list.
  const memo = createMemo();
  const slotsOf = (text: string): { words: Set<string>; values: string[] } =>
    memo('slots', text, () => {
      const words = wordsOf(text);
      const frames = framesOf(words);
      // Words with digits are literals, which have their own test.
      return {
        words: new Set(words),
        values: words.filter((word, at) => templates.has(frames[at]) && !/\d/.test(word)),
      };
    });
  const hasOwnValue = (own: string, other: string): boolean =>
    slotsOf(own).values.some((value) => !slotsOf(other).words.has(value));
  return (a, b) => hasOwnValue(a, b) && hasOwnValue(b, a);
}
