// A session for callers who name no model: each pair, and each text to embed, goes to the model of its script.
import { unitVector } from './models/bimpm/vector.ts';
import { languageOf } from './models/language.ts';
import { createOnce } from './once.ts';
import { acceptPairs, acceptTexts } from './session.ts';
import type { Pair, Session } from './types.ts';

/** A vector of another width, with the same dot products as far as that width allows. */
function inWidth(vector: Float32Array, width: number): Float32Array {
  if (vector.length === width) return vector;
  const folded = new Float32Array(width);
  for (const [at, value] of vector.entries()) folded[at % width] += value;
  return unitVector(folded);
}

/**
 * `first` is the default model's session, and `open` gives that of another language, if one is served. The vectors of
 * two models are unrelated, so in one index a text finds only texts of its own language.
 */
export function routedSession(first: Session, open: (language: string) => Promise<Session | undefined>): Session {
  const once = createOnce();
  const sessionOf = async (language: string): Promise<Session> =>
    language === first.model.language ? first : ((await once(language, () => open(language))) ?? first);

  async function route<Item, Result>(
    items: readonly Item[],
    languages: string[],
    work: (session: Session, some: Item[]) => Promise<Result[]>,
  ): Promise<Result[]> {
    const results = new Array<Result>(items.length);
    for (const language of new Set(languages)) {
      const places = [...items.keys()].filter((index) => languages[index] === language);
      const some = places.map((index) => items[index]);
      for (const [at, result] of (await work(await sessionOf(language), some)).entries()) results[places[at]] = result;
    }
    return results;
  }

  // Accepting them all here names a bad text by its place in the whole list, and before any inference.
  const languagesOf = (pairs: readonly Pair[]): string[] =>
    acceptPairs(pairs).map(({ text_a, text_b }) => languageOf([text_a, text_b]));

  async function embed(session: Session, texts: string[]): Promise<Float32Array[]> {
    const vectors = await session.embed(texts);
    if (session === first) return vectors;
    const [{ length }] = await once('width', () => first.embed(['.']));
    return vectors.map((vector) => inWidth(vector, length));
  }

  return {
    ...first,
    checkMany: async (pairs) => route(pairs, languagesOf(pairs), (session, some) => session.checkMany(some)),
    screen: async (pairs) => route(pairs, languagesOf(pairs), (session, some) => session.screen(some)),
    async embed(texts) {
      const languages = acceptTexts(texts).map((text) => languageOf([text]));
      return route(texts, languages, embed);
    },
  };
}
