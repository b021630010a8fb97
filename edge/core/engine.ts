import {
  type BimpmManifest,
  type Catalogue,
  loadTokenizer,
  type ModelManifest,
  readCatalogue,
  readModelJson,
  readModelManifest,
  requireKnowing,
  type ServedManifest,
} from './artifacts/model.ts';
import { type ChineseService, createChineseService, type ModelName } from './chinese/service.ts';
import { createChineseSession } from './chinese/session.ts';
import { KnowingError } from './errors.ts';
import type { Host } from './host.ts';
import { createGlossary, type Glossary } from './knowledge/glossary/glossary.ts';
import { loadKnowing } from './models/knowing/first-stage.ts';
import { SPECIAL_TOKENS } from './models/knowing/pair-encoder.ts';
import { loadVerifier } from './models/knowing/verifier.ts';
import type { Verifier, VerifierName } from './models/v1/both-ways.ts';
import type { Calibration } from './models/v1/combiner.ts';
import { createOnce } from './once.ts';
import { routedSession } from './routed-session.ts';
import { acceptTexts, createSession, type Stages } from './session.ts';
import { readBundledGlossary, readCollection, requireVersion } from './tasks/bundle.ts';
import type { Tokenizer } from './text/tokenizer.ts';
import type { CheckOptions, Engine, ModelInfo, Session, SessionOptions, StoredCollection } from './types.ts';

export interface EngineOptions {
  /** For a host that runs the verifier elsewhere. By default it is loaded beside the first stage. */
  openVerifier?: (name: VerifierName) => Promise<Verifier>;
  /** For a host that runs Chinese models elsewhere. By default they run here, if the host has a segmenter. */
  chinese?: ChineseService;
  /** How many tokens' encodings outlast a session. A server keeps none, since its speed would tell of others' texts. */
  sharedTokens?: number;
}

/** Serves the models of one artifacts folder. Nothing is read until it is needed. */
export function createEngine(host: Host, options: EngineOptions = {}): Engine {
  const loader = createLoader(host, options);
  const { manifests, tokenizerOf, stagesFor, choose, glossaryFor, collections, collection } = loader;
  const chinese = options.chinese ?? (host.segmenter && createChineseService(host, host.segmenter));

  function chineseFor({ id }: BimpmManifest): ChineseService {
    if (chinese) return chinese;
    throw new KnowingError('unknown_model', `${id} needs Jieba, which this host does not have. See docs/chinese.md.`);
  }

  async function sessionOf(options: SessionOptions): Promise<Session> {
    const manifest = await choose(options);
    if (manifest.kind === 'knowing') return createSession(await stagesFor(options), options);
    const glossary = await glossaryFor(options);
    const scorer = await chineseFor(manifest).start(nameOf(manifest), options.keepTokens);
    return createChineseSession(infoOf(manifest), scorer, glossary, options);
  }

  async function sessionIn(language: string, options: SessionOptions): Promise<Session | undefined> {
    const model = (await manifests()).find((manifest) => manifest.language === language)?.id;
    return model === undefined ? undefined : sessionOf({ ...options, model });
  }

  async function lengthsOf(manifest: ServedManifest, texts: string[]): Promise<number[]> {
    if (manifest.kind === 'bimpm') return chineseFor(manifest).count(nameOf(manifest), texts);
    const tokenizer = await tokenizerOf(manifest);
    return texts.map((text) => tokenizer.encode(text).length + 2);
  }

  return {
    models: async () => (await manifests()).filter(({ kind }) => chinese || kind !== 'bimpm').map(infoOf),
    async countTokens(texts, options = {}) {
      const manifest = await choose(options);
      const lengths = await lengthsOf(manifest, acceptTexts(texts, await glossaryFor(options)));
      return lengths.map((length) => Math.min(length, manifest.max_tokens));
    },
    async session(options = {}) {
      const session = await sessionOf(options);
      const isOpen = options.model === undefined && options.version === undefined;
      return isOpen && chinese ? routedSession(session, (language) => sessionIn(language, options)) : session;
    },
    collections,
    collection,
  };
}

const nameOf = ({ id, version }: BimpmManifest): ModelName => ({ id, version });

export interface Loader {
  /** Of the catalogue's models, in its order. */
  manifests(): Promise<ServedManifest[]>;
  tokenizerOf(manifest: ModelManifest): Promise<Tokenizer>;
  /** The model that the options name, once they are found valid. */
  choose(options: CheckOptions): Promise<ServedManifest>;
  /** The options' glossary over the bundled one. An array is read once, so a changed glossary needs a new one. */
  glossaryFor(options: CheckOptions): Promise<Glossary>;
  /** Of a Knowing model. */
  stagesFor(options: SessionOptions): Promise<Stages>;
  collections(): Promise<string[]>;
  collection(name: string): Promise<StoredCollection>;
}

/** Loads each part once. A load that fails is forgotten, so the next call tries again. */
export function createLoader(host: Host, { openVerifier, sharedTokens }: EngineOptions = {}): Loader {
  const once = createOnce();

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
  const manifestOf = (id: string): Promise<ServedManifest> =>
    once(`manifest ${id}`, () => readModelManifest(host.read, id));
  const manifests = async (): Promise<ServedManifest[]> => Promise.all((await modelIds()).map(manifestOf));
  const tokenizerOf = (manifest: ModelManifest): Promise<Tokenizer> =>
    once(`tokenizer ${manifest.id}`, () => loadTokenizer(host.read, manifest));
  const verifierOf = (name: VerifierName): Promise<Verifier> =>
    once(`verifier ${name.id} ${name.version}`, () => openVerifier?.(name) ?? loadVerifier(host, name));

  /** A version alone names the model that has it, since a caller who names no model may be answered by several. */
  async function defaultFor(version: string | undefined): Promise<string> {
    const [first] = await modelIds();
    if (version === undefined || version === (await manifestOf(first)).version) return first;
    return (await manifests()).find((manifest) => manifest.version === version)?.id ?? first;
  }

  async function choose(options: CheckOptions): Promise<ServedManifest> {
    validate(options);
    const ids = await modelIds();
    const { version, model = await defaultFor(version) } = options;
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
    const manifest = requireKnowing(await choose(options));
    const glossary = await glossaryFor(options);
    const tokenizer = await tokenizerOf(manifest);
    const calibration = await once(`calibration ${manifest.id}`, () =>
      readModelJson<Calibration>(host.read, manifest, 'calibration.json'),
    );
    const startFirstStage = await once(`graphs ${manifest.id}`, () =>
      inTurn(() => loadKnowing(host, manifest, tokenizer, sharedTokens)),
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

  return { manifests, tokenizerOf, choose, glossaryFor, stagesFor, collections, collection };
}

function infoOf(manifest: ServedManifest): ModelInfo {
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
