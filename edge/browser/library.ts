// knowing/browser: the model on the visitor's own device.
import { optionsOf } from '../core/options.ts';
import type { Faq, FaqEntry, FaqMatch } from '../core/tasks/faq.ts';
import { acceptText } from '../core/text/clean.ts';
import type { CheckOptions, Evidence, GlossaryEntry, ModelInfo, Pair, Verdict, Warning } from '../core/types.ts';
import { type Link, startWorker } from './link.ts';
import { BrowserError, type BrowserErrorCode, type LoadProgress, type Runtime, type Setup } from './messages.ts';

export type {
  BrowserErrorCode,
  CheckOptions,
  Evidence,
  Faq,
  FaqEntry,
  FaqMatch,
  GlossaryEntry,
  LoadProgress,
  ModelInfo,
  Pair,
  Runtime,
  Verdict,
  Warning,
};
export { BrowserError };

/** Where the files are and what runs them, and the defaults of every call. */
export interface LoadOptions extends CheckOptions {
  /** A Knowing server, or a copy of its `/artifacts/` and `/playground/`. Defaults to where this module came from. */
  url?: string | URL;
  /** The artifacts folder, where it is not below `url`. */
  artifacts?: string | URL;
  /** The folder with the `.wasm.gz` files of `dist/playground`, where it is not below `url`. */
  runtimes?: string | URL;
  /** For a server that needs a key. Whoever can open the page can read it. */
  key?: string;
  /** Defaults to WebGPU where it works, and WASM otherwise. */
  runtime?: Runtime;
  /** Has ONNX Runtime write to the console how it loads and runs each graph, and where it puts each node. */
  verbose?: boolean;
  onProgress?(progress: LoadProgress): void;
  /** Stops the load. What has been downloaded stays cached. */
  signal?: AbortSignal;
}

export interface CallOptions extends CheckOptions {
  /** Stops the work, and rejects the call with the signal's reason. */
  signal?: AbortSignal;
}

/** What makes a result look like the HTTP API's. */
export interface Served {
  id: string;
  served_by: 'browser';
}

export type PairInput = Pair | readonly [text_a: string, text_b: string];

export interface Knowing {
  readonly runtime: Runtime;
  /** Why it is not WebGPU, when no runtime was asked for. */
  readonly whyNotWebGpu?: string;
  readonly model: ModelInfo;
  /** All that may answer. One for other languages is downloaded when a text first needs it, unless `model` is given. */
  readonly models: ModelInfo[];
  /** Whether two texts mean the same. */
  check(a: string, b: string, options?: CallOptions): Promise<Verdict & Served>;
  /** Verdicts in order, for any number of pairs. Every text is validated before any is scored. */
  checkMany(pairs: readonly PairInput[], options?: CallOptions): Promise<(Verdict & Served)[]>;
  /** Fits a classifier to an FAQ. Its `threshold` is a confidence, so the one given to `load` does not apply. */
  faq(
    entries: readonly FaqEntry[],
    options?: Omit<CheckOptions, 'strict' | 'explain'>,
  ): Promise<Faq<FaqMatch & Served>>;
  /** Ends the web worker and frees its memory. */
  close(): void;
}

/** A busy worker hears nothing, so a signal takes effect between two calls. */
const PAIRS_A_CALL = 16;

function folderUrl(address: string | URL, base: string): string {
  if (!URL.canParse(address, base)) throw new BrowserError('invalid_field', `"${address}" is not a URL.`);
  const { origin, pathname } = new URL(address, base);
  return origin + pathname.replace(/\/?$/, '/');
}

/** On a server and in the package alike, the runtimes lie beside this module and the artifacts two folders up. */
function locate({ url, artifacts, runtimes }: LoadOptions): Pick<Setup, 'artifacts' | 'runtimes'> {
  const here = (path: string): string => folderUrl(path, import.meta.url ?? document.baseURI);
  const given = (address?: string | URL): string | undefined => address && folderUrl(address, document.baseURI);
  const server = given(url);
  return {
    artifacts: given(artifacts) ?? (server ? `${server}artifacts/` : here('../../artifacts')),
    runtimes: given(runtimes) ?? (server ? `${server}playground/` : here('.')),
  };
}

