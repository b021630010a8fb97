// What is asked of a server that has the fixtures' bundle and keys.

import { fixture } from './checkout.ts';
import { PAIRS } from './pairs.ts';

/** Made up for the fixtures: they open nothing else. */
export const KEYS = { owner: 'kn_owner-of-the-fixtures', shop: 'kn_shop-of-the-fixtures' };
export const KEY_FILE = fixture('keys.list.json');

const arms = ['first', 'second'].map((name) => ({ name, model: 'knowing-bert' }));
const VARS = {
  EXPERIMENT: 'twins',
  EXPERIMENTS: JSON.stringify({ twins: { arms, salt: '1' } }),
  STORE_TEXTS: 'true',
  // The fixture's rows must not expire.
  RETENTION_DAYS: '36500',
};

export const workerFlags = (artifacts, state) => [
  ...['--artifacts', artifacts, '--state', state, '--keys', KEY_FILE],
  ...Object.entries(VARS).flatMap(([name, value]) => ['--var', `${name}=${value}`]),
];

export async function ask(url, path, body, { key = KEYS.shop, id = 'a-request' } = {}) {
  const response = await fetch(url + path, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { Authorization: `Bearer ${key}`, 'Content-Type': 'application/json', 'X-Request-Id': id },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });
  const [type] = response.headers.get('Content-Type')?.split(';') ?? [null];
  const text = await response.text();
  const named = ['X-Request-Id', 'X-Knowing-Release', 'WWW-Authenticate'].filter((name) => response.headers.has(name));
  const headers = Object.fromEntries(named.map((name) => [name, response.headers.get(name)]));
  return { status: response.status, type, headers, ...(type?.includes('json') && { body: JSON.parse(text) }) };
}

export const pairOf = ([text_a, text_b]) => ({ text_a, text_b });

const pair = pairOf(PAIRS[11]);
const options = { model: 'knowing-bert', threshold: 0.125, verify: true, strict: true, explain: true, user: 'one' };
const documents = [{ title: 'Turn on the alarm.', page: 1 }, { title: 'baker' }];
const owner = { key: KEYS.owner };

export const EXCHANGES = {
  check: ['/v1/paraphrase', { ...pair, ...options, glossary: [{ term: 'alarm', aliases: ['bell'] }] }],
  'null options': ['/v1/paraphrase', { ...pairOf(PAIRS[2]), model: null, strict: null }],
  batch: ['/v1/paraphrase/batch', { pairs: [PAIRS[1], PAIRS[17]].map(pairOf), ...options }],
  'rerank 1': [
    '/v1/rerank',
    { query: pair.text_a, documents, rank_fields: ['title'], top_n: 1, return_documents: true },
  ],
  'rerank 2': ['/v2/rerank', { model: 'rerank-v3.5', query: pair.text_a, documents: ['baker', pair.text_a] }],
  dedupe: ['/v1/dedupe', { texts: ['Invoice 1041', 'Invoice 1042', 'Invoice  1041'], user: 'one' }],
  match: ['/v1/collections/faq/match', { text: 'Where is my package?', top_n: 1, user: 'one' }],
  models: ['/v1/models'],
  health: ['/health'],
  status: ['/v1/admin/status', undefined, owner],
  page: ['/'],
  'browser library': ['/playground/knowing.js'],
  reference: ['/docs'],
  metrics: ['/metrics', undefined, owner],
  'not JSON': ['/v1/paraphrase', '{'],
  'unknown key': ['/v1/paraphrase', pair, { key: 'kn_unknown' }],
  'not an admin': ['/v1/admin/status'],
  'unknown route': ['/v1/nothing'],
  'unknown collection': ['/v1/collections/nothing/match', { text: 'a' }],
  'unknown answer': ['/v1/feedback', { id: 'nothing', label: 1 }],
  'unknown experiment': ['/v1/experiments/nothing', undefined, owner],
  'wrong method': ['/v1/paraphrase'],
  'too many pairs': ['/v1/paraphrase/batch', { pairs: Array(5000).fill(pairOf(['a', 'b'])) }],
  'empty text': ['/v1/paraphrase', pairOf(['a', ' '])],
  'unknown field': ['/v1/paraphrase', { ...pair, strikt: true }],
  'unknown model': ['/v1/paraphrase', { ...pair, model: 'nothing' }],
  'unknown version': ['/v1/paraphrase', { ...pair, version: 'nothing' }],
};

export const USERS = ['one', 'two', 'three', 'four', 'five', 'six'];

export async function armsOf(url) {
  const arms = [];
  for (const [index, user] of USERS.entries()) {
    const { body } = await ask(url, '/v1/paraphrase', { ...pairOf(PAIRS[index]), user }, { id: `answer-${index}` });
    arms.push(body.experiment.arm);
  }
  return arms;
}

export const reportOf = async (url) => (await ask(url, '/v1/experiments/twins', undefined, owner)).body;

const JSON_TYPES = ['string', 'number', 'integer', 'boolean', 'null', 'array', 'object'];

/**
 * An OpenAPI document as lines of text. A program may rely on each of `promises`, and breaks on a new one of `demands`.
 */
export function factsOf(document) {
  const [promises, demands] = [new Set(), new Set()];
  function walk(schema, place, isRequest) {
    if (schema.$ref) return walk(document.components.schemas[schema.$ref.split('/').at(-1)], place, isRequest);
    for (const part of schema.anyOf ?? schema.oneOf ?? schema.allOf ?? []) walk(part, place, isRequest);
    const takesAnything =
      isRequest && ['type', 'anyOf', 'oneOf', 'allOf', 'enum', 'const'].every((key) => !(key in schema));
    for (const type of takesAnything ? JSON_TYPES : [schema.type ?? []].flat()) promises.add(`${place}: ${type}`);
    for (const value of schema.enum ?? []) promises.add(`${place} = ${value}`);
    for (const name of schema.required ?? []) (isRequest ? demands : promises).add(`${place} has ${name}`);
    for (const [name, part] of Object.entries(schema.properties ?? {})) walk(part, `${place}.${name}`, isRequest);
    if (schema.items) walk(schema.items, `${place}[]`, isRequest);
  }
  for (const [path, methods] of Object.entries(document.paths)) {
    for (const [method, { operationId, parameters = [], requestBody, responses }] of Object.entries(methods)) {
      const route = `${method} ${path}`;
      promises.add(`${route} is ${operationId}`);
      for (const { name, schema } of parameters) walk(schema, `${route} ?${name}`, true);
      if (requestBody) walk(requestBody.content['application/json'].schema, `${route} in`, true);
      for (const [status, { content = {} }] of Object.entries(responses)) {
        promises.add(`${route} ${status}`);
        if (content['application/json']) walk(content['application/json'].schema, `${route} out`);
        if (content['application/problem+json']) walk(content['application/problem+json'].schema, 'problem');
      }
    }
  }
  return { promises: [...promises], demands: [...demands] };
}
