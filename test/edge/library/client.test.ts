import { build } from 'esbuild';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createClient } from '../../../edge/library/client.ts';
import { freePairs, SAME, UNRELATED } from '../api/http.ts';
import { inProcess } from '../api/in-process.ts';

const url = 'http://localhost';

describe('against the app', () => {
  test('a long list is sent in parts that fit, in order, and the limit is learned once', async () => {
    const { fetch, logs } = inProcess();
    const pairs = Array.from({ length: 700 }, (_, i) => 'a '.repeat(1 + (i % 9))).map((a) => ({
      text_a: a,
      text_b: a,
    }));
    const verdicts = await createClient({ url, fetch }).checkMany(pairs);
    expect(verdicts.map(({ tokens }) => tokens)).toEqual(pairs.map(({ text_a }) => text_a.length + 4));
    expect(logs.filter(({ status }) => status === 413)).toHaveLength(1);
  });

  test('parts stay within the limit on a body', async () => {
    const { fetch, logs } = inProcess({ routing: { maxTokens: Infinity } });
    const long = 'é'.repeat(32_000);
    expect(await createClient({ url, fetch }).checkMany(Array(20).fill({ text_a: long, text_b: long }))).toHaveLength(
      20,
    );
    expect(logs.map(({ status }) => status)).toEqual([200, 200]);
  });

  test("a ranking in parts keeps the caller's indices", async () => {
    const { fetch } = inProcess();
    const documents = [...Array(1200).fill(UNRELATED.text_a), SAME.text_b];
    const ranked = await createClient({ url, fetch, verify: false }).rank(SAME.text_a, documents, { topN: 3 });
    expect(ranked.map(({ index }) => index)).toEqual([1200, 0, 1]);
  });

  test('a bad text is named by its place in the whole list, before any request', async () => {
    const { fetch, logs } = inProcess();
    const checking = createClient({ url, fetch }).checkMany([...freePairs(300), ['a', ' ']]);
    await expect(checking).rejects.toThrow('pairs[300].text_b');
    expect(logs).toEqual([]);
  });

  test("a call's options replace the client's, and a refusal is not tried again", async () => {
    const { fetch, logs } = inProcess();
    const client = createClient({ url, fetch, threshold: 0.3 });
    expect((await client.check('a', 'a')).threshold).toBe(0.3);
    expect((await client.check('a', 'a', { threshold: 0 })).threshold).toBe(0);
    const refusal = { name: 'ApiError', status: 422, code: 'unknown_model', requestId: expect.any(String) };
    await expect(client.check('a', 'b', { model: 'none' })).rejects.toMatchObject(refusal);
    expect(logs).toHaveLength(3);
  });
});

describe('retries', () => {
  afterEach(() => vi.useRealTimers());
  const busy = (status) =>
    Response.json({ code: 'busy', detail: 'Wait.' }, { status, headers: { 'Retry-After': '9' } });

  test('wait as long as the server says, and outlast a lost connection', async () => {
    vi.useFakeTimers();
    const fetch = vi.fn().mockResolvedValueOnce(busy(429)).mockRejectedValueOnce(new TypeError('fetch failed'));
    fetch.mockResolvedValueOnce(busy(503)).mockResolvedValueOnce(Response.json({ score: 1 }));
    const checking = createClient({ url: `${url}/api/`, key: 'kn_k', fetch }).check('a', 'a');
    await vi.advanceTimersByTimeAsync(8999);
    expect(fetch).toHaveBeenCalledTimes(1);
    await vi.advanceTimersByTimeAsync(20_000);
    expect(await checking).toEqual({ score: 1 });
    expect(fetch.mock.lastCall).toMatchObject([
      `${url}/api/v1/paraphrase`,
      { headers: { Authorization: 'Bearer kn_k' } },
    ]);
  });

  test('end with the last error', async () => {
    const fetch = vi.fn().mockRejectedValue(new TypeError('fetch failed'));
    await expect(createClient({ url, fetch, retries: 1 }).models()).rejects.toMatchObject({ code: 'unreachable' });
    expect(fetch).toHaveBeenCalledTimes(2);
  });

  test('stop when the caller aborts', async () => {
    const stop = new AbortController();
    const fetch = vi.fn(async () => {
      setTimeout(() => stop.abort(), 10);
      return busy(429);
    });
    const checking = createClient({ url, fetch }).check('a', 'a', { signal: stop.signal });
    await expect(checking).rejects.toMatchObject({ name: 'AbortError' });
    expect(fetch).toHaveBeenCalledTimes(1);
  });
});

test('a ranking whose parts straddle a release begins again', async () => {
  const versions = ['old', 'new', 'new', 'new'];
  const results = [{ index: 0, relevance_score: 1 }];
  const fetch = async () => Response.json({ model: 'm', version: versions.shift(), results });
  const ranked = await createClient({ url, fetch }).rank('a', Array(1001).fill('a'));
  expect(ranked.map(({ index, version }) => [index, version])).toEqual([
    [0, 'new'],
    [1000, 'new'],
  ]);
});

test('a wrong address gets a clear error', async () => {
  expect(() => createClient({ url: 'localhost:8787' })).toThrow('must begin with http://');
  const fetch = async () => new Response('<html>');
  await expect(createClient({ url, fetch }).models()).rejects.toMatchObject({ code: 'bad_response' });
});

test('the client bundles for a browser, with no package', async () => {
  const options = { entryPoints: ['edge/library/client.ts'], bundle: true, write: false, metafile: true };
  const { metafile } = await build(options);
  expect(Object.keys(metafile.inputs).filter((path) => !path.startsWith('edge/'))).toEqual([]);
});
