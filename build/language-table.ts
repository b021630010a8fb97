// The start of npm run build: packs the large table of the installed eld, as ../edge/core/text/language/ngrams.ts reads
// it. Only Latin and Cyrillic are kept, since another script tells its language well enough.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hashOf, ROWS, recordOf, rowOf } from '../edge/core/text/language/ngrams.ts';
import { replaceFile } from '../edge/node/outputs.ts';
import { ROOT } from './process/root.ts';

interface Table {
  languages: Record<string, string>;
  ngrams: Record<string, Record<string, number>>;
}

/** The package exports neither. */
const inEld = (path: string): string => pathToFileURL(join(ROOT, 'node_modules/eld/src', path)).href;
const { ngramsData }: { ngramsData: Table } = await import(inEld('ngrams/large.js'));
const { dictionary }: { dictionary: string[] } = await import(inEld('dictionary.js'));

/** eld writes the Kurdish of Iraq, which Intl takes for Latin. */
const isKept = (code: string): boolean =>
  code !== 'ku' && /^(?:Latn|Cyrl)$/.test(new Intl.Locale(code).maximize().script ?? '');
const languages = Object.values(ngramsData.languages).filter(isKept);

const rows = Array.from({ length: ROWS }, (): string[] => []);
for (const [ngram, scores] of Object.entries(ngramsData.ngrams)) {
  const hash = hashOf(Uint8Array.from(ngram, (one) => (one === ' ' ? 32 : dictionary.indexOf(one))));
  for (const [id, score] of Object.entries(scores)) {
    const language = languages.indexOf(ngramsData.languages[id]);
    if (language >= 0) rows[rowOf(hash)].push(recordOf(hash, language, score));
  }
}

const source = `/*! Packed from the table of eld, copyright Nito T.M., under the Apache License 2.0. */
export const LANGUAGES = ${JSON.stringify(languages)};
export const table = () => [
${rows.map((records) => `${JSON.stringify(records.sort().join(''))},`).join('\n')}
];
`;
await mkdir(join(ROOT, 'dist'), { recursive: true });
await replaceFile(join(ROOT, 'dist/language-table.js'), source);
