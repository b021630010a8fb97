import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import CATALOGUE from '../../../../artifacts/manifest.json' with { type: 'json' };
import { makeKey } from '../../../../build/keys/key-file.ts';
import { BREAKER_PAUSE_MS, createBreaker } from '../../../../edge/api/origin/breaker.ts';
import { linkOrigin } from '../../../../edge/api/origin/link.ts';
import { bearer, expectProblem, freePairs } from '../http.ts';
import { inProcess } from '../in-process.ts';

const { key, stored } = await makeKey('user');
const BATCH = '/v1/paraphrase/batch';
const [SMALL, LARGE, HUGE] = [30, 31, 201].map((count) => ({ pairs: freePairs(count) }));

const answering =
  (status, body = { served_by: 'origin' }, headers = {}) =>
  (response) =>
    response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(body));

/** An edge in front of an origin that does as `origin.respond` says. */
async function routed(routing = {}, { timeoutMs = 60_000, limiters = {} } = {}) {
  const origin = { respond: answering(200), requests: [] };
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined;
    origin.requests.push({ url: request.url, headers: request.headers, body });
    origin.respond(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  const link = linkOrigin({ url, secret: 'the-shared-secret', timeoutMs }, createBreaker());
  const edge = inProcess({ access: { keys: [stored], limiters }, routing: { origin: link, ...routing } });
  return { ...edge, origin, batch: (body, init) => edge.send(BATCH, body, { ...bearer(key), ...init }) };
}

afterEach(() => vi.useRealTimers());

test("a request goes to the origin when its cost, the verifier's included, passes the budget", async () => {
  const { batch } = await routed();
  expect((await batch(SMALL)).body.served_by).toBe('edge');
  expect((await batch(LARGE)).body.served_by).toBe('origin');
  expect((await batch({ ...LARGE, verify: false })).body.served_by).toBe('edge');
  expect((await batch({ ...HUGE, verify: false })).body.served_by).toBe('origin');
});

test("the origin gets the body, the request's id and the secret, and nothing else of the caller's", async () => {
  const { send, origin } = await routed();
  const headers = { ...bearer(key).headers, Cookie: 'a=b' };
  const answer = await send(`${BATCH}/?trace=1`, LARGE, { headers });
  const [request] = origin.requests;
  expect(request).toMatchObject({ url: BATCH, body: LARGE });
  expect(request.headers.authorization).toBe('Bearer the-shared-secret');
  expect(request.headers['x-request-id']).toBe(answer.headers.get('X-Request-Id'));
  expect(request.headers).not.toHaveProperty('cookie');
});

test('a caller without a key reaches the origin only if the owner allows it', async () => {
  const { send, origin } = await routed();
  expect((await send(BATCH, LARGE)).body).toMatchObject({ served_by: 'edge', warnings: [] });
  expectProblem(await send(BATCH, HUGE), 413, 'too_large', /without a key/);
  expect(origin.requests).toEqual([]);
  expect((await (await routed({ anonymousOrigin: true })).send(BATCH, HUGE)).body.served_by).toBe('origin');
});

test("a request past the edge's limit falls under the tightest limiter", async () => {
  const { batch } = await routed({}, { limiters: { huge: { limit: async () => ({ success: false }) } } });
  expect((await batch(LARGE)).status).toBe(200);
  expectProblem(await batch(HUGE), 429, 'rate_limited', /very large/);
});

test("the origin's 429 is passed on, and does not open the breaker", async () => {
  const { batch, origin } = await routed();
  origin.respond = answering(429, { code: 'queue_full' }, { 'Retry-After': '7' });
  for (let i = 0; i < 5; i++) {
    const { status, headers, body } = await batch(LARGE);
    expect([status, headers.get('Retry-After'), body.code]).toEqual([429, '7', 'queue_full']);
  }
});

test.each([
  ['fails', answering(500)],
  ['refuses the secret', answering(401)],
  ['redirects', answering(307, {}, { Location: '/elsewhere' })],
  ['is a page of something else', answering(200, {}, { 'Content-Type': 'text/html' })],
  ['hangs up', (response) => response.destroy()],
  ['dies in its answer', (response) => response.writeHead(200).write('{"res', () => response.destroy())],
  ['never answers', () => {}, 100],
])('when the origin %s, the edge does what fits and refuses the rest', async (_, respond, timeoutMs) => {
  const { batch, origin, logs } = await routed({}, { timeoutMs });
  origin.respond = respond;
  const { body } = await batch(LARGE);
  expect(body).toMatchObject({ served_by: 'edge', warnings: ['origin_unavailable'] });
  expect(body.results[0].warnings).toEqual(['origin_unavailable']);
  expect(logs[0]).toMatchObject({ level: 'warn', error: expect.stringContaining('origin') });
  expectProblem(await batch(HUGE), 503, 'origin_unavailable', /split pairs/);
  expect(origin.requests.filter(({ url }) => url !== BATCH)).toEqual([]);
});

test('the breaker opens after three failures, tries once in each pause, and closes on a success', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { batch, origin } = await routed();
  const statuses = async (count) =>
    (
      await Promise.all(
        Array(count)
          .fill(HUGE)
          .map((body) => batch(body)),
      )
    ).map((one) => one.status);
  origin.respond = answering(500);
  await statuses(3);
  await statuses(3);
  expect(origin.requests).toHaveLength(3);
  vi.advanceTimersByTime(BREAKER_PAUSE_MS);
  await statuses(3);
  expect(origin.requests).toHaveLength(4);
  origin.respond = answering(200);
  vi.advanceTimersByTime(BREAKER_PAUSE_MS);
  expect(await statuses(1)).toEqual([200]);
  expect(await statuses(3)).toEqual([200, 200, 200]);
});

test('a client that leaves is taken off the origin, and is no failure of it', async () => {
  const { batch, origin, logs, deployment } = await routed();
  for (let i = 0; i < 3; i++) {
    const leave = new AbortController();
    const closed = Promise.withResolvers();
    origin.respond = (response) => {
      response.on('close', closed.resolve);
      leave.abort();
    };
    await Promise.all([batch(LARGE, { signal: leave.signal }), closed.promise]);
  }
  expect(logs.map(({ status }) => status)).toEqual([499, 499, 499]);
  expect(deployment.settings().routing.origin.isDown()).toBe(false);
});

test('an origin-only model is listed and run there, whatever the size', async () => {
  const { send, batch, origin } = await routed({ originModels: ['big'] });
  const request = { pairs: freePairs(1), model: 'big' };
  expect((await batch(request)).body.served_by).toBe('origin');
  expectProblem(await send(BATCH, request), 401, 'unauthorized', /only on the origin/);
  origin.respond = answering(200, { models: [{ id: 'knowing-bert' }, { id: 'big' }, { id: 'private' }] });
  expect((await send('/v1/models')).body.models.map(({ id }) => id)).toEqual([...CATALOGUE.models, 'big']);
  origin.respond = answering(500);
  expectProblem(await batch(request), 503, 'origin_unavailable');
  expectProblem(await inProcess({ routing: { originModels: ['big'] } }).send(BATCH, request), 422, 'unknown_model');
});

test('the default model can be origin-only too', async () => {
  const { batch } = await routed({ originModels: ['knowing-bert'] });
  expect((await batch({ pairs: freePairs(1) })).body.served_by).toBe('origin');
});
