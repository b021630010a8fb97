// The public sets and the project's own, as a release needs them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom, shuffled } from '../../edge/core/random.ts';
import { describeFile } from '../../edge/node/hashes.ts';
import { PUBLIC_SETS, type PublicSetName } from '../../training/data/catalogue.ts';
import { CORPORA } from '../../training/data/corpora.ts';
import type { Example } from '../../training/data/example.ts';
import { isPresent, languageOfSet, loadSet, SET_NAMES, type SetName } from '../../training/data/sets.ts';
import { filesIn } from './files.ts';
import type { DataRecord } from './intake.ts';

const isPublic = (name: string): name is PublicSetName => Object.hasOwn(PUBLIC_SETS, name);
const filesOf = (name: PublicSetName): string[] =>
  PUBLIC_SETS[name].files.map((file) => `${PUBLIC_SETS[name].folder}/${file}`);

export const isSet = (name: string): name is SetName => (SET_NAMES as string[]).includes(name);

/** A file that a recipe reads. One of no set is text to pre-train on. */
export interface PublicFile extends DataRecord {
  set?: string;
}

/** A language's public data. Every set bears on a recipe, whose training pairs exclude all the sets' test pairs. */
export async function describePublicData(language: string): Promise<PublicFile[]> {
  const folder = process.env.KNOWING_DATA ?? '';
  const languages = language === 'multi' ? [language, 'en'] : [language];
  const sets = SET_NAMES.filter(isPublic).filter((name) => isPresent(name) && languages.includes(languageOfSet(name)));
  const text = `text-${language}`;
  const texts = folder && existsSync(join(folder, text)) ? await filesIn(join(folder, text)) : [];
  const corpora = Object.keys(CORPORA).map((set) => ({ set, name: `open/${set}/data.jsonl.gz` }));
  const files = [
    ...sets.flatMap((set) => filesOf(set).map((name) => ({ set, name }))),
    ...corpora.filter(({ name }) => languages.includes('en') && existsSync(join(folder, name))),
    ...texts.map((name) => ({ name: `${text}/${name}` })),
  ];
  const records = [];
  for (const file of files) records.push({ ...file, sha256: (await describeFile(join(folder, file.name))).sha256 });
  return records;
}

/** A seeded sample of a set's validation split. */
export async function validationSample(name: SetName, count: number, seed: number): Promise<Example[]> {
  return shuffled(await loadSet(name, 'validation'), seededRandom(seed)).slice(0, count);
}
