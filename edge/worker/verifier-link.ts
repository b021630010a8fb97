import { KnowingError } from '../core/errors.ts';
import type { Judgement, Verifier, VerifierName } from '../core/scorers/verifier.ts';
import type { Pair } from '../core/types.ts';
import type { Fetcher } from './assets.ts';

/** The two Workers are deployed one after the other, so each must know the other's messages by their format. */
export const VERIFIER_PATH = '/v1/judge';

export interface JudgeRequest {
  /** Every call names the verifier, because any call may reach a cold isolate. */
  name: VerifierName;
  pairs: readonly Pair[];
}

async function judge(service: Fetcher, request: JudgeRequest): Promise<Judgement[]> {
  const init = { method: 'POST', body: JSON.stringify(request) };
  const response = await service.fetch(`https://verifier.invalid${VERIFIER_PATH}`, init).catch(() => undefined);
  if (response?.ok) return response.json();
  const problem = await response?.json().catch(() => undefined);
  const message =
    problem?.code === 'artifact_unavailable' ? problem.detail : "The verifier's Worker failed. Try again.";
  throw new KnowingError('artifact_unavailable', message);
}

/** The verifier behind a service binding. It is asked for nothing at once, so that it loads or says why it cannot. */
export async function openRemoteVerifier(service: Fetcher, name: VerifierName): Promise<Verifier> {
  await judge(service, { name, pairs: [] });
  return { judge: (pairs) => judge(service, { name, pairs }) };
}
