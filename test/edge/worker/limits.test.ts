import { request as httpRequest } from 'node:http';
import { afterAll, expect, test, vi } from 'vitest';
import { makeKey } from '../../../build/keys/key-file.ts';
import { startWorkers } from '../../../build/local/workerd.ts';
import { formatKeys } from '../../../edge/api/access/keys.ts';
import { bearer, call, expectProblem, freePairs } from '../api/http.ts';

const { key, stored } = await makeKey('user', true);
const logs = [];
const { url, stop } = await startWorkers({
  vars: { API_KEYS: formatKeys([stored]) },
  onLog: (line) => logs.push(line),
});
afterAll(stop);

const minute = () => Math.floor(Date.now() / 60_000);

test('as shipped, an address may send 120 requests a minute of 2,000 tokens each, and no more', async () => {
  const send = (address, headers) =>
    call(
      url,
      '/v1/paraphrase/batch',
      { pairs: freePairs(200) },
      { headers: { 'CF-Connecting-IP': address, ...headers } },
    );
  await call(url, '/health');
  // The local limiter counts by the minutes of the clock, so a run that crosses into the next proves nothing.
  for (let attempt = 1; ; attempt++) {
    const [address, began] = [`192.0.2.${attempt}`, minute()];
    for (let i = 0; i < 120; i++) expect((await send(address)).body.tokens).toBe(2000);
    const over = await send(address);
    if (minute() !== began) continue;
    expectProblem(over, 429, 'rate_limited');
    expect((await send(address, bearer(key).headers)).status).toBe(200);
    expect((await send('198.51.100.1')).status).toBe(200);
    return;
  }
});

test('one token more is a 413', async () => {
  const pairs = [...freePairs(199), { text_a: 'one two three four', text_b: 'one two three' }];
  expectProblem(await call(url, '/v1/paraphrase/batch', { pairs }), 413, 'too_large', /first 199 items/);
});

test('as shipped, it ranks 32 documents of any length, and stops when their caller leaves', async () => {
  const long = 'The library opens at nine and closes at five. '.repeat(30);
  const request = (count) => ({ query: 'Hello', documents: Array.from({ length: count }, (_, i) => `${i} ${long}`) });
  expectProblem(await call(url, '/v1/rerank', request(33)), 413, 'too_large', /first 32 items/);
  await call(url, '/health');
  const leaving = httpRequest(`${url}/v1/rerank`, { method: 'POST', headers: { 'X-Request-Id': 'leaving' } });
  leaving.on('error', () => {}).end(JSON.stringify(request(32)));
  const inFlight = async () => (await call(url, '/v1/admin/status', undefined, bearer(key))).body.cost_in_flight;
  await vi.waitUntil(inFlight, { timeout: 60_000 });
  // Local workerd notices a connection that is reset, but not one that is closed.
  leaving.socket.resetAndDestroy();
  const line = await vi.waitUntil(() => logs.find((one) => one.includes('"leaving"')), { timeout: 120_000 });
  expect(JSON.parse(line).status).toBe(499);
});
