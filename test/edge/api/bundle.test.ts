// A deployment's glossary and collections, and a request's glossary, on both hosts.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { spawnOrigin } from '../../../build/local/origin.ts';
import { startWorkers } from '../../../build/local/workerd.ts';
import { faqRoute } from '../../../edge/api/routes/faq.ts';
import { matchRoute } from '../../../edge/api/routes/match.ts';
import { paraphraseRoute } from '../../../edge/api/routes/paraphrase.ts';
import { writeBundle } from '../../../edge/cli/bundle.ts';
import { createEngine } from '../../../edge/core/engine.ts';
import { createClient } from '../../../edge/library/client.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { knowing } from '../cli/command.ts';
import { scratchFiles } from '../cli/scratch.ts';
import { call, expectProblem, freePairs, SAME } from './http.ts';
import { inProcess } from './in-process.ts';

const file = scratchFiles();
const FAQ = ['Where is my order?', 'How do I reset my password?', 'Who approves my PTO?'];
const glossary = file('terms.csv', 'term,aliases,definition\npaid time off,PTO,Days off with pay\n');
const flags = ['--glossary', glossary, '--collection', `faq=${file('faq.txt', FAQ.join('\n'))}`];
const shop = 'question,page\nWhere is my order?,post\nMy parcel is late,post\nHow do I turn on alerts?,alerts\n';
flags.push('--faq', `shop=${file('shop.csv', shop)}`, '--by', 'page');
const artifacts = file('bundle');
const MATCH = '/v1/collections/faq/match';
const own = [{ term: 'Zentra', aliases: 'ZN', definition: 'The billing server' }];
const jargon = { text_a: 'Is PTO in ZN?', text_b: 'Is paid time off in Zentra?' };

beforeAll(async () => expect(await knowing(['bundle', '--out', artifacts, ...flags])).toMatchObject({ status: 0 }));

describe.each([
  { place: 'edge', start: () => startWorkers({ artifacts }) },
  { place: 'origin', start: () => spawnOrigin(['--device', 'cpu', '--threads', '1', ...flags]) },
])('the $place', ({ place, start }) => {
  let server: Awaited<ReturnType<typeof start>>;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => server?.stop());

  test('matches against a collection, through the bundled glossary', async () => {
    const faq = createClient({ url: server.url, glossary: own }).collection('faq');
    const answer = await faq.match('Who approves my paid time off?', { explain: true });
    expect(matchRoute.answer.parse(answer)).toEqual(answer);
    expect(answer).toMatchObject({ served_by: place, matches: [{ index: 2, text: FAQ[2], score: 1 }] });
    expect((await faq.match('How can I reset my password?', { topN: 1 })).matches).toMatchObject([{ index: 1 }]);
    expect((await faq.match('The soup needs more salt.')).matches).toEqual([]);
  });

  test("answers from an FAQ, and takes a collection's texts for their own intents", async () => {
    const client = createClient({ url: server.url, threshold: 0.99, strict: true });
    const answer = await client.faq('shop').match('parcel still not here', { topN: 1 });
    expect(faqRoute.answer.parse(answer)).toEqual(answer);
    expect(answer).toMatchObject({ served_by: place, intent: 'post', suggestions: [{ text: 'My parcel is late' }] });
    expect((await client.faq('shop').match('How do I turn off alerts?')).intent).toBeNull();
    expect((await client.faq('faq').match('paid time off approval')).intent).toBe(FAQ[2]);
    expectProblem(await call(server.url, '/v1/faqs/other/match', { text: 'a' }), 404, 'unknown_faq', /faq, shop/);
    expectProblem(await call(server.url, '/v1/faqs/shop/match', { text: 'a', top_n: 11 }), 422, 'invalid_field');
  });

  test("a request's glossary adds to the deployment's, for that request only", async () => {
    const { body } = await call(server.url, '/v1/paraphrase', { ...jargon, glossary: own, explain: true });
    expect(paraphraseRoute.answer.parse(body)).toEqual(body);
    expect(body.score).toBe(1);
    expect(body.evidence.glossary.map(({ term }) => term)).toEqual(['paid time off', 'Zentra']);
    expect((await call(server.url, '/v1/paraphrase', jargon)).body.score).toBeLessThan(1);
  });

  test('refuses what it cannot match', async () => {
    const send = (path, body) => call(server.url, path, body);
    expectProblem(
      await send('/v1/collections/..%2Fglossary/match', { text: 'a' }),
      404,
      'unknown_collection',
      /one of: faq/,
    );
    expectProblem(await send(MATCH, { text: ' ' }), 422, 'invalid_field', /^text is empty/);
    expectProblem(await send(MATCH, { text: 'a', top_n: 0 }), 422, 'invalid_field', /^top_n/);
    expectProblem(await send(MATCH, { text: 'a', model: 'other' }), 422, 'invalid_field', /encoded this collection/);
    expectProblem(await send(MATCH, { text: 'a', glossary: own }), 422, 'invalid_field', /"glossary" is not a field/);
  });
});

