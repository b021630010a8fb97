// The verifier's Worker. It answers the public Worker's service binding, and nothing over HTTP.
import { WorkerEntrypoint } from 'cloudflare:workers';
import { KnowingError } from '../core/errors.ts';
import { loadVerifier } from '../core/models/knowing/verifier.ts';
import type { Verifier, VerifierName } from '../core/models/v1/both-ways.ts';
import { keepInIsolate } from './host.ts';
import type { VerifierService } from './verifier-link.ts';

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

export class VerifierEntrypoint extends WorkerEntrypoint implements VerifierService {
  async open(name: VerifierName): ReturnType<VerifierService['open']> {
    try {
      const verifier = await resident((verifierOf) => verifierOf(name));
      return { judge: (pairs) => verifier.judge(pairs) };
    } catch (error) {
      if (error instanceof KnowingError) return { failure: error.message };
      throw error;
    }
  }
}

export default { fetch: (): Response => new Response(null, { status: 404 }) };
