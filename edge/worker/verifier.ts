// The verifier's Worker. Only the public Worker's service binding reaches it.
import { waitUntil } from 'cloudflare:workers';
import { describeFailure } from '../api/log.ts';
import { asProblem, Problem, problemResponse } from '../api/problem.ts';
import { loadVerifier } from '../core/scorers/entailment.ts';
import type { Verifier, VerifierName } from '../core/scorers/verifier.ts';
import { keepInIsolate } from './host.ts';
import { type JudgeRequest, VERIFIER_PATH } from './verifier-link.ts';

const resident = keepInIsolate((host) => {
  const loads = new Map<string, Promise<Verifier>>();
  return (name: VerifierName): Promise<Verifier> => {
    const key = `${name.id} ${name.version}`;
    const loading = loads.get(key) ?? loadVerifier(host, name);
    loads.set(key, loading);
    loading.catch(() => loads.delete(key));
    return loading;
  };
});

async function answer(request: Request): Promise<Response> {
  if (request.method !== 'POST' || new URL(request.url).pathname !== VERIFIER_PATH) {
    throw new Problem('not_found', 'There is no such route.');
  }
  const { name, pairs }: JudgeRequest = await request.json();
  const verifier = await resident((verifierOf) => verifierOf(name));
  return Response.json(await verifier.judge(pairs));
}

function refuse(error: unknown): Response {
  const problem = asProblem(error);
  if (problem.code === 'internal_error') console.log(JSON.stringify({ level: 'error', error: describeFailure(error) }));
  return problemResponse(problem);
}

export default {
  fetch(request: Request): Promise<Response> {
    const response = answer(request).catch(refuse);
    waitUntil(response);
    return response;
  },
};
