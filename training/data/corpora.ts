// Open text that teachers make pairs from. All of it allows commercial use, and NOTICE says where each is published.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type GroupedText, readGroupedTexts } from './readers/open.ts';
import { readOpenings } from './readers/openings.ts';

export interface Corpus {
  licence: string;
  /** What the texts of a group share. Absent when there are no groups. */
  groups?: 'meaning' | 'intent';
  /** How far a shared group, and a different one, move the teachers' logit of a pair. */
  within?: number;
  between?: number;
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
} satisfies Record<string, Corpus>;

export type CorpusName = keyof typeof CORPORA;

/** The most pairs of each sort to draw from a corpus. */
export interface Quota {
  rewordings?: number;
  neighbours?: number;
  edits?: number;
}

export interface Teaching {
  /** A sentence encoder and an entailment model, on the hub or in folders. */
  teachers: { encoder: string; entailment: string };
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

export async function loadCorpus(name: CorpusName, folder = process.env.KNOWING_DATA): Promise<GroupedText[]> {
  if (name !== 'wikipedia-en') return readGroupedTexts(pathIn(folder, name, 'open', name, 'data.jsonl.gz'));
  const paths = [];
  for (const part of ARTICLES) {
    const path = pathIn(folder, name, 'knowledge', part);
    const files = (await readdir(path)).filter((file) => /\.jsonl(\.gz)?$/.test(file)).sort();
    paths.push(files.map((file) => join(path, file)));
  }
  return readOpenings(paths[0], paths.slice(1).flat());
}
