// The release as its owner runs it, from labelled files to an origin under traffic. The tests are one story, in order.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { startWorkers } from '../../build/local/workerd.ts';
import { modelWorkersOf } from '../../build/release/uploads.ts';
import { startOrigin } from '../../edge/origin/server.ts';
import { call } from '../edge/api/http.ts';
import { scratchFolder } from '../scratch.ts';
import { madeUpPairs } from '../training/tiny-world.ts';
import { asCsv, fakeAccount, writeOwner, writeSettings } from './release/world.ts';

const folder = scratchFolder();
const { data, artifacts } = await writeOwner(folder);
const [releases, labelled] = [join(folder, 'releases'), join(folder, 'labelled')];
const account = fakeAccount(join(folder, 'account.jsonl'));
const FROZEN = madeUpPairs(40, 7);
const [UNLIKE, ALIKE] = FROZEN.map(({ text_a, text_b }) => ({ text_a, text_b }));

mkdirSync(labelled);
writeFileSync(join(labelled, 'january.csv'), asCsv([...madeUpPairs(60, 5), FROZEN[0]]));
writeFileSync(join(folder, 'frozen.csv'), asCsv(FROZEN));
const settings = writeSettings(folder, 'releases', {
  models: { 'knowing-bert': { pairs: 'labelled', frozen: { file: 'frozen.csv', threshold: 0.5 } } },
  // The tiny model knows no English, so its figures on our sets are noise, and so is the time of so small a check.
  gate: { validationDrop: 0.15, suiteDrop: 0.15, frozenDrop: 0.1, timeRatio: 100 },
  edge: { rollout: [10, 50], waitSeconds: 0 },
});

