import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeKey } from '../../../../build/keys/key-file.ts';
import { PACKAGE_ARTIFACTS } from '../../../../edge/node/host.ts';
import { diskPlayground } from '../../../../edge/origin/playground.ts';
import { OWN_DATA } from '../../../../training/recipes/recipe.ts';
import { scratchFolder } from '../../../scratch.ts';
import { bearer, expectProblem } from '../http.ts';
import { inProcess } from '../in-process.ts';

const scratch = scratchFolder();
const MODEL = 'models/knowing-bert/manifest.json';
const PACK = 'knowledge/wikipedia/manifest.json';

const serving = (options = {}, access = {}) => inProcess({ playground: diskPlayground(options), access });

/** An owner's folder with the shipped manifests, changed by `edits`, and with no weights. */
function folderWith(name, edits = {}) {
  const folder = join(scratch, name);
  for (const path of ['manifest.json', MODEL, PACK, 'models/verifier/manifest.json']) {
    const json = JSON.parse(readFileSync(join(PACKAGE_ARTIFACTS, path), 'utf8'));
    edits[path]?.(json);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), JSON.stringify(json));
  }
  return folder;
}

describe('the page', () => {
  test('comes with a policy that allows no other host and no inline code', async () => {
    const { status, headers, body } = await serving().send('/');
    expect([status, headers.get('Content-Type')]).toEqual([200, 'text/html; charset=utf-8']);
    expect(headers.get('Content-Security-Policy')).toMatch(/^default-src 'none'/);
    expect(headers.get('Content-Security-Policy')).not.toMatch(/'unsafe-|https?:|\*/);
    for (const [, path] of body.matchAll(/(?:src|href)="([^"]*)"/g)) {
      expect((await serving().send(path)).status, path).toBe(200);
    }
  });

  test('gives way to the reference on a host that was built without it', async () => {
    const { status, headers } = await inProcess().send('/');
    expect([status, headers.get('Location')]).toEqual([302, '/docs']);
  });

  test.each(['..%2F..%2Fpackage.json', '..%5Ccli%5Cmain.js', 'none.js', '%00'])('has no file %s', async (name) => {
    expectProblem(await serving().send(`/playground/${name}`), 404, 'not_found');
  });
});

describe('the artifacts', () => {
  test('of the shipped model go to any origin, byte for byte', async () => {
    const { send, fetch } = serving();
    const { models } = JSON.parse(readFileSync(join(PACKAGE_ARTIFACTS, 'manifest.json'), 'utf8'));
    const defaults = models.filter((id) => ['knowing-bert', 'knowing-multi'].includes(id));
    expect((await send('/artifacts/manifest.json')).body).toEqual({ format: 1, models: defaults });
    const { files } = (await send(`/artifacts/${MODEL}`)).body;
    const response = await fetch('http://localhost/artifacts/models/knowing-bert/head.0.bin');
    expect(response.headers.get('Access-Control-Allow-Origin')).toBe('*');
    expect(
      createHash('sha256')
        .update(await response.bytes())
        .digest('hex'),
    ).toBe(files['head.0.bin'].sha256);
  });

  test("never include the owner's glossary, collections, cards or other models", async () => {
    const own = (catalogue) =>
      Object.assign(catalogue, { models: ['knowing-bert', 'tuned'], glossary: true, collections: ['faq'] });
    const artifacts = folderWith('bundle', { 'manifest.json': own });
    const secrets = [
      'glossary.json',
      'collections/faq.json',
      'release.json',
      'models/knowing-bert/README.md',
      'models/tuned/manifest.json',
    ];
    for (const path of secrets) cpSync(join(artifacts, MODEL), join(artifacts, path));
    const { send } = serving({ artifacts, onDevice: 'any' });
    expect((await send('/artifacts/manifest.json')).body).toEqual({ format: 1, models: ['knowing-bert'] });
    for (const path of [...secrets, 'models/knowing-bert/..%2F..%2Fglossary.json']) {
      expectProblem(await send(`/artifacts/${path}`), 404, 'not_found');
    }
    expectProblem(await send('/artifacts/models/knowing-bert/head.0.bin'), 503, 'artifact_unavailable', /head\.0\.bin/);
  });

  test.each([
    ['pairs', { [MODEL]: ({ terms }) => terms.data.push({ name: OWN_DATA, licence: '', commercial: null }) }],
    ['knowledge pack', { [PACK]: ({ files }) => Object.assign(files['directory.bin'], { sha256: '0' }) }],
  ])("stay private when they hold the owner's %s, until the owner says otherwise", async (what, edits) => {
    const artifacts = folderWith(what, edits);
    for (const path of ['manifest.json', MODEL, PACK]) {
      expectProblem(await serving({ artifacts }).send(`/artifacts/${path}`), 404, 'not_found', `owner's ${what}`);
      expect((await serving({ artifacts, onDevice: 'any' }).send(`/artifacts/${path}`)).status).toBe(200);
    }
  });

  test('are refused when they are turned off, or when the pack would not fit in a browser', async () => {
    expectProblem(await serving({ onDevice: 'off' }).send(`/artifacts/${MODEL}`), 404, 'not_found', /turned .* off/);
    const artifacts = folderWith('large', {
      [PACK]: ({ files }) => Object.assign(files['directory.bin'], { bytes: 1e9 }),
    });
    expectProblem(await serving({ artifacts }).send(`/artifacts/${MODEL}`), 404, 'not_found', /too large/);
  });

  test('need a key where the API does, though the page does not', async () => {
    const { key, stored } = await makeKey('user');
    const { send } = serving({}, { anonymous: false, keys: [stored] });
    expect((await send('/')).status).toBe(200);
    expectProblem(await send(`/artifacts/${MODEL}`), 401, 'unauthorized');
    const { status, headers } = await send(`/artifacts/${MODEL}`, undefined, bearer(key));
    expect([status, headers.get('Cache-Control')]).toEqual([200, 'no-store']);
  });
});
