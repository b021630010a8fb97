// To the models "jsmith" is a misspelt "jsmyth", and no capital marks either as a name. The list itself does: when many
// texts are the same but for the word in one place, that place is a template's slot, and its words are values.

/** How many texts make a template. Few words have this many synonyms. */
const MIN_TEXTS = 5;
const MIN_WORDS = 3;

/** In lower case, with no ending such as 's. An account's name is one word. */
function wordsOf(text: string): string[] {
  const words = text.normalize('NFKC').match(/[\p{L}\p{N}]+(?:['’._-][\p{L}\p{N}]+)*/gu) ?? [];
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

function templatesOf(texts: readonly string[]): Set<number> {
  const wordings = new Set(texts.map((text) => wordsOf(text).join(' ')));
  const frames = Int32Array.from(Array.from(wordings).flatMap((words) => [...framesOf(words.split(' '))])).sort();
  return new Set(frames.filter((frame, at) => frame === frames[at + MIN_TEXTS - 1]));
}

/** Makes the test of whether each of two of these texts fills a template's slot with a word that the other lacks. */
export function slotTest(texts: readonly string[]): (a: string, b: string) => boolean {
  const templates = templatesOf(texts);
  function hasOwnValue(words: string[], others: string[]): boolean {
    // Words with digits are literals, which have their own test.
    return framesOf(words).some(
      (frame, at) => templates.has(frame) && !/\d/.test(words[at]) && !others.includes(words[at]),
    );
  }
  return (a, b) => {
    const [wordsA, wordsB] = [wordsOf(a), wordsOf(b)];
    return hasOwnValue(wordsA, wordsB) && hasOwnValue(wordsB, wordsA);
  };
}
