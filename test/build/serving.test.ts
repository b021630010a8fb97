import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createTestHarness, unstable_readConfig as readConfig } from 'wrangler';
import { measureWorkerMemory } from '../../build/bench/memory.ts';
import { modelWorkerConfigs } from '../../build/cloudflare/model-workers.ts';
import { MAIN_CONFIG } from '../../build/cloudflare/wrangler.ts';
import { bytesOf } from '../../edge/core/artifacts/parts.ts';
import { bearer, call, expectProblem, freePairs, SAME } from '../edge/api/http.ts';
import { scratchFolder } from '../scratch.ts';

const scratch = scratchFolder();
Object.assign(process.env, { WRANGLER_SEND_METRICS: 'false', CLOUDFLARE_CF_FETCH_ENABLED: 'false' });

const run = (script, args, env) =>
  spawnSync(process.execPath, [`build/${script}.ts`, ...args], { encoding: 'utf8', env: { ...process.env, ...env } });
const keysIn =
  (file) =>
  (...args) =>
    run('keys', ['--file', join(scratch, file), ...args]);

describe('npm run keys', () => {
  test('makes, lists and revokes keys, and keeps only their hashes', () => {
    const keys = keysIn('made.json');
    const key = keys('create', 'shop').stdout.trim();
    expect(key).toMatch(/^kn_[\w-]{43}$/);
    expect(readFileSync(join(scratch, 'made.json'), 'utf8')).not.toContain(key.slice(3));
    keys('create', 'owner', '--admin');
    expect(keys('create', 'shop')).toMatchObject({ status: 1, stdout: '' });
    expect(keys('revoke', 'shop').status).toBe(0);
    expect(keys('revoke', 'shop').stderr).toContain('no key named shop');
    expect(keys('list').stdout).toBe('owner (admin)\n');
  });

  test('does not push a file that is not there', () => {
    expect(keysIn('none.json')('push').stderr).toContain('would revoke them all');
  });
});

describe('npm start', () => {
  async function start(args) {
    const child = spawn(process.execPath, ['build/start.ts', ...args], { env: { ...process.env, PORT: '0' } });
    onTestFinished(() => child.kill());
    const [line] = await once(createInterface(child.stdout), 'line');
    return { child, url: line.match(/http:\/\/127\.0\.0\.1:\d+/)[0] };
  }

  test('two run side by side, one with an origin and one with keys, and leave nothing behind', async () => {
    const key = keysIn('served.json')('create', 'shop').stdout.trim();
    const keyFlags = ['--keys', join(scratch, 'served.json'), '--var', 'ALLOW_ANONYMOUS=false'];
    const [routing, keyed] = await Promise.all([start(['--origin']), start(keyFlags)]);

    expect((await call(routing.url, '/v1/paraphrase/batch', { pairs: freePairs(256) })).body.served_by).toBe('origin');
    expectProblem(await call(keyed.url, '/v1/models'), 401, 'unauthorized');
    expect((await call(keyed.url, '/v1/models', undefined, bearer(key))).status).toBe(200);
    const third = run('start', [], { PORT: new URL(keyed.url).port });
    expect(third).toMatchObject({ status: 1, stderr: expect.stringContaining('is in use') });

    for (const [{ child, url }, signal] of [
      [routing, 'SIGTERM'],
      [keyed, 'SIGINT'],
    ]) {
      child.kill(signal);
      expect(await once(child, 'exit')).toEqual([0, null]);
      await expect(fetch(url)).rejects.toThrow();
    }
  });
});

describe('a deployment', () => {
  test('npm run deploy -- --dry-run builds every Worker', () => {
    const { status, stdout, stderr } = run('deploy', ['--dry-run']);
    expect(status, stderr).toBe(0);
    const mebibytes = Array.from(stdout.matchAll(/Total Upload: ([\d.]+) KiB/g), ([, kib]) => kib / 1024);
    expect(mebibytes).toHaveLength(1 + modelWorkerConfigs().length);
    // Only the Chinese one has ONNX Runtime.
    expect(mebibytes.filter((size) => size > 8)).toHaveLength(1);
  });

  test("wrangler's own build answers from its assets, and gives none of them away", async () => {
    const harness = createTestHarness({
      workers: [MAIN_CONFIG, ...modelWorkerConfigs()].map((configPath) => ({ configPath })),
    });
    onTestFinished(harness.close);
    const { origin } = (await harness.listen()).url;
    expect((await call(origin, '/v1/paraphrase', { ...SAME, explain: true })).body.evidence).toHaveProperty('verifier');
    for (const path of ['/manifest.json', '/models/knowing-bert/tokenizer.json']) {
      expectProblem(await call(origin, path), 404, 'not_found');
      expect((await harness.getWorker('knowing-verifier').fetch(path)).status).toBe(404);
    }
    for (const config of modelWorkerConfigs()) {
      expect(readConfig({ config })).toMatchObject({ workers_dev: false, preview_urls: false });
    }
  });

  test('no Worker keeps an address for its old versions, which would honour revoked keys', () => {
    const configs = [MAIN_CONFIG, ...modelWorkerConfigs()];
    expect(configs.map((config) => readConfig({ config }).preview_urls)).toEqual([false, false, false, false]);
  });

  // An isolate has 128 MB, which is 122 MiB, for its heap and its WASM memory together, and local workerd enforces
  // nothing. This measures one request at a time, so 12 MiB are left for what others bring: up to 8 MiB of bodies in
  // flight, and garbage that the collector has not reached.
  test('with every model loaded, each Worker peaks under 110 MiB, and each English one at 90 or less', async () => {
    const workers = await measureWorkerMemory();
    for (const { peakMiB } of workers) expect(peakMiB).toBeLessThan(110);
    const [main, verifier] = workers;
    // The weights lie partly in the heap and partly in WASM memory, and a probe that missed either would see less.
    const weightsMiB = (id) =>
      bytesOf(Object.values(JSON.parse(readFileSync(`artifacts/models/${id}/manifest.json`, 'utf8')).files)) / 2 ** 20;
    expect(main.peakMiB).toBeGreaterThan(weightsMiB('knowing-bert') + weightsMiB('knowing-albert'));
    expect(verifier.peakMiB).toBeGreaterThan(weightsMiB('verifier'));
    for (const { peakMiB } of [main, verifier]) expect(peakMiB).toBeLessThanOrEqual(90);
  }, 360_000);
});
