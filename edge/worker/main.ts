// The public Worker.
import { env, waitUntil } from 'cloudflare:workers';
import { createCapacity } from '../api/access/capacity.ts';
import { createApp } from '../api/app.ts';
import type { Deployment } from '../api/deployment.ts';
import { createBreaker } from '../api/origin/breaker.ts';
import { Problem, problemResponse } from '../api/problem.ts';
import { expire } from '../api/records/expiry.ts';
import type { ServedManifest } from '../core/artifacts/model.ts';
import { createEngine } from '../core/engine.ts';
import type { Engine } from '../core/types.ts';
import { REQUEST_DEADLINE_MS, within } from './deadline.ts';
import { keepInIsolate } from './host.ts';
import { linkedModel, linkedVerifier, withLinks } from './link.ts';
import type { ModelBinding } from './link-calls.ts';
import { playground } from './playground.ts';
import { readSettings } from './settings.ts';

/** An isolate has one thread: this is four requests of 2,000 verified tokens, or some hundreds of short pairs. */
const COST_IN_FLIGHT = 40_000;
/** A body takes several times its size once it is parsed. */
const BODY_BYTES_IN_FLIGHT = 8 * 1024 * 1024;

/** The binding of the Worker that holds a model which does not fit in this one. Without it, the model is not offered. */
function workerOf({ kind, languages = [] }: ServedManifest): string | undefined {
  if (kind === 'bimpm') return 'CHINESE';
  return languages.length > 1 ? 'MULTI' : undefined;
}

const resident = keepInIsolate((host) =>
  createEngine(host, {
    openVerifier: (name) => linkedVerifier(env.VERIFIER as ModelBinding, name),
    hasRoomFor: (manifest) => workerOf(manifest) === undefined,
    openLinked(manifest) {
      const binding = env[workerOf(manifest) ?? ''] as ModelBinding | undefined;
      return binding && linkedModel(binding, { id: manifest.id, version: manifest.version });
    },
  }),
);

const engine: Engine = {
  models: () => resident((kept) => kept.models()),
  countTokens: (texts, options) => resident((kept) => kept.countTokens(texts, options)),
  session: (options) => resident((kept) => kept.session(options)),
  collections: () => resident((kept) => kept.collections()),
  collection: (name) => resident((kept) => kept.collection(name)),
};

const app = createApp();
const breaker = createBreaker();
const isolate = {
  place: 'edge',
  device: 'wasm',
  engine,
  playground,
  work: createCapacity(COST_IN_FLIGHT, REQUEST_DEADLINE_MS),
  bodies: createCapacity(BODY_BYTES_IN_FLIGHT, REQUEST_DEADLINE_MS),
  log: (entry) => console.log(JSON.stringify(entry)),
  waitUntil,
} satisfies Partial<Deployment>;

function tooSlow(): Response {
  const response = problemResponse(new Problem('overloaded', 'The request took too long. Try again, or split it.'));
  response.headers.set('Access-Control-Allow-Origin', '*');
  return response;
}

export default {
  fetch(request: Request, bindings: unknown): Promise<Response> {
    const deployment: Deployment = {
      ...isolate,
      settings: () => readSettings(bindings, breaker),
      address: request.headers.get('CF-Connecting-IP') ?? undefined,
      release: env.RELEASE as string | undefined,
    };
    const response = withLinks(async () => app.fetch(request, deployment));
    // When the client leaves, the request must still finish what others wait for and give back its leases.
    waitUntil(response);
    return within(REQUEST_DEADLINE_MS, response, tooSlow);
  },

  async scheduled(_: unknown, bindings: unknown): Promise<void> {
    const { records } = readSettings(bindings, breaker);
    if (records) await expire(records);
  },
};
