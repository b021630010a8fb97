import { AsyncLocalStorage } from 'node:async_hooks';
import { KnowingError } from '../core/errors.ts';
import type { Verifier, VerifierName } from '../core/models/v1/both-ways.ts';

type Judge = Verifier['judge'];

/** What the verifier's Worker offers through its service binding. */
export interface VerifierService {
  /** Loads the verifier if this isolate has not, and gives a function that runs it, or the reason why it cannot. */
  open(name: VerifierName): Promise<{ judge: Judge } | { failure: string }>;
}

/**
 * Cloudflare allows a request 32 calls of a service binding, and de-duplication asks the verifier far more often.
 * Calls of a function that one such call returned belong to that call, so each request opens the verifier once.
 */
const opened = new AsyncLocalStorage<Map<string, Promise<Judge>>>();

/** Runs one request. */
export function withVerifierCalls<T>(handle: () => T): T {
  return opened.run(new Map(), handle);
}

function failed(cause: unknown): never {
  throw new KnowingError('artifact_unavailable', "The verifier's Worker failed. Try again.", { cause });
}

async function open(service: VerifierService, name: VerifierName): Promise<Judge> {
  const outcome = await service.open(name).catch(failed);
  if ('failure' in outcome) throw new KnowingError('artifact_unavailable', outcome.failure);
  return (pairs) => outcome.judge(pairs).catch(failed);
}

function openForRequest(service: VerifierService, name: VerifierName): Promise<Judge> {
  const calls = opened.getStore();
  const judge = calls?.get(name.id) ?? open(service, name);
  calls?.set(name.id, judge);
  return judge;
}

/** The verifier behind a service binding. It is opened at once, so that it loads or says why it cannot. */
export async function openRemoteVerifier(service: VerifierService, name: VerifierName): Promise<Verifier> {
  await openForRequest(service, name);
  return { judge: async (pairs) => (await openForRequest(service, name))(pairs) };
}
