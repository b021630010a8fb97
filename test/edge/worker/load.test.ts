// A bounded load on loopback: a Worker in workerd in front of a real origin, which is killed midway and then returns.
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { makeKey } from '../../../build/keys/key-file.ts';
import { spawnOrigin } from '../../../build/local/origin.ts';
import { startWorkers } from '../../../build/local/workerd.ts';
import { formatKeys } from '../../../edge/api/access/keys.ts';
import { load } from '../../../edge/library/library.ts';
import { bearer, call, freePairs } from '../api/http.ts';

const CONNECTIONS = 64;
const SECRET = 'a-secret-of-some-length';
/** Half the queue holds a wave's twelve large requests and one huge one, so a huge one is served whatever their order. */
const ORIGIN_ARGS = ['--device', 'cpu', '--threads', '1', '--queue-tokens', '20000'];

const PAIRS = [
  ['The shop is shut.', 'The store is closed.'],
  ['I need a refund.', 'Bring an umbrella.'],
  ['Open the door.', 'Close the door.'],
  ['Rain is due.', 'Call my sister.'],
  ['He sold the car.', 'Soup needs salt.'],
  ['My card failed.', 'The trains are late.'],
  ['Print this page.', 'Who won the game?'],
].map(([text_a, text_b]) => ({ text_a, text_b }));

/** Pairs that need no inference make a request large, and leave the test quick. */
const SIZES = [
  ...Array(6).fill({ size: 'small', filler: 0 }),
  { size: 'large', filler: 60 },
  { size: 'huge', filler: 250 },
];

test(`${CONNECTIONS} connections of mixed sizes outlive the origin's death, and routing recovers`, async () => {
  const expected = await (await load({ threads: 1 })).checkMany(PAIRS);
  const { key, stored } = await makeKey('load');
  let origin = await spawnOrigin(ORIGIN_ARGS, SECRET);
  onTestFinished(() => origin.stop());
  const vars = { API_KEYS: formatKeys([stored]), ORIGIN_URL: origin.url, ORIGIN_SECRET: SECRET };
  const workers = await startWorkers({ vars, inspect: true });
  onTestFinished(workers.stop);
  const memory = () => Promise.all(workers.probes.map(async (probe) => (await probe.settled()).totalMiB));
  await call(workers.url, '/health');

  let sent = 0;
  /** The threshold and the id are this request's alone, and the score is its pair's. */
  async function request({ size, filler } = SIZES[sent % SIZES.length]) {
    const n = sent++;
    const [pair, threshold] = [PAIRS[n % PAIRS.length], 0.5 + n / 1e6];
    const [path, fields] = filler ? ['/batch', { pairs: [pair, ...freePairs(filler)] }] : ['', pair];
    const headers = { ...bearer(key).headers, 'X-Request-Id': `r${n}` };
    const { status, body } = await call(workers.url, `/v1/paraphrase${path}`, { ...fields, threshold }, { headers });
    expect(size === 'small' ? [200] : [200, 429, 503]).toContain(status);
    expect(body.id ?? body.request_id).toBe(`r${n}`);
    if (status !== 200) return `${size} ${body.code}`;
    const verdict = body.results?.[0] ?? body;
    expect(verdict.threshold).toBe(threshold);
    expect(Math.abs(verdict.score - expected[n % PAIRS.length].score)).toBeLessThan(0.02);
    return [size, body.served_by, ...body.warnings].join(' ');
  }

  async function wave(count, onAnswer = (_done) => {}) {
    const outcomes = [];
    const end = sent + count;
    const connection = async () => {
      while (sent < end) onAnswer(outcomes.push(await request()));
    };
    await Promise.all(Array.from({ length: CONNECTIONS }, connection));
    return outcomes;
  }

  const routed = ['small edge', 'large origin', 'huge origin'];
  expect(await wave(96)).toEqual(expect.arrayContaining(routed));
  const before = await memory();

  const during = await wave(144, (done) => done === 16 && origin.child.kill('SIGKILL'));
  expect(during).toEqual(expect.arrayContaining(['large edge origin_unavailable', 'huge origin_unavailable']));

  origin = await spawnOrigin([...ORIGIN_ARGS, '--port', new URL(origin.url).port], SECRET);
  while ((await request(SIZES[6])) !== 'large origin') await setTimeout(500);
  const after = await wave(96);
  expect(after).toEqual(expect.arrayContaining(routed));
  expect(after.join()).not.toContain('origin_unavailable');

  for (const [i, mebibytes] of (await memory()).entries()) expect(mebibytes - before[i]).toBeLessThan(2);
});
