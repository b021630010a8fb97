import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { describeWorkers, runWorkers } from '../../../build/local/workerd.ts';
import { assetsWithPlayground } from '../../../build/playground/assets.ts';
import { call, expectProblem } from '../api/http.ts';

const MAX_ASSET_BYTES = 25 * 2 ** 20;

test("a deploy's assets give the page, the runtimes and the model, through Cloudflare's own asset router", async () => {
  const directory = await assetsWithPlayground();
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const sizes = readdirSync(directory, { recursive: true }).map((path) => statSync(join(directory, path)).size);
  expect(Math.max(...sizes)).toBeLessThan(MAX_ASSET_BYTES);

  const [main, ...others] = await describeWorkers();
  const { ASSETS: _, BUILD: __, ...serviceBindings } = main.serviceBindings;
  const routerConfig = { has_user_worker: true, invoke_user_worker_ahead_of_assets: true };
  const assets = { directory, binding: 'ASSETS', routerConfig, assetConfig: { html_handling: 'none' } };
  const { url, stop } = await runWorkers([{ ...main, serviceBindings, assets }, ...others], {});
  onTestFinished(stop);

  expect((await call(url, '/')).body).toContain('<title>Knowing playground');
  const runtime = readdirSync(join(directory, 'playground')).find((name) => name.endsWith('.wasm.gz'));
  for (const [route, file] of [
    [`playground/${runtime}`, `playground/${runtime}`],
    ['artifacts/models/knowing-bert/head.0.bin', 'models/knowing-bert/head.0.bin'],
  ]) {
    const served = Buffer.from(await (await fetch(`${url}/${route}`)).arrayBuffer());
    expect(served.equals(readFileSync(join(directory, file))), route).toBe(true);
  }
  for (const path of ['/manifest.json', '/artifacts/models/knowing-bert/README.md', '/playground/none.js']) {
    expectProblem(await call(url, path), 404, 'not_found');
  }
});
