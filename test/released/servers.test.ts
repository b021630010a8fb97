import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { scratchFolder } from '../scratch.ts';
import { complete, copyOfFixture, openCheckout } from './checkout.ts';
import { armsOf, ask, EXCHANGES, factsOf, KEY_FILE, KEYS, reportOf, workerFlags } from './http.ts';
import { PAIRS } from './pairs.ts';
import { lost, recorded } from './recorded.ts';
import { copyOfReleases } from './releases.ts';

const checkout = openCheckout();
const folder = scratchFolder();

function serve(start) {
  const server = {};
  beforeAll(async () => void Object.assign(server, await start()));
  afterAll(() => server.stop?.());
  return server;
}

describe('npm start, on a stored bundle, key file and database', () => {
  const bundle = complete(copyOfFixture('bundle', folder));
  const workers = serve(() => checkout.startWorkers(workerFlags(bundle, copyOfFixture('state', folder))));

  // First, because every later request adds rows.
  test("the database's rows give their report, take a label, and keep their users' arms", async () => {
    const { report, arms } = recorded('database');
    expect(await reportOf(workers.url)).toMatchObject(report);
    const client = checkout.require('knowing/client').createClient({ url: workers.url, key: KEYS.shop });
    await client.feedback('answer-5', true);
    expect(await armsOf(workers.url)).toEqual(arms);
    const sum = (some, field) => some.arms.reduce((total, arm) => total + arm[field], 0);
    await vi.waitFor(async () => {
      const now = await reportOf(workers.url);
      expect(['labels', 'units', 'exposures'].map((field) => sum(now, field))).toEqual([5, 6, 12]);
    }, 60_000);
  });

  test.each(Object.keys(EXCHANGES))('%s', async (name) => {
    expect(await ask(workers.url, ...EXCHANGES[name])).toMatchObject(recorded('edge')[name]);
  });

  test('the OpenAPI document keeps every route, field and code, and demands no more', async () => {
    const [then, now] = [recorded('openapi'), factsOf((await ask(workers.url, '/openapi.json')).body)];
    expect(lost(then.promises, now.promises)).toEqual([]);
    const wasThere = (demand) => then.promises.includes(`${demand.split(' has ')[0]}: object`);
    expect(lost(now.demands.filter(wasThere), then.demands)).toEqual([]);
  });
});

describe('knowing serve, on a stored release and key file', () => {
  const origin = serve(() => checkout.startOrigin(['--releases', copyOfReleases(folder), '--keys', KEY_FILE]));

  // The native runtime's last digits differ between CPUs.
  test.each(Object.keys(EXCHANGES))('%s', async (name) => {
    expect(await ask(origin.url, ...EXCHANGES[name])).toMatchObject(recorded('origin', 2)[name]);
  });

  test("the client's methods give the routes' answers", async () => {
    const { createClient, ApiError } = checkout.require('knowing/client');
    const client = createClient({ url: origin.url, key: KEYS.shop, retries: 0 });
    const { batch, dedupe, match, models } = recorded('origin', 2);
    const [, { pairs, ...options }] = EXCHANGES.batch;
    const verdicts = batch.body.results.map(({ id, ...verdict }) => verdict);
    expect(await client.checkMany(pairs, options)).toMatchObject(verdicts);
    expect(await client.check(...PAIRS[17], options)).toMatchObject(verdicts[1]);
    expect(await client.rank('alarm', ['baker', 'alarm'], { topN: 1 })).toMatchObject([{ index: 1, score: 1 }]);
    expect((await client.dedupe(EXCHANGES.dedupe[1].texts)).groups).toMatchObject(dedupe.body.groups);
    const { matches } = await client.collection('faq').match(EXCHANGES.match[1].text, { topN: 1 });
    expect(matches).toMatchObject(match.body.matches);
    expect(await client.models()).toMatchObject(models.body.models);
    const error = await client.feedback('nothing', 1).catch((error) => error);
    expect(error).toBeInstanceOf(ApiError);
    expect(error).toMatchObject({ name: 'ApiError', code: 'no_database', status: 404, requestId: expect.any(String) });
  });
});
