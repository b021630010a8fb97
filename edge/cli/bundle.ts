// Builds a glossary and collections into a copy of an artifacts folder, which every host then serves as it is.
import { constants } from 'node:fs';
import { chmod, cp, mkdir, readdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readCatalogue } from '../core/artifacts/model.ts';
import { createEngine } from '../core/engine.ts';
import { KnowingError } from '../core/errors.ts';
import type { Host } from '../core/host.ts';
import { modelFor, modelForMost } from '../core/models/language.ts';
import {
  collectionPath,
  formatCollection,
  GLOSSARY_FORMAT,
  GLOSSARY_PATH,
  readBundledGlossary,
  readCollection,
} from '../core/tasks/bundle.ts';
import { encodeEntries } from '../core/tasks/entries.ts';
import type { Session } from '../core/types.ts';
import { type NodeHostOptions, nodeHost, PACKAGE_ARTIFACTS } from '../node/host.ts';
import { openSource } from '../node/inputs.ts';
import { temporaryFolder, unwritable } from '../node/outputs.ts';
import { protectInputs } from '../node/overwrites.ts';
import { readFaq } from '../tables/faq.ts';
import { readGlossary } from '../tables/glossary.ts';
import type { Parsed } from '../tables/parsed.ts';
import type { Table } from '../tables/rows.ts';
import { fileError } from '../tables/source.ts';
import { openTexts, type TextFileOptions } from '../tables/texts.ts';
import type { BundleFlags } from './bundle-flags.ts';
import { artifactsIn, inputsOf } from './paths.ts';
import { withProgress } from './terminal/progress.ts';

const DRAFT = '.partial';

export interface BundleOptions extends BundleFlags, TextFileOptions, Pick<NodeHostOptions, 'artifacts' | 'runtime'> {
  /** The model that encodes the collections, and so the one that matches against them. By default, their language's. */
  model?: string;
}

interface List {
  texts: string[];
  intents?: readonly string[];
}

/** A bad row is an error, since leaving it out would shift the indices of those after it. */
async function itemsOf<Item>(path: string, table: Table<Parsed<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const { item, line, problem } of table.rows) {
    if (item === undefined) throw fileError(path, `line ${line}: ${problem}`);
    items.push(item);
  }
  if (items.length === 0) throw fileError(path, 'it has no rows.');
  return items;
}

/** `--by` with no `--faq` can only be meant for the collections. */
async function readLists({ collection = new Map(), faq, ...options }: BundleOptions): Promise<Map<string, List>> {
  const lists = new Map<string, List>();
  for (const [name, path] of [...collection, ...(faq ?? [])]) {
    if (lists.has(name))
      throw new KnowingError('invalid_field', `An FAQ and a collection are both named ${name}. Rename one.`);
    if (faq ? faq.has(name) : options.by !== undefined) {
      const entries = await itemsOf(path, await readFaq(await openSource(path), options));
      lists.set(name, { texts: entries.map(({ text }) => text), intents: entries.map(({ intent }) => intent) });
    } else lists.set(name, { texts: await itemsOf(path, await openTexts(path, options)) });
  }
  return lists;
}

async function encodeList(session: Session, { texts, intents }: List): Promise<string> {
  return withProgress('text', async (advance) => {
    const entries = [];
    for await (const entry of encodeEntries(session, [...texts.entries()])) {
      entries.push(entry);
      advance(entries.length, entries.length / texts.length);
    }
    return formatCollection({ model: session.model.id, version: session.model.version, entries, intents });
  });
}

