// Exporting, publishing and following releases of a tiny model, with no training.
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAIN_CONFIG } from '../../../build/cloudflare/wrangler.ts';
import { exportRelease } from '../../../build/release/export.ts';
import { planRelease } from '../../../build/release/plan.ts';
import { publish, rollBack } from '../../../build/release/publish.ts';
import { openStages } from '../../../build/release/stages.ts';
import { describeReleases } from '../../../build/release/status.ts';
import { advanced, firstPointer, rolledBack, storeRelease, writePointer } from '../../../build/release/store.ts';
import { modelWorkersOf } from '../../../build/release/uploads.ts';
import { createEngine } from '../../../edge/core/engine.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { createServing } from '../../../edge/origin/follow.ts';
import { readPointer } from '../../../edge/origin/releases.ts';
import { startOrigin } from '../../../edge/origin/server.ts';
import { call } from '../../edge/api/http.ts';
import { scratchFolder } from '../../scratch.ts';
import { fakeAccount, settingsOf, writeOwner } from './world.ts';

// A copy of wrangler.toml, so that a test can bind a bucket. The page has tests of its own.
vi.mock('../../../build/cloudflare/wrangler.ts', async (original) => {
  const [real, fs, os] = [await original(), await import('node:fs'), await import('node:os')];
  const MAIN_CONFIG = `${fs.mkdtempSync(`${os.tmpdir()}/knowing-test-`)}/wrangler.toml`;
  const text = fs.readFileSync(real.MAIN_CONFIG, 'utf8');
  fs.writeFileSync(MAIN_CONFIG, text.replace(/^main = "/m, `main = "${process.cwd()}/`));
  return { ...real, MAIN_CONFIG };
});
vi.mock('../../../build/playground/assets.ts', () => ({ addPlayground: async () => {} }));

const folder = scratchFolder();
const { artifacts, candidate } = await writeOwner(folder);
const quietly = (config) => openStages(config.releases, async () => {});
const until = (assertion) => vi.waitFor(assertion, { timeout: 120_000 });
afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(dirname(MAIN_CONFIG), { recursive: true }));

async function withReleases(name, settings, count = 2) {
  const config = await settingsOf(folder, name, settings);
  const made = [];
  for (let bias = 1; bias <= count; bias++) made.push(await candidate(config, bias));
  const account = fakeAccount(join(folder, `${name}.jsonl`));
  for (const variable of Object.entries(account.env)) vi.stubEnv(...variable);
  return { config, made, account };
}

function spoil(path) {
  const sound = readFileSync(path);
  chmodSync(path, 0o644);
  writeFileSync(path, Buffer.alloc(sound.length));
  return () => writeFileSync(path, sound);
}

test("a release carries the glossary and encodes the collections again for its model's new version", async () => {
  writeFileSync(join(folder, 'terms.csv'), 'term,aliases\nriver,stream');
  writeFileSync(join(folder, 'faq.txt'), 'apple river engine\ncloud stone ticket');
  const settings = await settingsOf(folder, 'bundled', { glossary: 'terms.csv', collections: { faq: 'faq.txt' } });
  const bundled = await exportRelease(quietly(settings), settings, { subject: '', inputs: '', models: [] });

  const { folder: carried } = await candidate(await settingsOf(folder, 'carried', { artifacts: bundled.folder }), 1);
  const engine = createEngine(await nodeHost({ artifacts: carried }));
  const session = await engine.session();
  expect(await engine.collection('faq')).toMatchObject({ version: session.model.version, entries: { length: 2 } });
  expect((await session.checkMany([{ text_a: 'apple stream', text_b: 'apple river' }]))[0].score).toBe(1);
});

test('a tuned model stays when its pairs have gone, and a model that is not there is refused', async () => {
  const { config, made } = await withReleases('expired', { models: { 'knowing-bert': { pairs: 'few.csv' } } }, 1);
  writeFileSync(join(folder, 'few.csv'), 'text_a,text_b,label\napple,river,0');
  const plan = await planRelease(quietly(config), config, 'cpu', made[0]);
  expect(plan).toMatchObject({ training: [], kept: [{ id: 'knowing-bert', folder: made[0].folder }] });
  const misspelt = { ...config, models: { 'knowing-burt': {} } };
  await expect(planRelease(quietly(config), misspelt, 'cpu')).rejects.toThrow('use one of: knowing-bert');
});

describe('an origin', () => {
  async function follow(releases) {
    const notices = [];
    const options = { host: '127.0.0.1', port: 0, device: 'cpu', threads: 1, artifacts, releases, log() {} };
    const { url, drain } = await startOrigin({ ...options, notify: (notice) => notices.push(notice) });
    onTestFinished(drain);
    return { url, notices, served: async () => (await call(url, '/health')).body.release };
  }

  test('keeps its release while the next is damaged or the pointer is, and takes it up once it is mended', async () => {
    const { config, made } = await withReleases('followed', {});
    const [first, second] = [
      await storeRelease(config.releases, made[0]),
      await storeRelease(config.releases, made[1]),
    ];
    await writePointer(config.releases, firstPointer(first.id));
    const origin = await follow(config.releases);
    expect(await origin.served()).toBe(first.id);

    writeFileSync(join(config.releases, 'current.json'), '{"format": 2}');
    await until(() => expect(origin.notices.at(-1)).toMatch(/has format 2/));
    // No load reads this file, so only the release's own hashes can tell.
    const mend = spoil(join(second.folder, 'knowledge/wikipedia/postings/0000.bin'));
    await writePointer(config.releases, advanced(firstPointer(first.id), second.id, 10));
    await until(() => expect(origin.notices.at(-1)).toMatch(/did not load: .*0000.bin is damaged/));
    expect(await origin.served()).toBe(first.id);
    expect((await call(origin.url, '/metrics')).body).toContain('knowing_release_failures_total 2');
    expect(await (await follow(config.releases)).served()).toBe(first.id);

    mend();
    await until(async () => expect(await origin.served()).toBe(second.id));
  });

  test('frees a release only when its last request has ended', async () => {
    const [old, gate] = [{ release: 'old', close: vi.fn() }, Promise.withResolvers()];
    const serving = createServing(old);
    const slow = serving.use(({ release }) => gate.promise.then(() => release));
    serving.replace({ release: 'new', close: vi.fn() });
    expect(await serving.use(async ({ release }) => release)).toBe('new');
    expect(old.close).not.toHaveBeenCalled();
    gate.resolve();
    expect(await slow).toBe('old');
    expect(old.close).toHaveBeenCalledOnce();
  });
});

describe('the edge', () => {
  test("binds each version to its own release's Workers and packs, and deletes those of a pruned release", async () => {
    const { config, made, account } = await withReleases('bound', { edge: {}, keep: 2 }, 3);
    await publish({ ...config, edge: undefined }, made[1], made[0]);
    const plain = readFileSync(MAIN_CONFIG, 'utf8');
    onTestFinished(() => writeFileSync(MAIN_CONFIG, plain));
    writeFileSync(MAIN_CONFIG, `${plain}\n[[r2_buckets]]\nbinding = "KNOWLEDGE"\nbucket_name = "packs"\n`);
    await publish(config, made[2], made[1]);

    const { config: uploaded, assets, model } = account.entries().find(({ config }) => config);
    expect(uploaded.services[0].service).toBe(`knowing-verifier-${made[2].id}`);
    for (const { service } of uploaded.services) expect(service).toContain(made[2].id);
    expect(assets).not.toContain('knowledge');
    expect(model.knowledge.pack).toMatch(/^wikipedia-[0-9a-f]{12}$/);
    const commands = account.newCommands();
    expect(commands).toContain(`r2 object put packs/knowledge/${model.knowledge.pack}/manifest.json`);
    const deletions = modelWorkersOf(made[0].id).map(({ name }) => `delete ${name}`);
    expect(commands.slice(commands.indexOf('versions deploy v1@100%') + 1)).toEqual(deletions);
    expect(existsSync(join(config.releases, made[0].id))).toBe(false);
  });

  test('goes back when the new version turns unhealthy during the roll-out, and the pointer stays', async () => {
    const asked = [];
    const server = createServer(({ headers }, response) => {
      const isWell = asked.push(headers['cloudflare-workers-version-overrides']) === 1;
      response.writeHead(isWell ? 200 : 503).end(JSON.stringify({ release: made[1].id, detail: 'Out of memory.' }));
    }).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');
    const edge = { rollout: [10], waitSeconds: 0, url: `http://127.0.0.1:${server.address().port}/` };
    const { config, made, account } = await withReleases('unhealthy', { edge });

    await expect(publish(config, made[1], made[0])).rejects.toThrow(/503. Out of memory.\nThe edge is back/);
    expect(asked[0]).toBe('knowing="v1"');
    const deployments = account.entries().flatMap(({ shares }) => shares?.join(' ') ?? []);
    expect(deployments).toEqual(['v1@0% v0@100%', 'v1@10% v0@90%', 'v0@100%']);
    expect(await readPointer(config.releases)).toBeUndefined();
  });

  test('a rollback that wrangler refuses changes nothing, and one during a roll-out ends that alone', async () => {
    const { config, made, account } = await withReleases('halfway', { edge: {} }, 3);
    await publish({ ...config, edge: undefined }, made[1], made[0]);
    vi.stubEnv('FAKE_FAIL_ON', 'versions deploy');
    await expect(rollBack(config)).rejects.toThrow(/versions deploy.*failed: Authentication error/);
    await expect(publish(config, made[2], made[1])).rejects.toThrow('could not be taken back');
    expect(await describeReleases(config.releases)).toMatch(new RegExp(`^${made[2].id} +rolling out`));

    vi.stubEnv('FAKE_FAIL_ON', '');
    expect(await rollBack(config)).toContain('unfinished roll-out');
    expect(account.newCommands().at(-1)).toBe('versions deploy v0@100%');
    expect(await readPointer(config.releases)).toMatchObject({ release: made[1].id, withdrawn: [made[2].id] });
  });
});

