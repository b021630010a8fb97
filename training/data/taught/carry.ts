// Labels that were given in English, carried over the corpora's translations.
import { type Random, seededRandom, shuffled } from '../../../edge/core/random.ts';
import { CORPORA, type Corpus, type CorpusName, loadTranslated, type Teaching } from '../corpora.ts';
import type { Example } from '../example.ts';
import { pick } from '../generated/scene.ts';
import { distinctPairs, textKey } from '../keys.ts';
import { type Translations, translationsOf } from '../readers/languages.ts';

/** The share of carried pairs whose texts are in two languages. */
const ACROSS = 0.12;
/** Translators take liberties. */
const TRANSLATION_TARGET = 0.96;

/** One pair in up to `copies` languages. An edit has no translation, so it stays English and meets the other text's. */
function carry(pair: Example, translations: Map<string, Translations>, copies: number, random: Random): Example[] {
  const [a, b] = [pair.text_a, pair.text_b].map((text) => translations.get(text) ?? new Map([['en', [text]]]));
  const isEdit = !translations.has(pair.text_b);
  const languages = [...a.keys()].filter((language) => language !== 'en' && (isEdit || b.has(language)));
  return shuffled(languages, random)
    .slice(0, isEdit ? 1 : copies)
    .map((language) => {
      const other = isEdit || random() < ACROSS ? pick([...b.keys()], random) : language;
      const [text_a, text_b] = [pick(a.get(language) as string[], random), pick(b.get(other) as string[], random)];
      return { ...pair, text_a, text_b, language };
    });
}

/** The pair with its texts in two languages. */
function across(pair: Example, translations: Map<string, Translations>, random: Random): Example[] {
  const [a, b] = [pair.text_a, pair.text_b].map((text) => [...(translations.get(text) ?? [])]);
  const [language, texts] = pick(a, random);
  const others = b.flatMap(([other, some]) => (other === language ? [] : some));
  if (others.length === 0) return [];
  return [{ ...pair, text_a: pick(texts, random), text_b: pick(others, random), kind: 'across' }];
}

/** Two translations of one text, in one language where it has two. */
function translated(group: Translations, source: string, random: Random): Example {
  const twice = [...group.values()].filter(({ length }) => length > 1);
  const [text_a, text_b] = shuffled(twice.length > 0 ? pick(twice, random) : [...group.values()].flat(), random);
  return { text_a, text_b, source, kind: 'translation', label: 1, target: TRANSLATION_TARGET };
}

/** Pairs of a corpus that has no translations stay as they are. */
export async function carried(english: Example[], corpora: Teaching['corpora']): Promise<Example[]> {
  const random = seededRandom(1);
  const all: Example[][] = [];
  for (const [source, pairs] of Map.groupBy(english, (pair) => pair.source as CorpusName)) {
    const { copies = 1, translations: wanted = 0 } = corpora[source] ?? {};
    if (!(CORPORA[source] as Corpus).translated) {
      all.push(pairs);
      continue;
    }
    const translations = translationsOf(await loadTranslated(source));
    const groups = shuffled([...new Set(translations.values())], random).filter(({ size }) => size > 1);
    all.push(pairs.flatMap((pair) => carry(pair, translations, copies, random)));
    const related = pairs.filter(({ kind }) => kind === 'neighbour' || kind === 'rewording');
    all.push(related.flatMap((pair) => across(pair, translations, random)));
    all.push(groups.slice(0, wanted).map((group) => translated(group, source, random)));
  }
  return distinctPairs(all.flat().filter(({ text_a, text_b }) => textKey(text_a) !== textKey(text_b)));
}
