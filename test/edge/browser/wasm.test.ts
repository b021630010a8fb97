import { once } from 'node:events';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { makeKey } from '../../../build/keys/key-file.ts';
import { startWorkers } from '../../../build/local/workerd.ts';
import { ROOT } from '../../../build/process/root.ts';
import { startOrigin } from '../../../edge/origin/server.ts';
import { call, REVERSED, SAME, UNRELATED } from '../api/http.ts';
import { browserWith, check, download, drop, hasChromium, inChromium, PATIENCE_MS, verdictOn } from './visit.ts';

const visit = browserWith(['--disable-gpu']);

const { url, stop } = await startWorkers();
afterAll(stop);

const pathsOf = (requests) =>
  requests.filter((request) => request.url().startsWith('http')).map((request) => new URL(request.url()).pathname);

/** A site of its own, which has bundled the package's export. */
async function otherSite(server) {
  const stdin = {
    contents: "import * as knowing from 'knowing/browser'; Object.assign(window, knowing);",
    resolveDir: ROOT,
  };
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false });
  const policy = `default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; connect-src ${server}`;
  const site = createServer((request, response) => {
    const isScript = request.url === '/site.js';
    response.writeHead(200, {
      'Content-Type': isScript ? 'text/javascript' : 'text/html',
      'Content-Security-Policy': policy,
    });
    response.end(isScript ? outputFiles[0].text : '<script type="module" src="/site.js"></script>');
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  return `http://127.0.0.1:${site.address().port}`;
}

describe.skipIf(!hasChromium)(inChromium('on the device, with WASM'), { timeout: PATIENCE_MS }, () => {
  test("the playground gives the server's scores, sends nothing, and keeps the weights", async () => {
    const { page, requests, expectOnly } = await visit(url);
    await verdictOn(page);
    await page.getByRole('switch', { name: 'Run on this device' }).check();
    await page.getByRole('progressbar', { name: 'Downloading the model' }).waitFor();
    await verdictOn(page);
    expect(await page.locator('#place').textContent()).toMatch(/^Running here on WASM.*no WebGPU/);
    expect(page.workers()).toHaveLength(1);
    expect(pathsOf(requests)).toContain('/artifacts/knowledge/wikipedia/postings/0000.bin');

    const loaded = requests.length;
    for (const pair of [SAME, REVERSED, UNRELATED]) {
      const { body } = await call(url, '/v1/paraphrase', { ...pair, explain: true });
      const { card, score } = await check(page, pair);
      expect(score).toBe(Number(body.score.toFixed(2)));
      expect(await card.getByRole('link').allTextContents()).toEqual(body.evidence.outlines.map(({ title }) => title));
    }
    await drop(
      page,
      'private.csv',
      `text_a,text_b\n${REVERSED.text_a},${REVERSED.text_b}\nDoe het licht aan.,Doe het licht uit.\n`,
    );
    const { text } = await download(page);
    expect(text).toContain(`${REVERSED.text_b},false,`);
    expect(text).toMatch(/^Doe.*uit\.,,.*unsupported_language/m);
    expect(await page.locator('.job tbody').last().textContent()).toMatch(/cannot tell.*Dutch/);

    await page.getByRole('button', { name: 'Try an FAQ' }).click();
    const faq = page.getByRole('region', { name: 'Answer from an FAQ' });
    const answer = faq.locator('[aria-busy="false"] [role="status"]');
    expect(await answer.textContent()).toBe('Follow the tracking link in your email.');
    await faq.getByLabel('message').fill('How do I turn off order alerts?');
    expect(await answer.textContent()).toBe('Not covered by this FAQ.');
    await faq.getByLabel('Questions').fill('question\tanswer\nHow do I turn off alerts?\t<b>Untick</b> them');
    expect(await answer.textContent()).toBe('<b>Untick</b> them');
    expect(pathsOf(requests.slice(loaded)).filter((path) => !/^\/playground\/.*\.(js|svg)$/.test(path))).toEqual([]);
    expect(pathsOf(requests).filter((path) => /multi\/(?!manifest)/.test(path))).toEqual([]);

    const reloaded = requests.length;
    await page.reload();
    expect((await verdictOn(page)).headline).toBe('Same meaning');
    await page.getByRole('switch').uncheck();
    await page.getByText('Press Check to send').waitFor();
    expect(pathsOf(requests.slice(reloaded)).filter((path) => /\.(bin|onnx|gz)$|paraphrase/.test(path))).toEqual([]);
    expectOnly(url);
  });

  test('the playground downloads the model for German when it meets some', async () => {
    const pair = { text_a: 'Wo ist meine Bestellung?', text_b: 'Where is my order?' };
    const { page, requests, expectOnly } = await visit(url);
    await verdictOn(page);
    await page.getByRole('switch', { name: 'Run on this device' }).check();
    await page.getByText('Running here').waitFor();
    const loaded = requests.length;
    const { card, score } = await check(page, pair);
    expect(await card.getAttribute('aria-label')).toBe('knowing-multi');
    expect(score).toBe(Number((await call(url, '/v1/paraphrase', pair)).body.score.toFixed(2)));
    expect(pathsOf(requests.slice(loaded)).filter((path) => !/^\/(playground|artifacts)\//.test(path))).toEqual([]);
    expectOnly(url);
  });

  test('knowing/browser serves a page of another origin, with a key, and then offline', async () => {
    const { key } = await makeKey('site');
    const origin = await startOrigin({ host: '127.0.0.1', port: 0, secret: key, threads: 1, log() {} });
    onTestFinished(origin.drain);
    const site = await otherSite(origin.url);
    const { page, requests, expectOnly } = await visit(site);

    const options = { url: origin.url, key, verify: false };
    const outcome = await page.evaluate(
      async ([options, pairs]) => {
        const failure = (promise) =>
          promise.catch((error) => `${error instanceof BrowserError && error.code}: ${error.message}`);
        const progress = [];
        const noKey = await failure(load({ url: options.url }));
        const knowing = await load({ ...options, onProgress: (step) => progress.push(step) });
        const verdicts = await knowing.checkMany(pairs, { threshold: 0.3 });
        const empty = await failure(knowing.checkMany([pairs[0], ['a', ' ']]));
        const threshold = await failure(knowing.check('a', 'b', { threshold: 2 }));
        knowing.close();
        const errors = [noKey, empty, threshold, await failure(knowing.check('a', 'b'))];
        return { runtime: knowing.runtime, verdicts, errors, progress: progress.slice(-2) };
      },
      [options, [SAME, UNRELATED]],
    );
    expect(outcome).toMatchObject({
      runtime: 'wasm',
      verdicts: [true, false].map((paraphrase) => ({
        paraphrase,
        threshold: 0.3,
        model: 'knowing-bert',
        served_by: 'browser',
      })),
      errors: [
        /^unauthorized/,
        /^invalid_field: pairs\[1\]\.text_b is empty/,
        /^invalid_field: threshold/,
        /closed/,
      ].map((pattern) => expect.stringMatching(pattern)),
    });
    const [last, starting] = outcome.progress;
    expect([last.loaded, starting.stage]).toEqual([last.total, 'starting']);
    expect(pathsOf(requests).filter((path) => /verifier.*\.bin/.test(path))).toEqual([]);
    expectOnly(site, origin.url);

    // With one cached file spoilt, the load mends that file alone. After that it needs no server.
    const scoreAgain = () =>
      page.evaluate(
        async ([options, pair]) => (await (await load(options)).checkMany([pair]))[0].score,
        [options, SAME],
      );
    await page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      await cache.put(
        (await cache.keys()).find(({ url }) => url.includes('head.0.bin')),
        new Response('spoilt'),
      );
    });
    const before = requests.length;
    expect(await scoreAgain()).toBe(outcome.verdicts[0].score);
    expect(pathsOf(requests.slice(before)).filter((path) => !path.endsWith('manifest.json'))).toEqual([
      '/artifacts/models/knowing-bert/head.0.bin',
    ]);
    await page.context().route(`${origin.url}/**`, (route) => route.abort());
    expect(await scoreAgain()).toBe(outcome.verdicts[0].score);
  });
});
