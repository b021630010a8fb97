import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { DataTerms, Pair } from '../../edge/core/types.ts';
import { PUBLIC_SETS, type PublicSet, type PublicSetName } from './catalogue.ts';
import type { Example, Split } from './example.ts';
import type { IntentText } from './intents.ts';
import { pairKey } from './keys.ts';
import { readIntentTexts } from './readers/banking77.ts';
import { OWN_SETS } from './readers/own.ts';
import type { Row, Splits } from './readers/reader.ts';

type OwnSetName = keyof typeof OWN_SETS;
export type SetName = PublicSetName | OwnSetName;

export const SET_NAMES = [...Object.keys(PUBLIC_SETS), ...Object.keys(OWN_SETS)] as SetName[];

/** The splits, of every set, that a split may share no pair with. */
const HELD_OUT: Record<Split, Split[]> = { train: ['validation', 'test'], validation: ['test'], test: [] };

/**
 * One split of a set; empty when the set has no such split. Train holds no pair of any set's validation or test split,
 * and validation none of any test split. Files are read once a process.
 *
 * @example
 * const examples = await loadSet('parade', 'train');
 */
export async function loadSet(name: SetName, split: Split, folder = process.env.KNOWING_DATA): Promise<Example[]> {
  if (!Object.hasOwn(HELD_OUT, split))
    throw new Error(`There is no split "${split}". Choose train, validation or test.`);
  const rows = (await splitsOf(known(name), folder))[split] ?? [];
  return (await withoutHeldOut(rows, split, languageOfSet(name), folder)).map((pair) => ({ ...pair, source: name }));
}

/** The pairs that a split may hold: those that no set of the language keeps for a later one. */
export async function withoutHeldOut<T extends Pair>(
  pairs: T[],
  split: Split,
  language: string,
  folder = process.env.KNOWING_DATA,
): Promise<T[]> {
  if (pairs.length === 0 || HELD_OUT[split].length === 0) return pairs;
  const present = SET_NAMES.filter((name) => languageOfSet(name) === language && isPresent(name, folder));
  const sets = await Promise.all(present.map((name) => splitsOf(name, folder)));
  const heldOut = sets.flatMap((set) => HELD_OUT[split].map((other) => keysOf(set[other] ?? [])));
  return pairs.filter((pair) => {
    const key = pairKey(pair);
    return !heldOut.some((keys) => keys.has(key));
  });
}

/** The project's own sets always are, and a public one is when `folder` has all its files. */
export const isPresent = (name: SetName, folder = process.env.KNOWING_DATA): boolean =>
  isOwn(name) || (!!folder && pathsOf(name, folder).every(existsSync));

/** What a set allows of a model that was trained on it. */
export function termsOf(name: SetName): DataTerms {
  if (isOwn(name)) return { name, licence: 'Apache-2.0', commercial: true };
  const { licence, commercial } = PUBLIC_SETS[known(name)];
  return { name, licence, commercial };
}

/** Banking77 as it is published: single texts, each with its intent. */
export async function loadBankingTexts(
  split: 'train' | 'test',
  folder = process.env.KNOWING_DATA,
): Promise<IntentText[]> {
  return readIntentTexts(requirePaths('banking77', folder)[split === 'train' ? 0 : 1]);
}

export const languageOfSet = (name: SetName): string =>
  name.startsWith('multi-') ? 'multi' : ((isOwn(name) ? undefined : (PUBLIC_SETS[name] as PublicSet).language) ?? 'en');

const isOwn = (name: SetName): name is OwnSetName => Object.hasOwn(OWN_SETS, name);

function known<Name extends SetName>(name: Name): Name {
  if (!SET_NAMES.includes(name))
    throw new Error(`There is no data set "${name}". Choose from ${SET_NAMES.join(', ')}.`);
  return name;
}

function pathsOf(name: PublicSetName, folder: string): string[] {
  return PUBLIC_SETS[name].files.map((file) => resolve(folder, PUBLIC_SETS[name].folder, file));
}

function requirePaths(name: PublicSetName, folder: string | undefined): string[] {
  if (!folder) {
    throw new Error(`KNOWING_DATA is not set, and ${name} is read from it. Set it to a folder, then \`npm run data\`.`);
  }
  const paths = pathsOf(name, folder);
  const missing = paths.find((path) => !existsSync(path));
  if (!missing) return paths;
  const { application }: PublicSet = PUBLIC_SETS[name];
  const cure = application
    ? `${application} \`npm run data\` says where its files go.`
    : `Run \`npm run data -- ${name}\`.`;
  throw new Error(`${missing} is missing. ${cure}`);
}

const readSets = new Map<string, Promise<Splits>>();

function splitsOf(name: SetName, folder: string | undefined): Promise<Splits> {
  const id = isOwn(name) ? name : requirePaths(name, folder)[0];
  const splits = readSets.get(id) ?? (isOwn(name) ? OWN_SETS[name]() : readPublic(name, folder));
  readSets.set(id, splits);
  splits.catch(() => readSets.delete(id));
  return splits;
}

function readPublic(name: PublicSetName, folder: string | undefined): Promise<Splits> {
  const { read, application }: PublicSet = PUBLIC_SETS[name];
  return read(requirePaths(name, folder)).catch((cause: Error) => {
    throw application ? cause : new Error(`${cause.message} \`npm run data -- ${name}\` replaces it.`, { cause });
  });
}

const keySets = new WeakMap<Row[], Set<string>>();

function keysOf(rows: Row[]): Set<string> {
  const keys = keySets.get(rows) ?? new Set(rows.map(pairKey));
  keySets.set(rows, keys);
  return keys;
}
