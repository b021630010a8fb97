import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { samplePairs } from '../../../build/bench/sample-pairs.ts';
import { makeKey, writeKeyFile } from '../../../build/keys/key-file.ts';
import { spawnOrigin } from '../../../build/local/origin.ts';
import { originAccess } from '../../../edge/origin/access.ts';
import { chooseDevice } from '../../../edge/origin/device.ts';
import { startOrigin } from '../../../edge/origin/server.ts';
import { scratchFolder } from '../../scratch.ts';
import { bearer, call, expectProblem, freePairs, SAME } from '../api/http.ts';

const scratch = scratchFolder();
const BATCH = '/v1/paraphrase/batch';
const OPTIONS = { host: '127.0.0.1', port: 0, device: 'cpu', threads: 1, log() {} } as const;

async function metric(url, name) {
  const line = (await call(url, '/metrics')).body.split('\n').find((one) => one.startsWith(`knowing_${name} `));
  return Number(line?.split(' ')[1] ?? 0);
}
const until = (assertion) => vi.waitFor(assertion, { timeout: 60_000 });
const untilWorking = (url) => until(async () => expect(await metric(url, 'queue_cost')).toBeGreaterThan(0));

describe('a running origin', async () => {
  const { url, drain } = await startOrigin({ ...OPTIONS, queueTokens: 18_000 });
  await call(url, '/health');
  afterAll(drain);

  test('joins concurrent requests into shared runs', async () => {
    const check = (i) => call(url, '/v1/paraphrase', { text_a: `room ${i}`, text_b: `floor ${i}`, verify: false });
    await Promise.all(Array.from({ length: 32 }, (_, i) => check(i)));
    expect(await metric(url, 'batch_calls_sum')).toBe(32);
    expect(await metric(url, 'batch_calls_count')).toBeLessThan(32);
    expect(await metric(url, 'requests_total{route="/v1/paraphrase",status="200"}')).toBe(32);
    expect(await metric(url, 'device_info{device="cpu"}')).toBe(1);
  });

  test('refuses large work when its queue is full, and drops the work of a client that has gone', async () => {
    const tokensBefore = await metric(url, 'batch_tokens_sum');
    const leave = new AbortController();
    const abandoned = call(url, BATCH, { pairs: samplePairs(256) }, { signal: leave.signal }).catch(() => 'left');
    await untilWorking(url);
    expectProblem(await call(url, BATCH, { pairs: freePairs(256) }), 429, 'queue_full');
    expect((await call(url, '/v1/paraphrase', freePairs(1)[0])).status).toBe(200);
    leave.abort();
    expect(await abandoned).toBe('left');
    await until(async () => expect(await metric(url, `requests_total{route="${BATCH}",status="499"}`)).toBe(1));
    // The first stage alone would have read some 7,500.
    expect((await metric(url, 'batch_tokens_sum')) - tokensBefore).toBeLessThan(6000);
    expect((await call(url, BATCH, { pairs: freePairs(256) })).status).toBe(200);
  });

  test('says so when its port is taken', async () => {
    await expect(startOrigin({ ...OPTIONS, port: Number(new URL(url).port) })).rejects.toThrow('is in use');
  });
});

test('on SIGTERM it answers what is in flight, then exits', async () => {
  const origin = await spawnOrigin(['--device', 'cpu', '--threads', '1']);
  onTestFinished(() => origin.stop('SIGKILL'));
  const answer = call(origin.url, BATCH, { pairs: samplePairs(24) });
  await untilWorking(origin.url);
  expect(await origin.stop('SIGTERM')).toBe(0);
  expect((await answer).body.results).toHaveLength(24);
});

test('without its models it starts, and answers 503', async () => {
  const { url, drain } = await startOrigin({ ...OPTIONS, artifacts: scratch });
  onTestFinished(drain);
  expectProblem(await call(url, '/v1/paraphrase', SAME), 503, 'artifact_unavailable', /manifest.json/);
  await expect(startOrigin({ ...OPTIONS, artifacts: join(scratch, 'none') })).rejects.toThrow('is not a folder');
});

describe('access', () => {
  test.each(['0.0.0.0', '::', '', '192.0.2.1'])('%j needs a key', async (host) => {
    await expect(originAccess({ host })).rejects.toThrow('needs a key');
    expect(await originAccess({ host, secret: 's'.repeat(16) })).toMatchObject({ anonymous: false });
  });

  test.each(['127.0.0.1', '::1', 'localhost'])('%s does not', async (host) => {
    expect(await originAccess({ host })).toMatchObject({ anonymous: true });
  });

  test('a short secret is refused', async () => {
    await expect(originAccess({ host: '127.0.0.1', secret: 'short' })).rejects.toThrow('at least 16');
  });

  test('the secret and the keys of a file open the API and the metrics', async () => {
    const { key, stored } = await makeKey('user');
    const [keys, secret] = [join(scratch, 'keys.json'), 's'.repeat(16)];
    await writeKeyFile(keys, [stored]);
    const { url, drain } = await startOrigin({ ...OPTIONS, keys, secret });
    onTestFinished(drain);
    for (const path of ['/v1/models', '/metrics']) {
      expectProblem(await call(url, path), 401, 'unauthorized');
      for (const token of [key, secret]) expect((await call(url, path, undefined, bearer(token))).status).toBe(200);
    }
  });
});

test('without CUDA it takes the CPU, or fails if CUDA was asked for', async ({ skip }) => {
  skip(spawnSync('nvidia-smi').status === 0, 'this machine has a GPU: run npm run check:gpu');
  expect(await chooseDevice({})).toMatchObject({ name: 'cpu' });
  await expect(chooseDevice({ device: 'cuda' })).rejects.toThrow('CUDA is not available');
});
