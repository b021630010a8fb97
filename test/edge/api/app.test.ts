import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { makeKey } from '../../../build/keys/key-file.ts';
import { networkOf } from '../../../edge/api/access/callers.ts';
import { createCapacity } from '../../../edge/api/access/capacity.ts';
import { MAX_BODY_BYTES } from '../../../edge/api/limits.ts';
import { ROUTES } from '../../../edge/api/routes/index.ts';
import { bearer, expectProblem, freePairs, SAME } from './http.ts';
import { inProcess } from './in-process.ts';

const BATCH = '/v1/paraphrase/batch';
const ONE = freePairs(1)[0];

function endlessBody() {
  const chunk = new Uint8Array(64 * 1024).fill(32);
  const read = { bytes: 0 };
  const pull = (controller) => {
    read.bytes += chunk.length;
    controller.enqueue(chunk);
  };
  return { read, init: { method: 'POST', duplex: 'half', body: new ReadableStream({ pull }, { highWaterMark: 0 }) } };
}

describe('limits', () => {
  test.each([
    ['/v1/paraphrase', { text_a: 'a '.repeat(16_001), text_b: 'b' }],
    [BATCH, { pairs: freePairs(257) }],
    [BATCH, { pairs: freePairs(201) }],
    ['/v1/rerank', { query: 'a', documents: Array(1001).fill('a') }],
    ['/v1/rerank', { query: 'a', documents: Array(1000).fill('a') }],
    ['/v1/dedupe', { texts: Array(2001).fill('a') }],
    ['/v1/dedupe', { texts: Array(2000).fill('a') }],
    ['/v1/rerank', { query: 'a', documents: [], ignored: Array(50_000).fill({}) }],
  ])('%s refuses before any inference (%#)', async (path, body) => {
    const { send, sessions } = inProcess();
    expectProblem(await send(path, body), 413, 'too_large');
    expect(sessions).toEqual([]);
  });

  test('a request of too many tokens is told how much of it fits, and that much does', async () => {
    const { send } = inProcess();
    const refusal = await send(BATCH, { pairs: freePairs(256) });
    expectProblem(refusal, 413, 'too_large', /more than 2000 tokens.*Split pairs.*first 200 items/);
    expect((await send(BATCH, { pairs: freePairs(refusal.body.fits) })).body.tokens).toBe(2000);
  });

  test('a long pair counts for what the model reads of it', async () => {
    const long = 'word '.repeat(6000);
    const { body } = await inProcess().send(BATCH, { pairs: Array(7).fill({ text_a: long, text_b: long }) });
    expect(body.results).toHaveLength(7);
  });

  test('brackets, commas and quotes in a text are not values', async () => {
    const code = '{"a":[1,2],"b":"\\\\"},'.repeat(1400);
    const { send } = inProcess({ routing: { maxTokens: Infinity } });
    expect((await send('/v1/dedupe', { texts: Array(20).fill(code) })).body.groups).toHaveLength(1);
  });

  test('a body of no declared length is read only as far as the limit', async () => {
    const { read, init } = endlessBody();
    expectProblem(await inProcess().send(BATCH, undefined, init), 413, 'too_large');
    expect(read.bytes).toBeLessThanOrEqual(MAX_BODY_BYTES + 64 * 1024);
  });

  test('a body that is declared too long is not read at all', async () => {
    const { read, init } = endlessBody();
    const headers = { 'Content-Length': String(MAX_BODY_BYTES + 1) };
    expectProblem(await inProcess().send(BATCH, undefined, { ...init, headers }), 413, 'too_large');
    expect(read.bytes).toBe(0);
  });

  test('with much in flight, a large request is turned away and a small one is not', async () => {
    const { send, deployment } = inProcess();
    const others = deployment.work.lease();
    others.grow(15_000, true);
    expectProblem(await send(BATCH, { pairs: freePairs(200) }), 503, 'overloaded');
    expect((await send('/v1/paraphrase', ONE)).status).toBe(200);
    others.release();
    expect((await send(BATCH, { pairs: freePairs(200) })).status).toBe(200);
    expect([deployment.work.used(), deployment.bodies.used()]).toEqual([0, 0]);
  });

  test('bodies in flight are bounded too', async () => {
    const bodies = createCapacity(1000);
    bodies.lease().grow(990, false);
    expectProblem(await inProcess({ bodies }).send('/v1/paraphrase', ONE), 503, 'overloaded');
  });

  test('no JSON, in any field, is a server error', async () => {
    const { send } = inProcess();
    const cases = ROUTES.filter(({ request, answer }) => request && answer).flatMap(({ path, example, request }) =>
      Object.keys(request.shape).map((field) => ({ path, example, field })),
    );
    const property = fc.property(fc.constantFrom(...cases), fc.jsonValue(), async (one, value) => {
      const { status } = await send(one.path, { ...one.example, verify: false, [one.field]: value });
      expect(one.path.includes('{name}') ? [404, 422] : [200, 422]).toContain(status);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

describe('access', async () => {
  const user = await makeKey('user');
  const admin = await makeKey('owner', true);

  function countingLimiters(refusing) {
    const counted = [];
    const limiter = (tier) => ({
      async limit({ key }) {
        counted.push(`${tier} ${key}`);
        return { success: tier !== refusing };
      },
    });
    const tiers = ['anonymous', 'keyed', 'large', 'huge'];
    return { counted, limiters: Object.fromEntries(tiers.map((tier) => [tier, limiter(tier)])) };
  }

  test('callers are limited by address or by key, and large requests by a second limiter', async () => {
    const { counted, limiters } = countingLimiters('large');
    const { send, sessions } = inProcess({ access: { limiters, keys: [user.stored] } });
    await send('/v1/paraphrase', ONE);
    expectProblem(await send(BATCH, { pairs: freePairs(100) }, bearer(user.key)), 429, 'rate_limited', /large/);
    const byKey = `key:${user.stored.sha256}`;
    expect(counted).toEqual(['anonymous address:192.0.2.1', `keyed ${byKey}`, `large ${byKey}`]);
    expect(sessions).toHaveLength(1);
  });

  test("one subscriber's IPv6 addresses count as one", () => {
    expect(networkOf('2001:db8:0:1::5')).toBe(networkOf('2001:db8:0:1:aaaa:bbbb:cccc:dddd'));
    expect(networkOf('2001:db8:0:1::5')).not.toBe(networkOf('2001:db8:0:2::5'));
    expect(networkOf('::ffff:192.0.2.1')).not.toBe(networkOf('::ffff:192.0.2.2'));
  });

  test('one switch ends anonymous access, and a hash is no key', async () => {
    const { send } = inProcess({ access: { anonymous: false, keys: [user.stored] } });
    for (const { path, example } of ROUTES.filter(({ access }) => access === 'callers')) {
      for (const init of [{}, bearer('a-token-of-another-service'), bearer(user.stored.sha256)]) {
        expectProblem(await send(path, example, init), 401, 'unauthorized');
      }
    }
    expect((await send('/v1/paraphrase', ONE, bearer(user.key))).status).toBe(200);
    for (const path of ['/health', '/docs', '/openapi.json']) expect((await send(path)).status).toBe(200);
  });

  test('admin routes are closed until there is an admin key, and open to it alone', async () => {
    const status = (keys, init) => inProcess({ access: { keys } }).send('/v1/admin/status', undefined, init);
    const both = [user.stored, admin.stored];
    expectProblem(await status([user.stored], bearer(user.key)), 401, 'unauthorized', /closed/);
    for (const init of [{}, bearer(''), bearer(user.key)]) expectProblem(await status(both, init), 401, 'unauthorized');
    expect((await status(both, bearer(admin.key))).body).toMatchObject({ keys: ['user', 'owner'], origin: 'none' });
  });
});

describe('logs', () => {
  const SECRET = 'zebra';

  test('hold one entry a request, and nothing that the caller wrote', async () => {
    const { send, logs } = inProcess();
    await send(`/v1/paraphrase?q=${SECRET}`, { text_a: SECRET, text_b: SECRET, user: SECRET });
    await send('/v1/paraphrase', { ...SAME, model: SECRET });
    await send('/v1/paraphrase', { ...SAME, [SECRET]: 1 });
    await send('/v1/paraphrase', undefined, { method: 'POST', body: SECRET });
    await send('/v1/paraphrase', SAME, bearer(SECRET));
    await send(`/${SECRET}`);
    expect(logs.map(({ status }) => status)).toEqual([200, 422, 422, 400, 401, 404]);
    expect(logs[0]).toMatchObject({ level: 'info', route: '/v1/paraphrase', served_by: 'edge', tokens: 6 });
    expect(JSON.stringify(logs)).not.toContain(SECRET);
  });

  test.each([new TypeError(`bad\n    at ${SECRET}`), 1234])(
    'an unforeseen failure gives no text away',
    async (error) => {
      const { send, logs, deployment } = inProcess();
      deployment.engine.session = () => Promise.reject(error);
      const answer = await send('/v1/paraphrase', SAME);
      expectProblem(answer, 500, 'internal_error');
      expect(logs[0]).toMatchObject({
        level: 'error',
        error: expect.stringMatching(/^TypeError at .*app\.test|^number$/),
      });
      expect(JSON.stringify([logs, answer.body])).not.toContain(SECRET);
      expect(deployment.work.used()).toBe(0);
    },
  );
});
