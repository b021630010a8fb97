import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { PUBLIC_SETS } from '../../../training/data/catalogue.ts';
import { fetchFile } from '../../../training/data/fetch/download.ts';
import { SOURCES } from '../../../training/data/fetch/sources.ts';
import { loadSet } from '../../../training/data/sets.ts';
import { readUnpacked } from '../../../training/data/table.ts';

const CUT_SHORT = Symbol('the connection breaks in the middle of the body');
const served = new Map();
const requests = [];
const server = createServer(({ url }, response) => {
  requests.push(url);
  const body = served.get(url);
  if (body === CUT_SHORT) response.writeHead(200, { 'content-length': 99 }).write('a', () => response.destroy());
  else response.writeHead(body ? 200 : 404).end(body);
});
const root = mkdtempSync(join(tmpdir(), 'knowing-fetch-'));
let mirror: string;
let folder: string;

beforeAll(async () => {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  mirror = `http://127.0.0.1:${server.address().port}`;
});
beforeEach(() => {
  served.clear();
  requests.length = 0;
  folder = mkdtempSync(join(root, 'data-'));
});
afterAll(() => {
  server.close();
  rmSync(root, { recursive: true });
});

describe('fetchFile', () => {
  const CONTENT = 'a\tb\n1\t2\n3\t4\n';
  const sha256 = createHash('sha256').update(CONTENT).digest('hex');
  const source = (file, path) => ({ file, path, commit: 'o/r/c', sha256 });

  test.each([
    ['a file', 'set.tsv', 'x.tsv', { 'x.tsv': CONTENT }],
    ['a file to pack', 'sub/set.tsv.gz', 'x.tsv', { 'x.tsv': CONTENT }],
    [
      'a member of a zip',
      'set.tsv.gz',
      'x.zip',
      { 'x.zip': zipSync({ 'd/._set.tsv': Buffer.from('?'), 'd/set.tsv': Buffer.from(CONTENT) }) },
    ],
    ['tables to join', 'set.tsv', ['0', '1'], { 0: 'a\tb\n1\t2\n', 1: 'a\tb\n3\t4' }],
  ])('fetches %s once', async (_, file, path, files) => {
    for (const [name, body] of Object.entries(files)) served.set(`/o/r/c/${name}`, body);
    expect(await fetchFile(source(file, path), folder, `${mirror}/`)).toBe('fetched');
    expect(String(await readUnpacked(join(folder, file)))).toBe(CONTENT);
    served.clear();
    expect(await fetchFile(source(file, path), folder, mirror)).toBe('present');
  });

  test.each([
    ['other content', 'changed', /SHA-256/],
    ['a missing file', undefined, /x\.tsv answered 404/],
    ['a broken connection', CUT_SHORT, /could not get .*x\.tsv/],
  ])('%s leaves the folder as it was', async (_, body, message) => {
    writeFileSync(join(folder, 'set.tsv'), 'mine');
    served.set('/o/r/c/x.tsv', body);
    await expect(fetchFile(source('set.tsv', 'x.tsv'), folder, mirror)).rejects.toThrow(message);
    expect([readdirSync(folder), readFileSync(join(folder, 'set.tsv'), 'utf8')]).toEqual([['set.tsv'], 'mine']);
  });

  test('a damaged file is replaced, and kept', async () => {
    writeFileSync(join(folder, 'set.tsv.gz'), 'mine');
    served.set('/o/r/c/x.tsv', CONTENT);
    expect(await fetchFile(source('set.tsv.gz', 'x.tsv'), folder, mirror)).toBe('fetched');
    expect(readFileSync(join(folder, 'set.tsv.gz.replaced'), 'utf8')).toBe('mine');
  });
});

test('every file that a loader reads has a pinned source, unless its set needs an application', () => {
  for (const [name, { files, application }] of Object.entries(PUBLIC_SETS)) {
    expect((SOURCES[name] ?? []).map(({ file }) => file).sort()).toEqual(application ? [] : files.toSorted());
    for (const { commit } of SOURCES[name] ?? []) expect(commit).toMatch(/^[^/]+\/[^/]+\/[\da-f]{40}$/);
  }
});

describe('npm run data', () => {
  const run = (args, data = folder) =>
    new Promise((resolve) => {
      const env = { ...process.env, KNOWING_DATA: data };
      execFile(
        process.execPath,
        ['build/fetch-data.ts', '--mirror', mirror, ...args],
        { env },
        (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });

  test('--terms prints the terms and how to apply, and fetches nothing', async () => {
    const { status, stdout } = await run(['--terms'], '');
    expect([status, requests]).toEqual([0, []]);
    expect(stdout).toMatch(/sick\n {2}Terms: CC-BY-NC-SA-3.0. Commercial use: not allowed/);
    expect(stdout).toMatch(/clinical-sts.*data use agreement.*clinicalSTS2019\.train\.txt.*bq.*application/s);
  });

  test('a failure does not stop the other sets, and fails the command', async () => {
    const { status, stderr } = await run(['mqp', 'paws']);
    expect([status, requests.length]).toEqual([1, 3]);
    expect(stderr).toMatch(/mqp\.csv answered 404.*Incomplete: mqp, paws/s);
  });

  test('bad arguments are errors', async () => {
    expect(await run([], '')).toMatchObject({ status: 1, stderr: expect.stringContaining('KNOWING_DATA is not set') });
    expect(await run(['nope'])).toMatchObject({ status: 1, stderr: expect.stringContaining('parade, mrpc') });
    expect(await run(['--mirror', 'nowhere'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('http(s) URL'),
    });
    expect(requests).toEqual([]);
  });

  /** Serves a local copy of a file in the shape that its source has. */
  async function publish(name, { file, commit, path }) {
    const content = await readUnpacked(join(process.env.KNOWING_DATA, PUBLIC_SETS[name].folder, file));
    const header = content.subarray(0, content.indexOf('\n') + 1);
    [path].flat().forEach((part, index) => {
      const body = part.endsWith('.zip') ? zipSync({ [`data/${file.replace(/\.gz$/, '')}`]: content }) : content;
      served.set(`/${commit}/${part}`, index === 0 ? body : header);
    });
  }

  test.skipIf(!process.env.KNOWING_DATA)('fills a folder from a mirror, and resumes (needs KNOWING_DATA)', async () => {
    for (const [name, sources] of Object.entries(SOURCES)) for (const source of sources) await publish(name, source);
    const broken = `/${SOURCES.mqp[0].commit}/mqp.csv`;
    served.set(broken, CUT_SHORT);
    expect(await run([])).toMatchObject({ status: 1, stderr: expect.stringContaining('Incomplete: mqp.') });

    await publish('mqp', SOURCES.mqp[0]);
    requests.length = 0;
    expect([(await run([])).status, requests]).toEqual([0, [broken]]);
    for (const name of Object.keys(SOURCES))
      expect((await loadSet(name, name === 'afqmc' ? 'validation' : 'test', folder)).length).toBeGreaterThan(99);
  });
});
