import { type Catalogue, infoOf, readCatalogue, readModelManifest, type ServedManifest } from './artifacts/model.ts';
import { KnowingError } from './errors.ts';
import type { Host } from './host.ts';
import { createGlossary, type Glossary } from './knowledge/glossary/glossary.ts';
import { type ContextOptions, createModelContext } from './models/context.ts';
import { familyOf } from './models/families.ts';
import type { Model } from './models/family.ts';
import { modelFor, readersOf } from './models/language.ts';
import { createOnce } from './once.ts';
import { acceptOnce, prepareText } from './prepare.ts';
import { createSession, type Served } from './session.ts';
import { readBundledGlossary, readCollection, requireVersion } from './tasks/bundle.ts';
import { IGNORABLE } from './text/said/noise.ts';
import type { CheckOptions, Engine, Session, SessionOptions, StoredCollection } from './types.ts';
import { createWork, mapWithPauses } from './work.ts';

export interface EngineOptions extends ContextOptions {
  /** For a host that runs elsewhere the models for which it lacks something. Gives none for one that it cannot reach. */
  openLinked?: (manifest: ServedManifest) => Model | undefined;
  /** Whether a model fits here beside the others. By default any does. */
  hasRoomFor?: (manifest: ServedManifest) => boolean;
}

/** Serves the models of one artifacts folder. Nothing is read until it is needed, and then once. */
export function createEngine(host: Host, engineOptions: EngineOptions = {}): Engine {
  const { openLinked, hasRoomFor = () => true } = engineOptions;
  const context = createModelContext(host, engineOptions);
  const once = createOnce();

  const catalogue = (): Promise<Catalogue> => once('catalogue', () => readCatalogue(host.read));
  const manifestOf = (id: string): Promise<ServedManifest> =>
    once(`manifest ${id}`, () => readModelManifest(host.read, id));
  const manifests = async (): Promise<ServedManifest[]> => Promise.all((await catalogue()).models.map(manifestOf));
  const lacking = (manifest: ServedManifest): string | undefined =>
    hasRoomFor(manifest) ? familyOf(manifest).lacks?.(host) : 'a binding to a Worker of its own';
  const runnable = async (): Promise<ServedManifest[]> =>
    (await manifests()).filter((manifest) => !lacking(manifest) || openLinked?.(manifest));

  const serve = (manifest: ServedManifest): Promise<Served> =>
    once(`model ${manifest.id}`, async () => {
      const lack = lacking(manifest);
      const model = lack ? openLinked?.(manifest) : familyOf(manifest).open(manifest, context);
      if (!model)
        throw new KnowingError('unknown_model', `${manifest.id} needs ${lack}, which this host does not have.`);
      return { info: infoOf(manifest), manifest, model };
    });

  /** A version alone names the model that has it, since a caller who names no model may be answered by several. */
  async function defaultFor(version: string | undefined): Promise<string> {
    const [first] = (await catalogue()).models;
    if (version === undefined || version === (await manifestOf(first)).version) return first;
    return (await manifests()).find((manifest) => manifest.version === version)?.id ?? first;
  }

  /** The model that the options name, or else the default. */
  async function named(options: CheckOptions): Promise<Served> {
    validate(options);
    const ids = (await catalogue()).models;
    const { version, model = await defaultFor(version) } = options;
    if (!ids.includes(model)) {
      const message = `model ${JSON.stringify(model)} is unknown. Use one of: ${ids.join(', ')}.`;
      throw new KnowingError('unknown_model', message);
    }
    const manifest = await manifestOf(model);
    if (version !== undefined && version !== manifest.version) {
      const message = `version ${JSON.stringify(version)} of ${model} is not served. Pin ${manifest.version}, or none.`;
      throw new KnowingError('unknown_version', message);
    }
    return serve(manifest);
  }

  const glossaries = new WeakMap<object, Glossary>();
  /** The options' glossary over the bundled one. An array is read once, so a changed glossary needs a new one. */
  async function glossaryFor({ glossary: entries }: CheckOptions): Promise<Glossary> {
    const bundled = (await catalogue()).glossary
      ? await once('glossary', async () => createGlossary(await readBundledGlossary(host.read)))
      : [];
    if (entries === undefined) return bundled;
    const own = glossaries.get(entries) ?? createGlossary(entries);
    glossaries.set(entries, own);
    return [...own, ...bundled];
  }

  async function session(options: SessionOptions = {}): Promise<Session> {
    const first = await named(options);
    const work = createWork(host, options);
    const isNamed = options.model !== undefined || options.version !== undefined;
    async function choose(texts: readonly string[]): Promise<Served> {
      if (isNamed || readersOf([first.info], texts, work.memo).length > 0) return first;
      const { id } = modelFor((await runnable()).map(infoOf), texts, work.memo);
      return serve(await manifestOf(id));
    }
    const parts = { first, choose, glossary: await glossaryFor(options), work, pairsAtOnce: host.pairsAtOnce };
    return createSession({ ...parts, named: ({ id, version }) => named({ model: id, version }) }, options);
  }

  async function countTokens(texts: readonly string[], options: SessionOptions = {}): Promise<number[]> {
    const { model, info, manifest } = await named(options);
    const glossary = await glossaryFor(options);
    const work = createWork(host, options);
    const glossed = await mapWithPauses(work, texts, (text, index) => {
      acceptOnce(work.memo, text, `texts[${index}]`);
      return prepareText({ memo: work.memo, glossary, ignore: options.ignore }, manifest.format, text);
    });
    return (await model.count(glossed, work)).map((length) => Math.min(length, info.max_tokens));
  }

  async function collection(name: string): Promise<StoredCollection> {
    const { models, collections } = await catalogue();
    if (!collections.includes(name)) {
      const cure =
        collections.length > 0 ? `Use one of: ${collections.join(', ')}` : 'None is bundled with these models';
      throw new KnowingError('invalid_field', `There is no collection ${JSON.stringify(name)}. ${cure}.`);
    }
    return once(`collection ${name}`, async () => {
      const stored = await readCollection(host.read, name);
      const served = models.includes(stored.model) ? await manifestOf(stored.model) : undefined;
      requireVersion(name, stored, served?.version);
      return stored;
    });
  }

  return {
    models: async () => (await runnable()).map(infoOf),
    countTokens,
    session,
    collections: async () => (await catalogue()).collections,
    collection,
  };
}

function validate(options: CheckOptions): void {
  const { threshold, ignore = [] } = options;
  if (!Array.isArray(ignore) || !ignore.every((kind) => IGNORABLE.includes(kind))) {
    throw new KnowingError('invalid_field', `ignore must be a list of any of: ${IGNORABLE.join(', ')}.`);
  }
  if (threshold !== undefined && !(typeof threshold === 'number' && threshold >= 0 && threshold <= 1)) {
    throw new KnowingError('invalid_field', `threshold must be a number from 0 to 1, not ${threshold}.`);
  }
  for (const flag of ['verify', 'strict', 'explain'] as const) {
    if (options[flag] !== undefined && typeof options[flag] !== 'boolean') {
      throw new KnowingError('invalid_field', `${flag} must be true or false.`);
    }
  }
}
