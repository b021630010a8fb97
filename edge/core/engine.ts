import {
  type Catalogue,
  loadTokenizer,
  type ModelManifest,
  readCatalogue,
  readModelJson,
  readModelManifest,
} from './artifacts/model.ts';
import { KnowingError } from './errors.ts';
import { createGlossary, type Glossary, gloss } from './glossary/glossary.ts';
import type { Host } from './host.ts';
import type { Calibration } from './scorers/combiner.ts';
import { loadVerifier } from './scorers/entailment.ts';
import { loadKnowing } from './scorers/knowing.ts';
import { SPECIAL_TOKENS } from './scorers/pair-encoder.ts';
import type { Verifier, VerifierName } from './scorers/verifier.ts';
import { createSession, type Stages } from './session.ts';
import { readBundledGlossary, readCollection, requireVersion } from './tasks/bundle.ts';
import { acceptText } from './text/clean.ts';
import type { Tokenizer } from './text/tokenizer.ts';
import type { CheckOptions, Engine, ModelInfo, SessionOptions, StoredCollection } from './types.ts';

export interface EngineOptions {
  /** For a host that runs the verifier elsewhere. By default it is loaded beside the first stage. */
  openVerifier?: (name: VerifierName) => Promise<Verifier>;
}

/** Serves the models of one artifacts folder. Nothing is read until it is needed. */
export function createEngine(host: Host, options: EngineOptions = {}): Engine {
  const { modelIds, manifestOf, tokenizerOf, stagesFor, choose, glossaryFor, collections, collection } = createLoader(
    host,
    options,
  );
  return {
    models: async () => (await Promise.all((await modelIds()).map(manifestOf))).map(infoOf),
    async countTokens(texts, options = {}) {
      const manifest = await choose(options);
      const tokenizer = await tokenizerOf(manifest);
      const glossary = await glossaryFor(options);
      const count = (text: string): number => Math.min(tokenizer.encode(text).length + 2, manifest.max_tokens);
      return texts.map((text, index) => count(gloss(glossary, acceptText(text, `texts[${index}]`)).text));
    },
    session: async (options = {}) => createSession(await stagesFor(options), options),
    collections,
    collection,
  };
}

export interface Loader {
  modelIds(): Promise<string[]>;
  manifestOf(id: string): Promise<ModelManifest>;
  tokenizerOf(manifest: ModelManifest): Promise<Tokenizer>;
  /** The model that the options name, once they are found valid. */
  choose(options: CheckOptions): Promise<ModelManifest>;
  /** The options' glossary over the bundled one. An array is read once, so a changed glossary needs a new one. */
  glossaryFor(options: CheckOptions): Promise<Glossary>;
  stagesFor(options: SessionOptions): Promise<Stages>;
  collections(): Promise<string[]>;
  collection(name: string): Promise<StoredCollection>;
}

/** Loads each part once. A load that fails is forgotten, so the next call tries again. */
export function createLoader(host: Host, { openVerifier }: EngineOptions = {}): Loader {
  const loads = new Map<string, Promise<unknown>>();
  function once<T>(key: string, load: () => Promise<T>): Promise<T> {
    let loading = loads.get(key) as Promise<T> | undefined;
    if (!loading) {
      loading = load();
      loads.set(key, loading);
      loading.catch(() => loads.delete(key));
    }
    return loading;
  }

  // Two models that loaded at once would each hold their files twice, which an isolate has no room for.
  let loading: Promise<unknown> = Promise.resolve();
  function inTurn<T>(load: () => Promise<T>): Promise<T> {
    const loaded = loading.then(load);
    loading = loaded.catch(() => undefined);
    return loaded;
  }

  const catalogue = (): Promise<Catalogue> => once('catalogue', () => readCatalogue(host.read));
  const collections = async (): Promise<string[]> => (await catalogue()).collections;
  const modelIds = async (): Promise<string[]> => (await catalogue()).models;
  const manifestOf = (id: string): Promise<ModelManifest> =>
    once(`manifest ${id}`, () => readModelManifest(host.read, id));
  const tokenizerOf = (manifest: ModelManifest): Promise<Tokenizer> =>
    once(`tokenizer ${manifest.id}`, () => loadTokenizer(host.read, manifest));
  const verifierOf = (name: VerifierName): Promise<Verifier> =>
    once(`verifier ${name.id} ${name.version}`, () => openVerifier?.(name) ?? loadVerifier(host, name));

  async function choose(options: CheckOptions): Promise<ModelManifest> {
    validate(options);
    const ids = await modelIds();
    const { model = ids[0], version } = options;
    if (!ids.includes(model)) {
      throw new KnowingError(
        'unknown_model',
        `model ${JSON.stringify(model)} is unknown. Use one of: ${ids.join(', ')}.`,
      );
    }
    const manifest = await manifestOf(model);
    if (version !== undefined && version !== manifest.version) {
      const message = `version ${JSON.stringify(version)} of ${model} is not served. Pin ${manifest.version}, or none.`;
      throw new KnowingError('unknown_version', message);
    }
    return manifest;
  }

  const glossaries = new WeakMap<object, Glossary>();
  async function glossaryFor({ glossary: entries }: CheckOptions): Promise<Glossary> {
    const bundled = (await catalogue()).glossary
      ? await once('glossary', async () => createGlossary(await readBundledGlossary(host.read)))
      : [];
    if (entries === undefined) return bundled;
    const own = glossaries.get(entries) ?? createGlossary(entries);
    glossaries.set(entries, own);
    return [...own, ...bundled];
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
      requireVersion(
        name,
        stored,
        models.includes(stored.model) ? (await manifestOf(stored.model)).version : undefined,
      );
      return stored;
    });
  }

  async function stagesFor(options: SessionOptions): Promise<Stages> {
    const manifest = await choose(options);
    const glossary = await glossaryFor(options);
    const tokenizer = await tokenizerOf(manifest);
    const calibration = await once(`calibration ${manifest.id}`, () =>
      readModelJson<Calibration>(host.read, manifest, 'calibration.json'),
    );
    const startFirstStage = await once(`graphs ${manifest.id}`, () =>
      inTurn(() => loadKnowing(host, manifest, tokenizer)),
    );
    return {
      info: infoOf(manifest),
      tokenizer,
      specialTokens: SPECIAL_TOKENS[manifest.encoder],
      firstStage: startFirstStage(options),
      verifier: options.verify === false ? undefined : await verifierOf(manifest.verifier),
      calibration,
      glossary,
    };
  }

  return { modelIds, manifestOf, tokenizerOf, choose, glossaryFor, stagesFor, collections, collection };
}

function infoOf(manifest: ModelManifest): ModelInfo {
  const { id, version, language, threshold, max_tokens, token_cost, encoder, metrics, terms } = manifest;
  return { id, version, language, threshold, max_tokens, token_cost, encoder, metrics, terms };
}

function validate(options: CheckOptions): void {
  const { threshold } = options;
  if (threshold !== undefined && !(typeof threshold === 'number' && threshold >= 0 && threshold <= 1)) {
    throw new KnowingError('invalid_field', `threshold must be a number from 0 to 1, not ${threshold}.`);
  }
  for (const flag of ['verify', 'strict', 'explain'] as const) {
    if (options[flag] !== undefined && typeof options[flag] !== 'boolean') {
      throw new KnowingError('invalid_field', `${flag} must be true or false.`);
    }
  }
}
