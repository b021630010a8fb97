import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeWorkers, runWorkers, startWorkers } from '../../../build/local/workerd.ts';
import { PACKAGE_ARTIFACTS } from '../../../edge/node/host.ts';
import { fixture } from '../../released/checkout.ts';
import { scratchFolder } from '../../scratch.ts';
import { call, expectProblem, REVERSED, SAME } from '../api/http.ts';

const scratch = scratchFolder();

/** Assets that hold back the first file of weights of each model until they are told to go on. */
function slowAssets() {
  const reads = [];
  const packReads = [];
  const gate = () => ({ reached: Promise.withResolvers(), opened: Promise.withResolvers() });
  const gates = { 'knowing-bert': gate(), verifier: gate() };
  async function serve({ url }) {
    const { pathname } = new URL(url);
    const [, model] = pathname.match(/^\/models\/(.*)\/.*\.bin$/) ?? [];
    if (pathname.startsWith('/knowledge/')) packReads.push(pathname);
    if (model) {
      reads.push(pathname);
      gates[model].reached.resolve();
      await gates[model].opened.promise;
    }
    return new Response(readFileSync(join(PACKAGE_ARTIFACTS, pathname)));
  }
  return { reads, packReads, gates, serve };
}

test('a client that leaves during the cold load harms no other request, and the pack is four reads', async () => {
  const { reads, packReads, gates, serve } = slowAssets();
  const workers = await describeWorkers();
  for (const { serviceBindings } of workers) serviceBindings.ASSETS = serve;
  const lines = [];
  const { url, stop } = await runWorkers(workers, { onLog: (line) => lines.push(line) });
  onTestFinished(stop);

  const staying = [];
  for (const [model, verify] of [
    ['knowing-bert', false],
    ['verifier', true],
  ]) {
    const body = { ...SAME, verify };
    const leaving = request(`${url}/v1/paraphrase`, { method: 'POST', agent: false }).on('error', () => {});
    leaving.end(JSON.stringify(body));
    await gates[model].reached.promise;
    const waiting = call(url, '/v1/paraphrase', body);
    // With a reset, since workerd takes an orderly close for a client that has only finished sending.
    leaving.socket.resetAndDestroy();
    // A round trip, by whose end workerd has seen the reset.
    await call(url, '/v1/models');
    gates[model].opened.resolve();
    staying.push(await waiting, await call(url, '/v1/paraphrase', body));
  }

  expect(staying.map(({ body }) => body.paraphrase)).toEqual([true, true, true, true]);
  await vi.waitFor(() => expect(lines.filter((line) => JSON.parse(line).status === 499)).toHaveLength(2), 10_000);
  expect(reads).toEqual([...new Set(reads)]);

  const pair = { text_a: 'Aspirin thins the blood.', text_b: 'A compiler translates source code.', explain: true };
  expect((await call(url, '/v1/paraphrase', pair)).body.evidence.outlines).toHaveLength(5);
  expect(packReads).toHaveLength(4);
});

test('a missing or damaged artifact is a 503 that names it, and the next request tries again', async () => {
  cpSync(PACKAGE_ARTIFACTS, scratch, { recursive: true });
  const weightsOf = (id) =>
    `models/${id}/${readdirSync(join(scratch, 'models', id)).find((name) => name.endsWith('.bin'))}`;
  const remove = (path) => {
    renameSync(join(scratch, path), join(scratch, `${path}.away`));
    return () => renameSync(join(scratch, `${path}.away`), join(scratch, path));
  };
  const flipBit = (path) => {
    const bytes = readFileSync(join(scratch, path));
    bytes[1000] ^= 1;
    writeFileSync(join(scratch, path), bytes);
    return () => flipBit(path);
  };
  const [model, verifier] = [weightsOf('knowing-bert'), weightsOf('verifier')];
  const harms = [
    ['manifest.json is missing', remove('manifest.json')],
    ['knowledge/wikipedia/outlines/.* is missing', remove('knowledge/wikipedia/outlines')],
    [`${model} is damaged`, flipBit(model)],
    [`${verifier} is damaged`, flipBit(verifier)],
  ];
  const { url, stop } = await startWorkers({ artifacts: scratch });
  onTestFinished(stop);
  const check = (pair) => call(url, '/v1/paraphrase', pair);

  expectProblem(await call(url, '/health'), 503, 'artifact_unavailable');
  for (const [detail, mend] of harms) {
    for (const answer of await Promise.all([check(SAME), check(REVERSED)])) {
      expectProblem(answer, 503, 'artifact_unavailable', new RegExp(detail));
    }
    mend();
  }
  expect((await check(SAME)).body.paraphrase).toBe(true);
  expect((await call(url, '/health')).body).toMatchObject({ status: 'ok', device: 'wasm' });
});

test('a Worker carries ONNX Runtime only for models that need it', async () => {
  async function withOnnx(artifacts) {
    const workers = await describeWorkers({ artifacts });
    return workers
      .filter(({ modules }) => modules.some(({ path }) => path.includes('ort-wasm')))
      .map(({ name }) => name);
  }
  expect(await withOnnx()).toEqual(['knowing-chinese']);
  expect(await withOnnx(fixture('format-2'))).toEqual(expect.arrayContaining(['knowing', 'knowing-verifier']));
});
