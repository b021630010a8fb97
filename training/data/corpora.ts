// Open text that teachers make pairs from. All of it allows commercial use, and NOTICE says where each is published.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { intentOf, massiveSplit } from './readers/languages.ts';
import { type GroupedText, readGroupedTexts } from './readers/open.ts';
import { readOpenings } from './readers/openings.ts';

export interface Corpus {
  licence: string;
  /** What the texts of a group share. Absent when there are no groups. */
  groups?: 'meaning' | 'intent';
  /** How far a shared group, and a different one, move the teachers' logit of a pair. */
  within?: number;
  between?: number;
  /** Whether its English texts come with translations. */
  translated?: boolean;
}

const MEANING = { groups: 'meaning', within: 3, between: -1.5 } as const;
const INTENT = { groups: 'intent', within: 1, between: -1.5 } as const;

export const CORPORA = {
  sgd: { licence: 'CC-BY-SA-4.0', ...MEANING },
  'sgd-system': { licence: 'CC-BY-SA-4.0', ...MEANING },
  // One translation can join two tenses, or "he" and "she".
  tatoeba: { licence: 'CC-BY-2.0-FR', ...MEANING, within: 2 },
  mqr: {
    licence: 'CC-BY-SA-4.0',
    ...MEANING,
  },
  // Different commands often do the same thing.
  nl2bash: { licence: 'MIT', ...MEANING, between: -0.5 },
  e2e: {
    licence: 'CC-BY-SA-4.0',
    ...MEANING,
    within: 2,
  },
  wikisplit: {
    licence: 'CC-BY-SA-4.0',
    ...MEANING,
    within: 2,
  },
  clinc150: { licence: 'CC-BY-3.0', ...INTENT },
  hwu64: { licence: 'CC-BY-4.0', ...INTENT },
  multidogo: {
    licence: 'CDLA-Permissive-1.0',
    ...INTENT,
  },
  'bitext-support': {
    licence: 'CDLA-Sharing-1.0',
    ...INTENT,
    within: 2,
  },
  dolly: { licence: 'CC-BY-SA-3.0' },
  'nq-questions': {
    licence: 'CC-BY-SA-3.0',
  },
  tldr: { licence: 'CC-BY-4.0' },
  // An article's first sentence in English and in Simple English.
  'wikipedia-en': {
    licence: 'CC-BY-SA-3.0 and 4.0',
    groups: 'meaning',
    within: 1.5,
    between: -1,
  },
  'multi-massive': { licence: 'CC-BY-4.0', ...INTENT, translated: true },
  'multi-tatoeba': { licence: 'CC-BY-2.0-FR', translated: true },
  'multi-ui': { licence: 'MPL-2.0, Apache-2.0 and BSD-3-Clause', translated: true },
  'multi-tldr': { licence: 'CC-BY-4.0', translated: true },
  'multi-xquad': { licence: 'CC-BY-SA-4.0', translated: true },
  'multi-xcopa': { licence: 'CC-BY-4.0', translated: true },
  'multi-ntrex': { licence: 'CC-BY-SA-4.0', translated: true },
} satisfies Record<string, Corpus>;

export type CorpusName = keyof typeof CORPORA;

/** The most pairs of each sort to draw from a corpus. */
export interface Quota {
  rewordings?: number;
  neighbours?: number;
  edits?: number;
  /** Of a translated corpus: how many languages each pair is put into, and how many pairs are two translations. */
  copies?: number;
  translations?: number;
}

export interface Teaching {
  /** A sentence encoder and an entailment model, on the hub or in folders. */
  teachers: { encoder: string; entailment: string };
  /** An artifacts folder. Its English verifier, which these teachers taught, then labels the pairs in their place. */
  verifierIn?: string;
  corpora: Partial<Record<CorpusName, Quota>>;
}

/** The sets that edits take their words from. */
export const THESAURUS_SETS = ['wordnet-antonyms', 'wordnet-synonyms'] as const;

/** The folders of `KNOWING_DATA/knowledge` whose articles are set beside those of the first. */
const ARTICLES = ['simple-english', 'computer-science', 'medicine', 'general-core'];

function pathIn(folder: string | undefined, name: string, ...parts: string[]): string {
  const path = join(folder ?? '$KNOWING_DATA', ...parts);
  if (folder && existsSync(path)) return path;
  throw new Error(`${path} is missing, and ${name} is read from it. docs/training.md says how to make it.`);
}

/** The texts of a translated corpus that may be trained on, in every language. */
export async function loadTranslated(name: CorpusName, folder = process.env.KNOWING_DATA): Promise<GroupedText[]> {
  const texts = await readGroupedTexts(pathIn(folder, name, 'open', name, 'data.jsonl.gz'));
  return name === 'multi-massive' ? texts.filter(({ group }) => massiveSplit(group) === 'train') : texts;
}

/** A corpus's English texts. */
export const loadOpenTexts = async (name: string, folder = process.env.KNOWING_DATA): Promise<GroupedText[]> =>
  readGroupedTexts(pathIn(folder, name, 'open', name, 'data.jsonl.gz'));

export async function loadCorpus(name: CorpusName, folder = process.env.KNOWING_DATA): Promise<GroupedText[]> {
  const { translated, groups }: Corpus = CORPORA[name];
  if (translated) {
    const english = (await loadTranslated(name, folder)).filter(({ lang }) => lang === 'en');
    return english.map(({ text, group }) => ({ text, group: groups && intentOf(group) }));
  }
  if (name !== 'wikipedia-en') return loadOpenTexts(name, folder);
  const paths = [];
  for (const part of ARTICLES) {
    const path = pathIn(folder, name, 'knowledge', part);
    const files = (await readdir(path)).filter((file) => /\.jsonl(\.gz)?$/.test(file)).sort();
    paths.push(files.map((file) => join(path, file)));
  }
  return readOpenings(paths[0], paths.slice(1).flat());
}
