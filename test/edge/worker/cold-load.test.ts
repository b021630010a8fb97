import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startWorkers } from '../../../build/serving/workerd.ts';
import { PACKAGE_ARTIFACTS } from '../../../edge/cli/host.ts';
import { scratchFolder } from '../../scratch.ts';
import { call, expectProblem, REVERSED, SAME } from '../api/http.ts';

const scratch = scratchFolder();

async function coldWorkers(artifacts?: string) {
  const lines = [];
  const { url, stop } = await startWorkers({ artifacts, onLog: (line) => lines.push(line) });
  onTestFinished(stop);
  return { url, lines, check: (body, init) => call(url, '/v1/paraphrase', body, init) };
}

test('clients that leave during the cold load harm no other request', async () => {
  const { check, lines } = await coldWorkers();
  // Its refusal needs no model, so the requests below do not wait for the Worker itself to start.
  await check({});
  const leaving = [20, 60, 200].map((ms) =>
    check(SAME, { signal: AbortSignal.timeout(ms) }).catch((error) => error.name),
  );
  await setTimeout(10);
  const staying = await Promise.all([check(SAME), check(REVERSED)]);
  expect(await Promise.all(leaving)).toEqual(Array(3).fill('TimeoutError'));
  expect(staying.map(({ body }) => body.paraphrase)).toEqual([true, false]);
  await vi.waitFor(() => expect(lines.map((line) => JSON.parse(line).status)).toContain(499), { timeout: 60_000 });
  expect((await check(SAME)).status).toBe(200);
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
    [`${model} is damaged`, flipBit(model)],
    [`${verifier} is damaged`, flipBit(verifier)],
    ['knowledge/wikipedia/outlines/.* is missing', remove('knowledge/wikipedia/outlines')],
  ];
  const { url, check } = await coldWorkers(scratch);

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
