import { AsyncLocalStorage } from 'node:async_hooks';
import type { ChineseService } from '../core/chinese/service.ts';
import { KnowingError } from '../core/errors.ts';

/** An error loses its class as it crosses a binding, so one that the owner can cure comes as a value. */
export type Outcome<T> = { value: T } | { failure: string };

type Remote<Method extends (...args: never[]) => Promise<unknown>> = (
  ...args: Parameters<Method>
) => Promise<Outcome<Awaited<ReturnType<Method>>>>;

type Calls = { [Name in keyof ChineseService]: Remote<ChineseService[Name]> };

/** What the Chinese Worker offers through its service binding. */
export interface ChineseBinding {
  open(): Promise<Calls>;
}

/** As with the verifier, a request calls the binding once, and after that only the functions that it returned. */
const opened = new AsyncLocalStorage<{ calls?: Promise<Calls> }>();

/** Runs one request. */
export function withChineseCalls<T>(handle: () => T): T {
  return opened.run({}, handle);
}

function failed(cause: unknown): never {
  throw new KnowingError('artifact_unavailable', 'The Chinese Worker failed. Try again.', { cause });
}

/** The Chinese models behind a service binding, or nothing for a deployment without one. */
export function remoteChinese(binding: ChineseBinding | undefined): ChineseService | undefined {
  async function ask<T>(call: (calls: Calls) => Promise<Outcome<T>>): Promise<T> {
    const request = opened.getStore() ?? {};
    request.calls ??= (binding as ChineseBinding).open();
    const outcome = await request.calls.then(call).catch(failed);
    if ('failure' in outcome) throw new KnowingError('artifact_unavailable', outcome.failure);
    return outcome.value;
  }
  return (
    binding && {
      count: (model, texts) => ask((calls) => calls.count(model, texts)),
      async start(model, keepTokens) {
        const scorer = await ask((calls) => calls.start(model, keepTokens));
        return {
          score: (pairs) => scorer.score(pairs).catch(failed),
          embed: (texts) => scorer.embed(texts).catch(failed),
        };
      },
    }
  );
}
