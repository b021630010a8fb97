// What the adapters share: a cache that is opened when it is first needed, and whose failures cost only a miss.
import { digest, type Message } from '../cache/prompt.ts';
import { type Cache, type CacheOptions, load, type SetOptions } from '../library.ts';

/** An open cache, or the options with which to open one. */
export type CacheSource = Cache | CacheOptions;

export interface AdapterOptions extends SetOptions {
  /** Told when the cache fails. The model then answers. By default it emits a warning. */
  onError?: (error: Error) => void;
}

export interface Request {
  /** All that decides the answer besides the messages. Only its digest is stored, since it may hold a key. */
  settings: unknown;
  messages: readonly Message[];
}

export interface Answers<Answer> {
  get(request: () => Request): Promise<Answer | undefined>;
  /** A tool acts on its arguments, which often quote the prompt, so only an exact repeat gets a call of one. */
  set(request: () => Request, answer: Answer, callsTools: boolean): Promise<void>;
}

export function answersIn<Answer>(source: CacheSource & AdapterOptions, given: AdapterOptions): Answers<Answer> {
  const { onError = process.emitWarning, scope, ttl, exact }: AdapterOptions = { ...source, ...given };
  let opening = 'get' in source ? Promise.resolve(source) : undefined;

  async function using<T>(
    request: () => Request,
    use: (cache: Cache, prompt: Message[]) => Promise<T>,
  ): Promise<T | undefined> {
    try {
      const { settings, messages } = request();
      opening ??= load().then((knowing) => knowing.cache(source as CacheOptions));
      const cache = await opening.catch((error) => {
        opening = undefined;
        throw error;
      });
      return await use(cache, [{ role: 'settings', content: digest(settings, 'settings') }, ...messages]);
    } catch (error) {
      onError(error as Error);
      return undefined;
    }
  }

  return {
    get: (request) =>
      using(request, async (cache, prompt) => (await cache.get(prompt, { scope, exact }))?.value as Answer),
    set: (request, answer, callsTools) =>
      using(request, (cache, prompt) => cache.set(prompt, answer, { scope, ttl, exact: callsTools || exact })),
  };
}
