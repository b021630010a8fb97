import { afterAll, expect, test } from 'vitest';
import { makeKey } from '../../../build/keys/key-file.ts';
import { startWorkers } from '../../../build/local/workerd.ts';
import { formatKeys } from '../../../edge/api/access/keys.ts';
import { bearer, call, expectProblem, freePairs } from '../api/http.ts';

const { key, stored } = await makeKey('user');
const { url, stop } = await startWorkers({ vars: { API_KEYS: formatKeys([stored]) } });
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
