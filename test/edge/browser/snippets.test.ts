import { spawnSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clientSnippet, curlSnippet } from '../../../edge/browser/page/snippets.ts';

const AWKWARD = ["'", '"', '\\', '`id`', '$(id)', '$HOME', '!!', '\n', '\u2028', '\u202e', '\ud83d', '*/', '中文'];
const text = fc.string({ unit: fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: 'binary', maxLength: 2 })) });
const pairs = await fc.sample(fc.record({ text_a: text, text_b: text }), { seed: 1, numRuns: 100 });
const options = { threshold: 0.7, explain: true };
const requests = pairs.map((pair) => ({ url: 'http://localhost', pair, options, needsKey: false }));

test.skipIf(process.platform === 'win32')('a shell hands curl the very texts', () => {
  const script = ['curl() { printf "%s\\0" "$5"; }', ...requests.map(curlSnippet)].join('\n');
  const bodies = spawnSync('sh', { input: script, encoding: 'utf8' }).stdout.split('\0').slice(0, -1);
  expect(bodies.map((body) => JSON.parse(body))).toEqual(requests.map(({ pair }) => ({ ...pair, ...options })));
});

test('the TypeScript passes the very texts', async () => {
  const AsyncFunction = (async () => {}).constructor;
  for (const request of requests) {
    const logged = [];
    const run = AsyncFunction('createClient', 'console', clientSnippet(request).replace(/^import .*/, ''));
    await run(() => ({ check: (...args) => args }), { log: (args) => logged.push(...args) });
    expect(logged).toEqual([request.pair.text_a, request.pair.text_b, request.options]);
  }
});
