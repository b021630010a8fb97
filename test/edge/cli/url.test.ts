import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { jsonLines, knowing, QUIET, start } from './command.ts';

const KEY = 'a-secret-that-only-this-test-knows-0123456789';
const env = { KNOWING_API_KEY: KEY };
const server = start(['serve', '--port', '0'], { ORIGIN_SECRET: KEY });
let url: string;

beforeAll(async () => {
  url = await new Promise((resolve, reject) => {
    server.once('exit', () => reject(new Error('The server did not start.')));
    for (const input of [server.stdout, server.stderr]) {
      createInterface({ input }).on('line', (line) => {
        const [found] = line.match(/http:\/\/127\.0\.0\.1:\d+/) ?? [];
        if (found) resolve(found);
      });
    }
  });
});

afterAll(async () => {
  if (server.kill('SIGKILL')) await once(server, 'exit');
});

test('check asks the server, with the key and the options', async () => {
  const args = ['check', 'Turn on the alarm.', 'Switch the alarm on.', '--url', url, '--threshold', '0.25', '--json'];
  const { stdout, stderr } = await knowing([...args, '--key', KEY]);
  expect(stderr).toBe(QUIET);
  expect(JSON.parse(stdout)).toMatchObject({ paraphrase: true, threshold: 0.25, served_by: 'origin' });
  expect(await knowing(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(/^error: .*key/i) });
});

test('score sends a file of more rows than one request holds', async () => {
  const ids = Array.from({ length: 300 }, (_, id) => String(id));
  const input = `id,text_a,text_b\n${ids.map((id) => `${id},same,same\n`).join('')}`;
  const { stdout } = await knowing(['score', '-', '--url', url], { input, env });
  expect(jsonLines(stdout)).toMatchObject(ids.map((id) => ({ id, score: 1 })));
});

test('dedupe refuses a file that the server cannot take whole', async () => {
  const args = ['dedupe', '-', '--url', url, '--json'];
  const small = await knowing(args, { input: 'One text\nOne text\n', env });
  expect(JSON.parse(small.stdout).groups).toEqual([{ keep: 0, duplicates: [{ index: 1, score: 1 }] }]);
  const big = await knowing(args, { input: 'One text\n'.repeat(2001), env });
  expect(big).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(/would be missed.*without --url/) });
});
