import { InvalidArgumentError, Option } from 'commander';

export interface BundleFlags {
  /** A glossary's file. */
  glossary?: string;
  glossaryEncoding?: string;
  /** Each collection's file, by its name. */
  collection?: Map<string, string>;
  /** Each FAQ's, likewise, and the column of their intents. */
  faq?: Map<string, string>;
  by?: string;
}

function addCollection(value: string, files = new Map<string, string>()): Map<string, string> {
  // The name is part of a path and of a URL.
  const [, name, file] = value.match(/^([a-z0-9][a-z0-9_-]{0,63})=(.+)$/s) ?? [];
  if (!name) throw new InvalidArgumentError('Give it as NAME=FILE, with a name of small letters, digits, - and _.');
  if (files.has(name)) throw new InvalidArgumentError(`Two collections are named ${name}. Rename one.`);
  return files.set(name, file);
}

export const glossaryOption = (): Option =>
  new Option('--glossary <file>', 'your own terms: CSV or JSON Lines with term, aliases and definition');

export const glossaryEncodingOption = (): Option =>
  new Option('--glossary-encoding <name>', "the glossary's encoding, where the file does not show it");

export const faqOption = (): Option =>
  new Option('--faq <NAME=FILE>', 'an FAQ to answer from; may be repeated').argParser(addCollection);

export const byOption = (): Option =>
  new Option('--by <column>', "an FAQ's column, such as the answer, that says which rows belong together");

export const collectionOption = (): Option =>
  new Option('--collection <NAME=FILE>', 'a list to match against; may be repeated').argParser(addCollection);
