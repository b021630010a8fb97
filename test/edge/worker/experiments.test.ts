// Feedback and experiments as an owner meets them: workerd, its D1, a real origin, wrangler and the keys command.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { approvedPairs } from '../../../build/cloudflare/feedback.ts';
import { makeKey, writeKeyFile } from '../../../build/keys/key-file.ts';
import { persistDatabase } from '../../../build/local/state.ts';
import { startWorkers } from '../../../build/local/workerd.ts';
import { findChromium, launchChromium, NO_CHROMIUM } from '../../../build/playground/chromium.ts';
import { formatKeys } from '../../../edge/api/access/keys.ts';
import { createClient } from '../../../edge/library/client.ts';
import { startOrigin } from '../../../edge/origin/server.ts';
import { scratchFolder } from '../../scratch.ts';
import { freePairs, REVERSED, SAME } from '../api/http.ts';

const state = scratchFolder();
// What a server removes when its process exits is then removed with this folder.
vi.stubEnv('TMPDIR', state);
const keys = join(state, 'keys.json');
const [owner, shop] = [await makeKey('owner', true), await makeKey('shop')];
const secret = 'a-secret-of-this-test';
const arms = ['first', 'second'].map((name) => ({ name, model: 'knowing-bert' }));
const logs = [];
let origin: Awaited<ReturnType<typeof startOrigin>>;
let workers: Awaited<ReturnType<typeof startWorkers>>;
const clientOf = ({ key }) => createClient({ url: workers.url, key, retries: 0 });

beforeAll(async () => {
  await writeKeyFile(keys, [owner.stored, shop.stored]);
  origin = await startOrigin({ host: '127.0.0.1', port: 0, secret, device: 'cpu', threads: 1, log() {} });
  await origin.engine.session();
  const vars = {
    API_KEYS: formatKeys([owner.stored, shop.stored]),
    ORIGIN_URL: origin.url,
    ORIGIN_SECRET: secret,
    ORIGIN_TIMEOUT_MS: '120000',
    STORE_TEXTS: 'true',
    EXPERIMENT: 'twins',
    EXPERIMENTS: JSON.stringify({ twins: { mode: 'shadow', arms } }),
  };
  workers = await startWorkers({ state, vars, onLog: (line) => logs.push(line) });
  const client = clientOf(shop);
  const { id } = await client.check(REVERSED.text_a, REVERSED.text_b, { user: 'one' });
  for (const label of [true, false]) await client.feedback(id, label);
  const [forwarded] = await client.checkMany([SAME, ...freePairs(40)], { user: 'two' });
  expect(forwarded).toMatchObject({ served_by: 'origin', experiment: { name: 'twins', arm: 'first' } });
  await client.feedback(forwarded.id, false);
  await clientOf(owner).feedback((await clientOf(owner).check('a', 'a', { threshold: 0.5 })).id, true);
});

afterAll(async () => {
  await workers?.stop();
  await origin?.drain();
});

test('the shadow runs after the answer, here and on the origin, and D1 gives the report', async () => {
  const arm = { units: 2, pairs: 42, errors: 0, labels: 2, accuracy: { value: 0.5 }, agreement: 1, compared_units: 2 };
  const report = async () => expect((await clientOf(owner).experiment('twins')).arms).toMatchObject([arm, arm]);
  await vi.waitFor(report, { timeout: 120_000, interval: 300 });
  expect(logs.filter((line) => !line.startsWith('{"level":"info"'))).toEqual([]);
});

test("only an approved key's labels are given to retraining, while the server runs", async () => {
  expect(await approvedPairs({ database: 'local', keys, state })).toEqual([]);
  await promisify(execFile)(process.execPath, ['build/keys.ts', '--file', keys, 'approve', 'shop']);
  expect(await approvedPairs({ database: 'local', keys, state })).toEqual(
    [REVERSED, SAME].map((pair) => ({ ...pair, label: 0, model: 'knowing-bert' })),
  );
});

test('a second server is told that it gets a temporary database', () => {
  const told = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => told.mockRestore());
  expect(persistDatabase(state)).toBeUndefined();
  expect(told).toHaveBeenCalledWith(expect.stringContaining('another server is using'));
});

test('a browser asks for the admin key, then shows the plots, with no request to another host', async ({ skip }) => {
  skip(!findChromium(), NO_CHROMIUM);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const origins = new Set();
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  await page.goto(`${workers.url}/v1/experiments/twins`);
  for (const [{ key }, shown] of [
    [shop, 'This route needs an admin key'],
    [owner, 'Not enough data'],
  ]) {
    await page.getByLabel('Admin key').fill(key);
    await page.keyboard.press('Enter');
    await page.getByText(shown).waitFor();
  }
  expect(await page.getByRole('img').count()).toBeGreaterThanOrEqual(3);
  expect([...origins]).toEqual([workers.url]);
});
