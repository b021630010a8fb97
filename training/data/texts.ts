// Unlabelled text: Chinese to pre-train ELMo on, and English to distil on.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { DataTerms } from '../../edge/core/types.ts';

/** Within `KNOWING_DATA`. */
export const TEXT_FOLDER = 'text-zh';

export interface TextSource {
  /** A file or a folder. */
  path: string;
  /** How many times a pass reads it. */
  repeats: number;
  terms: DataTerms;
}

const SHARE_ALIKE = { licence: 'CC-BY-SA-3.0 and 4.0', commercial: true };
export const ENGLISH_WIKIPEDIA: DataTerms = { name: 'wikipedia-en', ...SHARE_ALIKE };
/** The name of the pairs that ./terms.ts makes from it. */
export const LEAD_TERMS = 'lead-terms';

const UNSTATED = { licence: 'Not stated', commercial: null };

/** Folders whose terms we know. The questions are few, and nearest to what the model will read, so they are repeated. */
const KNOWN = new Map<string, Omit<TextSource, 'path'>>([
  ['wikipedia', { repeats: 1, terms: { name: 'wikipedia-zh', ...SHARE_ALIKE } }],
  ['news', { repeats: 1, terms: { name: 'news-zh', ...UNSTATED } }],
  ['finance-questions', { repeats: 4, terms: { name: 'finance-questions', ...UNSTATED } }],
]);

const ownText = (path: string): TextSource => ({
  path,
  repeats: 1,
  terms: { name: basename(resolve(path)), ...UNSTATED },
});

/** The files and folders named, or else all that is in `KNOWING_DATA/text-zh`. */
export function textSources(named: readonly string[] = [], data = process.env.KNOWING_DATA): TextSource[] {
  if (named.length > 0) return named.map(ownText);
  const folder = join(data ?? '$KNOWING_DATA', TEXT_FOLDER);
  if (!data || !existsSync(folder)) {
    throw new Error(`ELMo needs Chinese text, and ${folder} is missing. Put some there, or name a folder with --text.`);
  }
  const entries = readdirSync(folder).filter(
    (entry) => !/^\.|^(readme|source|licen[cs]e|notice)(\.\w+)?$/i.test(entry),
  );
  const known = [...KNOWN].filter(([entry]) => entries.includes(entry));
  return [
    ...known.map(([entry, source]) => ({ path: join(folder, entry), ...source })),
    ...entries.filter((entry) => !KNOWN.has(entry)).map((entry) => ownText(join(folder, entry))),
  ];
}
