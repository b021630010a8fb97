import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import KeyvRedis, { createKeyv } from '@keyv/redis';
import { expect, onTestFinished, test } from 'vitest';
import { load } from '../../../../edge/library/library.ts';
import { scratchFolder } from '../../../scratch.ts';

const scratch = scratchFolder();
const knowing = await load({ threads: 1 });
const QUESTIONS = { first: 'How do I enable dark mode?', second: 'How do I reset my password?' };

function start(command, ...args) {
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => child.kill('SIGKILL'));
  return child;
}

/** Two processes write at once. Both are killed in the middle of it, and this one has had the cache open all along. */
async function killWriters(place, options) {
  const cache = await knowing.cache(options);
  const confirmed = { first: 0, second: 0 };
  const writers = Object.entries(QUESTIONS).map((job) =>
    start(process.execPath, join(import.meta.dirname, 'writer.mjs'), place, ...job),
  );
  await Promise.all(
    Object.keys(QUESTIONS).map(async (name, at) => {
      for await (const number of createInterface(writers[at].stdout)) {
        confirmed[name] = Number(number) + 1;
        if (number === '0' && confirmed.first && confirmed.second) for (const { stdin } of writers) stdin.write('go');
        if (Math.min(confirmed.first, confirmed.second) >= 40) for (const writer of writers) writer.kill('SIGKILL');
      }
      for (const writer of writers) writer.kill('SIGKILL');
    }),
  );
  expect(Math.min(confirmed.first, confirmed.second)).toBeGreaterThanOrEqual(40);

  for (const [name, question] of Object.entries(QUESTIONS)) {
    expect(await cache.get(question.replace(' do ', ' can '))).toMatchObject({ value: name });
  }
  expect((await cache.stats()).entries).toBeGreaterThanOrEqual(confirmed.first + confirmed.second + 2);
  await cache.close();
  const reopened = await knowing.cache(options);
  for (const [name, count] of Object.entries(confirmed)) {
    const hits = await Promise.all(Array.from({ length: count }, (_, number) => reopened.get(`${name} ${number}`)));
    expect(hits.filter((hit, number) => hit?.value !== 'x'.repeat(5000) + number)).toEqual([]);
  }
  await reopened.clear();
  expect(await reopened.get(QUESTIONS.first)).toBeUndefined();
}

test('two processes share a file, and a kill loses nothing that was confirmed', async () => {
  const path = join(scratch, 'new folder', 'cache.db');
  await killWriters(path, { path });
});

async function startRedis() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const server = start('redis-server', '--bind', '127.0.0.1', '--port', String(port), '--save', '', '--dir', scratch);
  for await (const line of createInterface(server.stdout)) {
    if (line.includes('Ready to accept connections')) return `redis://127.0.0.1:${port}`;
  }
  throw new Error('redis-server did not start.');
}

test("they share Redis too, where others' keys are left alone", async ({ skip }) => {
  skip(spawnSync('redis-server', ['--version']).status !== 0, 'needs redis-server on the PATH');
  const url = await startRedis();
  const [store, bare] = [createKeyv(url), new KeyvRedis(url)];
  await store.set('session:1', 'kept');
  await killWriters(url, { store });
  expect(await store.get('session:1')).toBe('kept');
  await expect(knowing.cache({ store: bare })).rejects.toThrow(/Pass a Keyv/);
  await Promise.all([store.disconnect(), bare.disconnect()]);
});