function acceptPairs(pairs: readonly PairInput[]): Pair[] {
  if (!Array.isArray(pairs)) throw new BrowserError('invalid_field', 'pairs must be an array.');
  return Array.from(pairs, (pair, index) => {
    const [text_a, text_b] = Array.isArray(pair) ? pair : [pair?.text_a, pair?.text_b];
    try {
      for (const [name, text] of Object.entries({ text_a, text_b })) {
        acceptText(text, pairs.length > 1 ? `pairs[${index}].${name}` : name);
      }
    } catch (error) {
      throw new BrowserError('invalid_field', (error as Error).message);
    }
    return { text_a, text_b };
  });
}

function methodsOf(link: Link, defaults: CheckOptions): Pick<Knowing, 'check' | 'checkMany' | 'faq' | 'close'> {
  const unused = new FinalizationRegistry((id: string) => link.call('dropFaq', id).catch(() => undefined));
  async function faq(entries: readonly FaqEntry[], options: CheckOptions = {}): Promise<Faq<FaqMatch & Served>> {
    const id = crypto.randomUUID();
    await link.call('fitFaq', id, entries, { ...optionsOf(options, defaults), threshold: options.threshold });
    const match: Faq<FaqMatch & Served>['match'] = async (text, { signal, ...call } = {}) => {
      signal?.throwIfAborted();
      const result = await link.call('matchFaq', id, text, call);
      signal?.throwIfAborted();
      return { id: crypto.randomUUID(), ...result, served_by: 'browser' };
    };
    unused.register(match, id);
    return { match };
  }
  async function checkMany(pairs: readonly PairInput[], options: CallOptions = {}): Promise<(Verdict & Served)[]> {
    const accepted = acceptPairs(pairs);
    const verdicts: Verdict[] = [];
    for (let start = 0; start < accepted.length; start += PAIRS_A_CALL) {
      options.signal?.throwIfAborted();
      const part = accepted.slice(start, start + PAIRS_A_CALL);
      verdicts.push(...(await link.call('checkMany', part, optionsOf(options, defaults))));
    }
    options.signal?.throwIfAborted();
    return verdicts.map((verdict) => ({ id: crypto.randomUUID(), ...verdict, served_by: 'browser' }));
  }
  return {
    check: async (a, b, options) => (await checkMany([[a, b]], options))[0],
    checkMany,
    faq,
    close: () => link.close(new BrowserError('runtime_failed', 'This model has been closed. Call load() again.')),
  };
}

async function loadOn(runtime: Runtime, options: LoadOptions): Promise<Knowing> {
  const { key, verbose, signal, onProgress } = options;
  signal?.throwIfAborted();
  const setup = { ...locate(options), key, runtime, verbose, defaults: structuredClone(optionsOf(options)) };
  const link = startWorker(onProgress);
  const stop = (): void => link.close(signal?.reason);
  signal?.addEventListener('abort', stop);
  try {
    return { runtime, ...(await link.call('load', setup)), ...methodsOf(link, setup.defaults) };
  } catch (error) {
    link.close(error);
    throw error;
  } finally {
    signal?.removeEventListener('abort', stop);
  }
}

async function loadOnWebGpu(options: LoadOptions): Promise<Knowing> {
  const { gpu } = navigator as { gpu?: { requestAdapter(): Promise<unknown> } };
  if (await gpu?.requestAdapter().catch(() => null)) return loadOn('webgpu', options);
  throw new BrowserError('runtime_failed', 'This browser has no WebGPU.');
}

/**
 * Downloads the model, or reads it from the browser's cache, and starts it in a web worker.
 * No text is ever sent anywhere. The server can tell only that some text needed the model for other languages.
 *
 * @example
 * const knowing = await load({ url: 'https://knowing.example.com' });
 * const { paraphrase, score } = await knowing.check('Turn on the alarm.', 'Switch the alarm on.');
 */
export async function load(options: LoadOptions = {}): Promise<Knowing> {
  if (typeof document === 'undefined') {
    throw new BrowserError('runtime_failed', "knowing/browser runs in a page. In Node, import 'knowing'.");
  }
  if (!isSecureContext) {
    throw new BrowserError('runtime_failed', 'Browsers run the model only on a page from HTTPS or from localhost.');
  }
  const { runtime } = options;
  if (runtime === 'wasm') return loadOn('wasm', options);
  if (runtime === 'webgpu') return loadOnWebGpu(options);
  if (runtime !== undefined) {
    throw new BrowserError('invalid_field', `runtime must be "webgpu" or "wasm", not ${JSON.stringify(runtime)}.`);
  }
  return loadOnWebGpu(options).catch(async (error) => {
    if (!(error instanceof BrowserError && error.code === 'runtime_failed')) throw error;
    return { ...(await loadOn('wasm', options)), whyNotWebGpu: error.message };
  });
}