/** The new files by path, the manifest last. What the source has bundled is kept unless it is replaced. */
async function bundledFiles(host: Host, options: BundleOptions): Promise<Map<string, string>> {
  const before = await readCatalogue(host.read);
  const kept = before.glossary && options.glossary === undefined ? await readBundledGlossary(host.read) : [];
  const entries =
    options.glossary === undefined ? kept : await readGlossary(options.glossary, options.glossaryEncoding);
  const lists = await readLists(options);
  for (const name of before.collections.filter((name) => !lists.has(name))) {
    const { entries, intents } = await readCollection(host.read, name);
    lists.set(name, { texts: entries.map(({ text }) => text), intents });
  }

  const files = new Map<string, string>();
  if (entries.length > 0) files.set(GLOSSARY_PATH, JSON.stringify({ format: GLOSSARY_FORMAT, entries }));
  const contents = { glossary: entries.length > 0, collections: [...lists.keys()] };
  files.set('manifest.json', JSON.stringify({ ...before, ...contents }, null, 2));
  // The texts are encoded as the new folder will read them: through its glossary, and not the source's.
  const read: Host['read'] = async (path, range) =>
    files.has(path) ? new TextEncoder().encode(files.get(path)) : host.read(path, range);
  const engine = createEngine({ ...host, read });
  const models = await engine.models();
  const encoded: [string, string][] = [];
  for (const [name, list] of lists) {
    const model = options.model ?? modelForMost(list.texts.map((text) => modelFor(models, [text]))).id;
    const session = await engine.session({ model, verify: false });
    encoded.push([collectionPath(name), await encodeList(session, list)]);
  }
  return new Map([...encoded, ...files]);
}

async function requireOurs(out: string): Promise<void> {
  const names = await readdir(out).catch((error) => (error.code === 'ENOENT' ? [] : undefined));
  const manifest = await readFile(join(out, 'manifest.json'), 'utf8').catch(() => '');
  if (names?.every((name) => name === DRAFT) || (manifest.includes('"models"') && manifest.includes('"collections"')))
    return;
  throw new KnowingError('invalid_field', `${out} is neither empty nor an earlier bundle. Name a new folder.`);
}

/** Every file is written aside before any is moved in, so that a full disk leaves an earlier bundle as it was. */
async function install(out: string, files: Map<string, string>, artifacts: string, copied: string[]): Promise<void> {
  const draft = join(out, DRAFT);
  const clear = (): Promise<void> => rm(draft, { recursive: true, force: true });
  try {
    await clear();
    const how = { recursive: true, dereference: true, mode: constants.COPYFILE_FICLONE };
    for (const folder of copied) await cp(join(artifacts, folder), join(draft, folder), how);
    const copies = copied.length > 0 ? await readdir(draft, { recursive: true }) : [];
    for (const [path, content] of files) {
      await mkdir(dirname(join(draft, path)), { recursive: true });
      await writeFile(join(draft, path), content, { flush: true });
    }
    for (const path of [...copies, ...files.keys()]) {
      const [from, to] = [join(draft, path), join(out, path)];
      await mkdir(dirname(to), { recursive: true });
      // The copy of a read-only folder would not let its files go.
      await ((await stat(from)).isDirectory() ? chmod(from, 0o755) : rename(from, to));
    }
  } finally {
    await clear();
  }
}

/** Writes a bundle to `out`, which is new, empty or an earlier bundle. Nothing is written until all is encoded. */
export async function writeBundle(out: string, options: BundleOptions): Promise<void> {
  const { artifacts = PACKAGE_ARTIFACTS, runtime } = options;
  await requireOurs(out);
  const files = await bundledFiles(await nodeHost({ artifacts, runtime }), options);
  const inPlace = (await realpath(out).catch(() => out)) === (await realpath(artifacts));
  const copied = inPlace ? [] : ['models', 'knowledge'];
  const written = [...copied, ...files.keys(), DRAFT].map((path) => join(out, path));
  await protectInputs({ ...inputsOf(options), ...(!inPlace && artifactsIn([artifacts])) }, { '--out': written });
  await install(out, files, artifacts, copied).catch((cause) => Promise.reject(unwritable(out, cause)));
}

/** The folder that a host should serve: its own, or a bundle of it that lasts as long as this process. */
export async function artifactsToServe(options: BundleOptions): Promise<string | undefined> {
  const { artifacts, glossary, glossaryEncoding, collection, faq, by } = options;
  if ((glossary ?? collection ?? faq) === undefined) return artifacts;
  const out = temporaryFolder('bundle');
  await writeBundle(out, { artifacts, glossary, glossaryEncoding, collection, faq, by });
  return out;
}