test('a rollback goes to any release that is kept, forward too, but not to a damaged one', async () => {
  const { config, made } = await withReleases('history', {}, 3);
  const [first, second, third] = made.map(({ id }) => id);
  await expect(rollBack(config)).rejects.toThrow('Nothing is published');
  for (const at of [1, 2]) await publish(config, made[at], made[at - 1]);
  await expect(rollBack(config, '../artifacts')).rejects.toThrow(`Use one of: ${second}, ${first}`);
  await rollBack(config, first);
  expect(await readPointer(config.releases)).toMatchObject({ release: first, earlier: [], withdrawn: [third, second] });
  await expect(rollBack(config)).rejects.toThrow('is the earliest');

  spoil(join(config.releases, second, 'manifest.json'));
  await expect(rollBack(config, second)).rejects.toThrow('is damaged');
  await rollBack(config, third);
  expect(await readPointer(config.releases)).toMatchObject({ release: third, earlier: [first], withdrawn: [second] });
});

test('whatever is published and rolled back, the pointer names each release once', async () => {
  const property = fc.property(fc.array(fc.tuple(fc.boolean(), fc.constantFrom(...'abcdef'))), (steps) => {
    let pointer = firstPointer('a');
    for (const [isBack, id] of steps) {
      pointer = isBack && pointer.earlier.includes(id) ? rolledBack(pointer, id) : advanced(pointer, id, 3);
      const named = [pointer.release, ...pointer.earlier, ...pointer.withdrawn];
      expect([pointer.release, new Set(named).size]).toEqual([id, named.length]);
    }
  });
  await fc.assert(property, { seed: 1 });
});
