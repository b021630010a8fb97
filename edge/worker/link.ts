// The public Worker's end of a link to a Worker that holds a model.

import { AsyncLocalStorage } from 'node:async_hooks';
import { chunk } from 'es-toolkit/array';
import type { ModelName } from '../core/artifacts/model.ts';
import { KnowingError } from '../core/errors.ts';
import type { Model } from '../core/models/family.ts';
import type { Verifier } from '../core/models/knowing/verifier.ts';
import { createOnce, type Once } from '../core/once.ts';
import type { Work } from '../core/work.ts';
import { type Calls, LINK_FORMAT, type ModelBinding, type Outcome, valueIn } from './link-calls.ts';
import { fromFormat1 } from './link-v1.ts';

/** A signal cannot cross a link, so this many items are the most that the other Worker does after an abort. */
const ITEMS_A_CALL = 16;

/**
 * Cloudflare allows a request 32 calls of a service binding, and de-duplication asks far more often. Calls of a
 * function that one such call returned belong to that call, so each request opens a model once.
 */
const opened = new AsyncLocalStorage<Once>();

/** Runs one request. */
export const withLinks = <T>(handle: () => T): T => opened.run(createOnce(), handle);

const onceARequest: Once = (key, load) => (opened.getStore() ?? createOnce())(key, load);

function failed({ id }: ModelName, cause: unknown): never {
  throw new KnowingError('artifact_unavailable', `The Worker that holds ${id} failed. Try again.`, { cause });
}

async function ask<T>(binding: ModelBinding, name: ModelName, call: (calls: Calls) => Promise<Outcome<T>>): Promise<T> {
  const opening = onceARequest(`open ${name.id}`, async () => {
    const answer = await binding.open(name, LINK_FORMAT);
    return answer.format === LINK_FORMAT ? answer : fromFormat1(answer, name);
  });
  return valueIn(await opening.then(call).catch((cause) => failed(name, cause)));
}

async function inCalls<In, Out>(
  name: ModelName,
  work: Work | undefined,
  items: readonly In[],
  call: (some: In[]) => Promise<Out[]>,
): Promise<Out[]> {
  const results: Out[] = [];
  for (const some of chunk(items, ITEMS_A_CALL)) {
    await work?.pause();
    results.push(...(await call(some).catch((cause) => failed(name, cause))));
  }
  return results;
}

export function linkedModel(binding: ModelBinding, name: ModelName): Model {
  return {
    count: (texts) => ask(binding, name, (calls) => calls.count(texts)),
    async start(options, work) {
      const scorer = await ask(binding, name, (calls) => calls.start(options));
      return {
        read: (pairs) => inCalls(name, work, pairs, (some) => scorer.read(some)),
        score: (readings, verify) => inCalls(name, work, readings, (some) => scorer.score(some, verify)),
        embed: (texts) => inCalls(name, work, texts, (some) => scorer.embed(some)),
      };
    },
  };
}

/** It is started at once, so that it loads or says why it cannot. */
export async function linkedVerifier(binding: ModelBinding, name: ModelName): Promise<Verifier> {
  const started = (): Promise<Verifier> =>
    onceARequest(`start ${name.id}`, () => ask(binding, name, (calls) => calls.startVerifier()));
  await started();
  return {
    async judge(pairs, work) {
      const verifier = await started();
      return inCalls(name, work, pairs, (some) => verifier.judge(some));
    },
  };
}
