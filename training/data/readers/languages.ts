// Sets in the languages of knowing-multi. The public ones are JSON Lines of `{text, lang, group}`.
import { join } from 'node:path';
import { seededRandom, shuffled } from '../../../edge/core/random.ts';
import { pick } from '../generated/scene.ts';
import { intentPairs, nearestIntents } from '../intents.ts';
import { labelIn, readRows } from '../table.ts';
import { type GroupedText, readGroupedTexts } from './open.ts';
import { type Reader, type Row, row, SPLIT_SEED, type Splits, splitByGroup } from './reader.ts';

export const LANGUAGES = ['zh', 'es', 'de', 'fr', 'pt', 'it', 'ja', 'ru'];

const WRITTEN = join(import.meta.dirname, '..', 'written', 'languages');

/** An English text and its translations, by language. English is among them. */
export type Translations = Map<string, string[]>;

export function translationsOf(texts: readonly GroupedText[]): Map<string, Translations> {
  const groups = [...Map.groupBy(texts, ({ group }) => group).values()].map((members): Translations => {
    const byLanguage = [...Map.groupBy(members, ({ lang = 'en' }) => lang)];
    return new Map(byLanguage.map(([lang, some]) => [lang, some.map(({ text }) => text)]));
  });
  return new Map(groups.flatMap((group) => (group.get('en') ?? []).map((text) => [text, group])));
}

/** A group of MASSIVE or xSID is an intent and a number. */
export const intentOf = (group = ''): string => group.replace(/\/\d+$/, '');

/** A tenth of MASSIVE's requests validates and a tenth tests, in every language alike. */
export const massiveSplit = (group = ''): keyof Splits =>
  group.endsWith('0') ? 'test' : group.endsWith('1') ? 'validation' : 'train';

/** Requests are paired in English as Banking77's are, and each pair is then put into every language. */
export const readMassive: Reader = async ([path]) => {
  const texts = await readGroupedTexts(path);
  const pairsOf = (split: keyof Splits): Row[] => {
    const held = texts.filter(({ group }) => massiveSplit(group) === split);
    const translations = translationsOf(held);
    const english = held
      .filter(({ lang }) => lang === 'en')
      .map(({ text, group }) => ({ text, intent: intentOf(group) }));
    return intentPairs(english, nearestIntents(english), 400, SPLIT_SEED).flatMap((pair) =>
      LANGUAGES.flatMap((language) => {
        const [text_a, text_b] = [pair.text_a, pair.text_b].map((text) => translations.get(text)?.get(language)?.[0]);
        return text_a && text_b ? [{ ...pair, text_a, text_b, language }] : [];
      }),
    );
  };
  return { validation: pairsOf('validation'), test: pairsOf('test') };
};

/** A command to turn something on meets another wording of it, and the command to turn it off. */
export const readHomeAssistant: Reader = async ([path]) => {
  const groups = Map.groupBy(await readGroupedTexts(path), ({ group = '' }) => group);
  const random = seededRandom(SPLIT_SEED);
  const validation = [...groups].flatMap(([group, members]) => {
    const opposites = group.startsWith('HassTurnOn/') && groups.get(group.replace('TurnOn', 'TurnOff'));
    const [{ text, lang: language = 'en' }, same] = shuffled(members, random);
    if (!opposites || !same || !LANGUAGES.includes(language)) return [];
    const more = { group, language };
    return [row(text, same.text, true, more), row(text, pick(opposites, random).text, false, more)];
  });
  return { validation };
};

/** Pairs of our own, with their kind and their language. */
export const readWrittenIn = (file: string): Promise<Row[]> =>
  readRows(join(WRITTEN, file), { columns: 5, header: true }, ([a, b, label, kind, language]) =>
    row(a, b, labelIn(label), { kind, language }),
  );

/**
 * A line is an English text and then groups of wordings, the first of which translates it. Wordings of one group mean the
 * same. Each group's first is a small edit of another's, and its later ones are freer.
 */
export async function readFamiliesIn(): Promise<Required<Splits>> {
  const random = seededRandom(SPLIT_SEED);
  const pairsOf = (language: string, [english, ...cells]: string[]): Row[] => {
    const [same, ...others] = cells.map((cell) => cell.split('|'));
    const meet = (a: string, b: string, label: boolean, kind: string): Row =>
      row(a, b, label, { kind, language, group: english });
    return [
      ...[same, ...others].flatMap((group) =>
        group.flatMap((a, at) => group.slice(at + 1).map((b) => meet(a, b, true, 'rewording'))),
      ),
      ...others.map(([changed]) => meet(same[0], changed, false, 'changed')),
      // Reworded and changed at once, so that the size of an edit does not give its label away.
      ...same
        .slice(1)
        .map((text, at) => meet(text, pick(at === 0 ? others[0] : others.flat(), random), false, 'changed')),
      random() < 0.5
        ? meet(english, pick(same, random), true, 'translation')
        : meet(english, pick(others.flat(), random), false, 'changed'),
    ];
  };
  const rows = [];
  for (const language of LANGUAGES) {
    const path = join(WRITTEN, `families-${language}.tsv`);
    rows.push(await readRows(path, { columns: 3, header: false }, (cells) => pairsOf(language, cells)));
  }
  return splitByGroup(rows.flat(2), { validation: 0.025, test: 0 });
}
