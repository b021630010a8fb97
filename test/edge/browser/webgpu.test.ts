import { expect, onTestFinished, test } from 'vitest';
import { SOFTWARE_WEBGPU } from '../../../build/playground/chromium.ts';
import { startOrigin } from '../../../edge/origin/server.ts';
import { call } from '../api/http.ts';
import { browserWith, check, hasChromium, inChromium, PATIENCE_MS } from './visit.ts';

const visit = browserWith(SOFTWARE_WEBGPU);

/** Few and short, since a software GPU takes many seconds for each. */
const CLEAR_CASES = [
  [{ text_a: 'Lock it', text_b: 'Unlock it' }, 'Different meaning'],
  [{ text_a: 'Start it', text_b: 'Begin it' }, 'Same meaning'],
];

const IS_PRODUCT = /MatMul|Gemm|Einsum|Attention|Conv/;

/** The page's own library, with ONNX Runtime's log turned on. */
const VERBOSE_LIBRARY = `
  import * as library from './knowing.js?real';
  export const load = (options) => library.load({ ...options, verbose: true });`;

/** One entry for each group of nodes in ONNX Runtime's log. Where one provider takes a whole graph, it lists none. */
function placements(logs) {
  const groups = [];
  for (const [, said] of logs.join('\n').matchAll(/VerifyEachNodeIsAssignedToAnEp\] +(.*)/g)) {
    const [, provider, count] = said.match(/placed on \[(\w+)\]\. Number of nodes: (\d+)/) ?? [];
    if (provider) groups.push({ provider, count: Number(count), nodes: [] });
    else if (/^\w+ \(/.test(said)) groups.at(-1).nodes.push(said.split(' ')[0]);
  }
  return groups;
}

test.skipIf(!hasChromium)(
  inChromium("on WebGPU every matrix product runs on the GPU, and the verdicts are the server's"),
  { timeout: PATIENCE_MS },
  async () => {
    const { url, drain } = await startOrigin({ host: '127.0.0.1', port: 0, threads: 1, log() {} });
    onTestFinished(drain);
    const before = (page) =>
      page.route('**/knowing.js', (route) => route.fulfill({ contentType: 'text/javascript', body: VERBOSE_LIBRARY }));
    const { page, logs, requests, expectOnly } = await visit(url, { before });
    await page.getByLabel('Text A').clear();
    await page.getByRole('switch').check();
    await page.locator('#place strong, .error').waitFor();
    expect(await page.locator('.place').textContent()).toContain('Running here on WebGPU');

    const groups = placements(logs);
    const on = (name) => groups.filter(({ provider }) => provider === name);
    const [cpu, gpu] = [on('CPUExecutionProvider'), on('WebGpuExecutionProvider')];
    // The encoder, the head, and the verifier.
    expect([gpu.length, cpu.length + gpu.length]).toEqual([3, groups.length]);
    for (const { nodes, count } of cpu) expect(nodes).toHaveLength(count);
    expect(cpu.flatMap(({ nodes }) => nodes.filter((node) => IS_PRODUCT.test(node)))).toEqual([]);
    expect(gpu.flatMap(({ nodes }) => nodes.filter((node) => IS_PRODUCT.test(node))).length).toBeGreaterThan(100);

    const loaded = requests.length;
    for (const [pair, expected] of CLEAR_CASES) {
      const { body } = await call(url, '/v1/paraphrase', { ...pair, explain: true });
      const { card, headline, score } = await check(page, pair);
      expect([headline, body.paraphrase]).toEqual([expected, expected === 'Same meaning']);
      expect(Math.abs(score - body.score)).toBeLessThan(0.05);
      expect(await card.getByText('A implies B').count()).toBe(body.evidence.verifier ? 1 : 0);
    }
    expect(requests.slice(loaded)).toEqual([]);
    expectOnly(url);
  },
);