function start(flags, env = account.env) {
  const args = ['node_modules/zx/build/cli.js', 'build/release.ts', '--config', settings, ...flags];
  const child = spawn(process.execPath, args, { env: { ...process.env, KNOWING_DATA: data, ...env } });
  onTestFinished(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
  return { child, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
}
const SMOKE = ['--profile', 'smoke'];
const release = (flags = SMOKE, env = account.env) => start(flags, env).ended;
const json = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const lastReport = () => join(releases, 'reports', readdirSync(join(releases, 'reports')).sort().at(-1));
const stagesOf = (report, status) => [
  ...new Set(report.stages.filter((one) => one.status === status).map(({ stage }) => stage)),
];
const versionIn = (root) => json(root, 'models/knowing-bert/manifest.json').version;
const until = (assertion) => vi.waitFor(assertion, { timeout: 150_000, interval: 200 });

const origin = await startOrigin({
  host: '127.0.0.1',
  port: 0,
  device: 'cpu',
  threads: 1,
  artifacts,
  releases,
  log() {},
});
const health = async () => (await call(origin.url, '/health')).body;
const answers = [];
let isOver = false;
const traffic = (async () => {
  for (; !isOver; await setTimeout(100)) {
    answers.push(
      await call(origin.url, '/v1/paraphrase/batch', { pairs: [UNLIKE, ALIKE] }).catch((error) => ({ error })),
    );
  }
})();
afterAll(async () => {
  isOver = true;
  await traffic;
  await origin.drain();
});

let candidate: string;

test("a dry run goes through every stage, wrangler's own dry run among them, and publishes nothing", async () => {
  const { status, stdout, stderr } = await release([...SMOKE, '--dry-run'], {});
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toContain('60 pairs from january.csv, and 1 kept out because they are frozen');
  const report = json(lastReport(), 'report.json');
  expect(report.outcome).toBe('passed');
  expect(stagesOf(report, 'done')).toEqual(['intake', 'train', 'export', 'evaluate', 'gate', 'smoke']);
  const criteria = ['validation', 'suite', 'frozen', 'int8', 'speed', 'terms', 'size', 'memory'];
  expect([...new Set(report.checks.map(({ criterion }) => criterion))]).toEqual(criteria);
  expect(readdirSync(releases).filter((name) => !name.startsWith('.'))).toEqual(['reports']);

  const card = readFileSync(join(lastReport(), 'card-knowing-bert.md'), 'utf8');
  expect(card).toContain(`| january.csv | 61 | ${report.data['knowing-bert'][0].sha256} |`);
  expect(card).toMatch(/Seed: 1\n- Versions: knowing .*tfjs .*node /);
  candidate = report.candidate;
});

test('a release that is killed while publishing leaves the old one serving, and none runs beside it', async () => {
  const { child, ended } = start(SMOKE, { ...account.env, FAKE_HANG_ON: '@10%' });
  await until(() => expect(account.entries().at(-1)?.command).toBe('versions deploy v1@10% v0@90%'));
  const second = await release();
  expect(second).toMatchObject({ status: 3, stderr: expect.stringContaining(`process ${child.pid}`) });

  child.kill('SIGKILL');
  process.kill(account.entries().at(-1).pid);
  await ended;
  account.newCommands();
  expect(existsSync(join(releases, candidate))).toBe(true);
  expect(existsSync(join(releases, 'current.json'))).toBe(false);
  expect(json(lastReport(), 'report.json').outcome).toBe('unfinished');
  expect((await health()).version).toBe(versionIn(artifacts));
});

test('the next run resumes, and the release goes live in the origin and at the edge', async () => {
  const { status, stdout, stderr } = await release();
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toContain(`Published release ${candidate}.`);
  expect(stagesOf(json(lastReport(), 'report.json'), 'done')).toEqual(['intake', 'publish']);
  expect(account.newCommands()).toEqual([
    'versions deploy v0@100%',
    'deployments status',
    ...modelWorkersOf(candidate).map(({ name }) => `deploy ${name}`),
    'versions upload',
    'versions deploy v2@10% v0@90%',
    'versions deploy v2@50% v0@50%',
    'versions deploy v2@100%',
  ]);

  const published = join(releases, candidate);
  const version = versionIn(published);
  expect(version).not.toBe(versionIn(artifacts));
  expect(statSync(join(published, 'manifest.json')).mode & 0o222).toBe(0);
  await until(async () => expect(await health()).toMatchObject({ release: candidate, version }));

  const { vars } = account.entries().findLast(({ config }) => config).config;
  const workers = await startWorkers({ artifacts: published, vars });
  onTestFinished(workers.stop);
  const { body, headers } = await call(workers.url, '/v1/paraphrase', ALIKE);
  expect(body).toMatchObject({ version, served_by: 'edge' });
  expect(headers.get('X-Knowing-Release')).toBe(candidate);
});

test('a candidate that learnt from spoiled labels is refused, with the reason', async () => {
  const spoiled = madeUpPairs(200, 6).map((pair) => ({ ...pair, label: 1 - pair.label }));
  writeFileSync(join(labelled, 'february.csv'), asCsv(spoiled));
  const { status, stdout, stderr } = await release();
  expect(status, stdout + stderr).toBe(2);
  expect(stdout).toMatch(/- frozen, knowing-bert: accuracy on 40 frozen pairs at the threshold 0.5 went from/);
  expect(readFileSync(join(lastReport(), 'report.md'), 'utf8')).toContain('| REFUSED | frozen |');
  expect(json(releases, 'current.json').release).toBe(candidate);
  expect(account.newCommands()).toEqual([]);
  rmSync(join(labelled, 'february.csv'));
});

test('with nothing new it says so and ships nothing, though a file was renamed and its rows reordered', async () => {
  rmSync(join(labelled, 'january.csv'));
  writeFileSync(join(labelled, 'first.csv'), asCsv(madeUpPairs(60, 5).reverse()));
  expect(await release()).toMatchObject({ status: 0, stdout: expect.stringContaining('Nothing new') });
  expect(stagesOf(json(lastReport(), 'report.json'), 'done')).toEqual(['intake']);
  expect(account.newCommands()).toEqual([]);
});

test('one command rolls back the edge and the origin, and the schedule does not undo it', async () => {
  const [before] = json(releases, 'current.json').earlier;
  expect(await release(['--rollback'])).toMatchObject({ status: 0, stdout: expect.stringContaining(`to ${before}`) });
  expect(account.newCommands().slice(-2)).toEqual(['versions upload', 'versions deploy v3@100%']);
  expect(account.entries().findLast(({ model }) => model).model.version).toBe(versionIn(artifacts));
  await until(async () => expect(await health()).toMatchObject({ release: before, version: versionIn(artifacts) }));

  expect((await release()).stdout).toMatch(/Nothing new.* which was rolled back/);
  expect(json(releases, 'current.json').release).toBe(before);
});

test('through all that no request failed, and no answer mixed two releases', () => {
  expect(answers.filter(({ status }) => status !== 200)).toEqual([]);
  const served = answers.map(({ headers, body }) => ({ release: headers.get('X-Knowing-Release'), body }));
  for (const { release, body } of served) {
    const version = versionIn(release ? join(releases, release) : artifacts);
    expect([body, ...body.results].map((one) => one.version)).toEqual([version, version, version]);
  }
  expect(new Set(served.map(({ release }) => release)).size).toBe(3);
});
