// The vectors of two models are unrelated, so a list is searched in parts, each of which one model embeds.
import { covers, modelForMost } from '../models/language.ts';
import { acceptOnce } from '../prepare.ts';
import { languageByScript } from '../text/language/scripts.ts';
import type { ModelInfo, Session } from '../types.ts';
import { mapWithPauses } from '../work.ts';

const STRAYS = 0.01;

/** The places in a list of the texts that one model embeds. */
export interface Space {
  model: ModelInfo;
  places: number[];
}

/**
 * Splits a list by the models that embed it, the largest part first. In a list that mixes languages, a model that reads
 * them all takes every text, so that a text finds its translation. In an English list, a few others are a part apart.
 */
export async function spacesOf(session: Session, texts: readonly string[]): Promise<Space[]> {
  const own = await mapWithPauses(session.work, texts, (text, index) => {
    acceptOnce(session.work.memo, text, `texts[${index}]`);
    return session.modelFor([text]);
  });
  if (own.length === 0) return [];
  const main = modelForMost(own);
  // So few texts may be names that were taken for a language, and every search of the list would load their model.
  const areStrays = own.filter((one) => one !== main).length < STRAYS * own.length;
  const isStray = (place: number): boolean => areStrays && languageByScript(texts[place], session.work.memo) === 'en';
  const spaces = new Map<ModelInfo, Space>([[main, { model: main, places: [] }]]);
  for (const [place, one] of own.entries()) {
    const model = covers(main, one) || (isStray(place) && main.languages.includes('en')) ? main : one;
    const space = spaces.get(model) ?? { model, places: [] };
    spaces.set(model, space);
    space.places.push(place);
  }
  return [...spaces.values()];
}

/** A session whose vectors are this model's. Its checks still go by each pair's languages. */
export const embeddingBy = (session: Session, model: ModelInfo): Session => ({
  ...session,
  model,
  embed: (texts) => session.embed(texts, model),
});