describe("a request's glossary", () => {
  const entries = (count) => Array.from({ length: count }, (_, at) => ({ term: `t${at}`, definition: 'a thing' }));

  test('is bounded and checked', async () => {
    const send = (glossary) => inProcess().send('/v1/paraphrase', { ...SAME, glossary });
    expectProblem(await send(entries(201)), 413, 'too_large', /^glossary has more than 200/);
    expectProblem(await send([{ term: 'a', definition: 'b'.repeat(20_000) }]), 413, 'too_large');
    expectProblem(await send([{ term: 'a', definition: '\ufdfa'.repeat(2000) }]), 413, 'too_large');
    expectProblem(await send([{ term: 'a', alias: 'b' }]), 422, 'invalid_field', /^glossary\[0\] may have only/);
    expectProblem(
      await send([{ term: 'a' }, { term: 'b', aliases: 'a' }]),
      422,
      'invalid_field',
      /glossary\[0\].*glossary\[1\]/,
    );
  });

  test('counts towards the size of the request', async () => {
    const send = (glossary?) => inProcess().send('/v1/paraphrase/batch', { pairs: freePairs(50), glossary });
    expect((await send()).status).toBe(200);
    expectProblem(await send(entries(100)), 413, 'too_large', /first 18 items/);
  });
});

test('the origin is sent the glossary, and the path of the collection', async () => {
  const asked = [];
  const origin = {
    async ask({ path, body }) {
      asked.push([path, JSON.parse(body).glossary]);
      return { response: Response.json({}) };
    },
  };
  const engine = createEngine(await nodeHost({ artifacts }));
  const { send } = inProcess({ engine, routing: { budget: 0, origin, anonymousOrigin: true } });
  await send('/v1/paraphrase', { ...jargon, glossary: own });
  await send(MATCH, { text: 'a' });
  expect(asked).toEqual([
    ['/v1/paraphrase', own],
    [MATCH, undefined],
  ]);
});

test('a collection is bound to its model, and bundling again mends it and keeps the rest', async () => {
  const path = join(artifacts, 'collections/faq.json');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), version: 'older' }));
  const send = async (body) => inProcess({ engine: createEngine(await nodeHost({ artifacts })) }).send(MATCH, body);
  expectProblem(
    await send({ text: 'a' }),
    503,
    'artifact_unavailable',
    /version older of knowing-bert.*knowing bundle/,
  );
  await writeBundle(artifacts, { artifacts });
  const { body } = await send({ text: 'Who approves my paid time off?', verify: false });
  expect(body.matches).toMatchObject([{ index: 2, score: 1 }]);
  const stored = (name) => JSON.parse(readFileSync(join(artifacts, `collections/${name}.json`), 'utf8'));
  expect([stored('faq'), stored('shop')]).toMatchObject([
    { format: 1 },
    { format: 2, intents: ['post', 'post', 'alerts'] },
  ]);
});

test('bundling refuses a folder of other files, and a list with a bad row', async () => {
  await expect(writeBundle(file('.'), {})).rejects.toThrow(/neither empty nor an earlier bundle/);
  const collection = new Map([['faq', file('bad.csv', 'text,answer\nHello,1\n,2\n')]]);
  await expect(writeBundle(file('other'), { collection })).rejects.toThrow(/line 3: text is empty/);
});
