// What every host promises, held against the Worker in workerd and against `knowing serve`.
import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { createCohere } from '@ai-sdk/cohere';
import { CohereRerank } from '@langchain/cohere';
import { Document } from '@langchain/core/documents';
import { rerank } from 'ai';
import { CohereClient, CohereClientV2 } from 'cohere-ai';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { samplePairs } from '../../../build/bench/sample-pairs.ts';
import { makeKey } from '../../../build/keys/key-file.ts';
import { spawnOrigin } from '../../../build/local/origin.ts';
import { startWorkers } from '../../../build/local/workerd.ts';
import { formatKeys } from '../../../edge/api/access/keys.ts';
import { ROUTES } from '../../../edge/api/routes/index.ts';
import { createClient } from '../../../edge/library/client.ts';
import { load } from '../../../edge/library/library.ts';
import { scratchFolder } from '../../scratch.ts';
import { call, expectProblem, freePairs, REVERSED, SAME, UNRELATED } from './http.ts';

const { key, stored } = await makeKey('contract');
const hasSchemathesis = spawnSync('schemathesis', ['--version']).status === 0;
const cwd = scratchFolder();
const library = await load();

describe.each([
  { place: 'edge', start: () => startWorkers({ vars: { API_KEYS: formatKeys([stored]) } }), ownKey: key },
  { place: 'origin', start: () => spawnOrigin(['--device', 'cpu', '--threads', '1']) },
])('the $place', ({ place, start, ownKey }) => {
  let server: Awaited<ReturnType<typeof start>>;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => server?.stop());

  const send = (path, body, init) => call(server.url, path, body, init);
  async function ok(path, body) {
    const answer = await send(path, body);
    expect(answer).toMatchObject({ status: 200 });
    return answer.body;
  }
  const check = (text_a, text_b, options) => ok('/v1/paraphrase', { text_a, text_b, ...options });

  describe('routes', () => {
    test.each(ROUTES.filter(({ access, path, answer }) => answer && access !== 'admin' && !path.includes('{')))(
      '$path answers as its schema says',
      async (route) => {
        const body = await ok(route.path, route.example);
        expect(route.answer.parse(body)).toEqual(body);
      },
    );

    test('a check gives a verdict, and its evidence when asked', async () => {
      const plain = await ok('/v1/paraphrase', { ...SAME, user: 'u1' });
      expect(plain).toMatchObject({ paraphrase: true, model: 'knowing-bert', served_by: place, warnings: [] });
      expect(plain).not.toHaveProperty('evidence');
      const { evidence, score } = await ok('/v1/paraphrase', { ...SAME, explain: true });
      expect(score).toBe(plain.score);
      expect(evidence.outlines).toHaveLength(5);
      expect(evidence.verifier.a_implies_b).toBeGreaterThan(0.5);
    });

    test('the verifier catches a reversal, and can be skipped', async () => {
      const verified = await ok('/v1/paraphrase', { ...REVERSED, explain: true });
      expect(verified.paraphrase).toBe(false);
      expect(verified.evidence.verifier.contradiction).toBeGreaterThan(0.5);
      const { evidence } = await ok('/v1/paraphrase', { ...REVERSED, explain: true, verify: false });
      expect(evidence).not.toHaveProperty('verifier');
    });

    test('knowing-multi answers for its languages, in every task', async () => {
      const [english, german] = ['Where is my order?', 'Wo ist meine Bestellung?'];
      const pairs = [
        ['如何重置密码', '密码怎么重置'],
        ['¿Dónde está mi pedido?', 'Где мой заказ?'],
        [english, german],
      ];
      const multi = { model: 'knowing-multi', warnings: [] };
      for (const pair of pairs) {
        const score = expect.closeTo((await library.check(...pair)).score, 1.4);
        expect(await check(...pair)).toMatchObject({ ...multi, paraphrase: true, score, served_by: place });
      }
      const texts = ['Das Wetter ist heute schön.', german];
      expect(await ok('/v1/rerank', { query: english, documents: texts })).toMatchObject({
        ...multi,
        results: [{ index: 1 }, { index: 0 }],
      });
      const { groups } = await ok('/v1/dedupe', { texts: [english, ...texts], threshold: 0.5 });
      expect(groups).toMatchObject([{ keep: 0, duplicates: [{ index: 2 }] }]);
    });

    test('bimpm-zh answers by name, in either script', async () => {
      const named = { model: 'bimpm-zh' };
      const same = await check('如何重置密码', '密码怎么重置', named);
      expect(same).toMatchObject({ model: 'bimpm-zh', paraphrase: true, warnings: [] });
      expect((await check('密碼怎麼重置', '如何重置密碼', named)).score).toBeCloseTo(same.score, 3);
      expect(await check('如何重置密码', '利息是怎么算的', named)).toMatchObject({
        model: 'bimpm-zh',
        paraphrase: false,
      });
    });

    test('a pinned version is served or refused', async () => {
      const { models } = await ok('/v1/models');
      const { id, version } = models[0];
      expect(await check('a cat', 'a cat', { model: id, version })).toMatchObject({ model: id, version });
      expectProblem(await send('/v1/paraphrase', { ...SAME, version: '00000000' }), 422, 'unknown_version');
    });

    test('a batch keeps its order, and may be empty', async () => {
      const { results } = await ok('/v1/paraphrase/batch', { pairs: [UNRELATED, { ...SAME, label: 1 }, REVERSED] });
      expect(results.map(({ paraphrase }) => paraphrase)).toEqual([false, true, false]);
      expect(new Set(results.map(({ id }) => id)).size).toBe(3);
      expect((await ok('/v1/paraphrase/batch', { pairs: [] })).results).toEqual([]);
    });

    test('a verdict takes feedback at the edge, and an origin says where to send it', async () => {
      const client = createClient({ url: server.url, key: ownKey });
      const labelling = client.feedback((await client.check('a cat', 'a cat')).id, true);
      if (place === 'edge') await expect(labelling).resolves.toBeUndefined();
      else
        await expect(labelling).rejects.toMatchObject({
          code: 'no_database',
          message: expect.stringMatching(/to the Worker/),
        });
      const unknown = await send('/v1/feedback', { id: 'made-up', label: false });
      expectProblem(unknown, 404, place === 'edge' ? 'unknown_answer' : 'no_database');
      expectProblem(await send('/v1/experiments/bert-vs-albert'), 401, 'unauthorized');
    });

    test('dedupe merges rewordings and is strict by default', async () => {
      const texts = ['Invoice 1041 is overdue', SAME.text_a, 'Invoice 1042 is overdue', SAME.text_b];
      const { groups } = await ok('/v1/dedupe', { texts });
      expect(groups).toEqual([{ keep: 1, duplicates: [{ index: 3, score: expect.any(Number) }] }]);
    });

    const documents = [UNRELATED.text_a, SAME.text_b, 'How do I delete my account?'];

    test("Cohere's clients work with only their base URL changed", async () => {
      const options = { token: 'a-token-of-another-service', baseUrl: server.url, maxRetries: 0 };
      const request = { model: 'rerank-v3.5', query: SAME.text_a, documents, topN: 2 };
      const { results } = await new CohereClientV2(options).rerank({ ...request, maxTokensPerDoc: 100 });
      expect(results).toHaveLength(2);
      expect(results[0].index).toBe(1);
      expect(results[0].relevanceScore).toBeGreaterThan(results[1].relevanceScore);
      const first = await new CohereClient(options).rerank({ ...request, returnDocuments: true });
      expect(first.results[0].document).toEqual({ text: SAME.text_b });
    });

    const chunks = ['', ...documents];

    test("Cohere's first client may send objects, with blank texts and other fields", async () => {
      const cohere = new CohereClient({ token: 'any', baseUrl: server.url, maxRetries: 0 });
      const objects = chunks.map((text) => ({ text, source: 'faq' }));
      const { results } = await cohere.rerank({ query: SAME.text_a, documents: objects, returnDocuments: true });
      expect([results[0].document, results[3].index]).toEqual([objects[2], 0]);
    });

    test("LangChain's reranker keeps the best documents", async () => {
      const client = new CohereClient({ token: 'any', baseUrl: server.url, maxRetries: 0 });
      const reranker = new CohereRerank({ client, model: 'rerank-english-v3.0', topN: 2 });
      const pages = chunks.map((pageContent, id) => new Document({ pageContent, metadata: { id } }));
      const [best, second, ...rest] = await reranker.compressDocuments(pages, SAME.text_a);
      expect([best.metadata.id, rest]).toEqual([2, []]);
      expect(best.metadata.relevanceScore).toBeGreaterThan(second.metadata.relevanceScore);
    });

    test.each(['', '/v1', '/v2'])(
      "the AI SDK's rerank works at the base URL %j, and shows our errors",
      async (base) => {
        const model = createCohere({ apiKey: 'any', baseURL: server.url + base }).reranking('BAAI/bge-reranker-v2-m3');
        const { rerankedDocuments } = await rerank({ model, query: SAME.text_a, documents: chunks, maxRetries: 0 });
        expect([rerankedDocuments[0], rerankedDocuments[3]]).toEqual([SAME.text_b, '']);
        await expect(rerank({ model, query: ' ', documents, maxRetries: 0 })).rejects.toThrow('query is empty');
      },
    );

    test('20 chunks of 135 words are ranked in one request without a key', async () => {
      const chunk = (i) => `Branch ${i}. ${'The library opens at nine and closes at five. '.repeat(15)}`;
      const long = Array.from({ length: 20 }, (_, i) => chunk(i));
      expect((await ok('/v2/rerank', { query: SAME.text_a, documents: long })).results).toHaveLength(20);
    });

    test("Jina's request gets Jina's answer, and a document's fields can be chosen", async () => {
      const objects = documents.map((title, id) => ({ id, title }));
      const request = { model: 'jina-reranker-v2-base-multilingual', query: SAME.text_a, documents: objects };
      const { results, usage } = await ok('/v1/rerank', { ...request, rank_fields: ['title'] });
      expect(results[0]).toMatchObject({ index: 1, document: objects[1] });
      expect(usage.total_tokens).toBeGreaterThan(20);
      expectProblem(await send('/v1/rerank', request), 422, 'invalid_field', /^documents\[0\]\.text /);
    });

    test("knowing/client gives the library's results", async () => {
      const client = createClient({ url: server.url, key: ownKey, verify: false });
      const near = (result) => ({ ...result, score: expect.closeTo(result.score, 1) });
      const ranked = await library.rank(SAME.text_a, documents, { topN: 1, verify: false });
      expect(await client.rank(SAME.text_a, documents, { topN: 1 })).toEqual(ranked.map(near));
      const { groups, warnings } = await library.dedupe(['a b', 'a b']);
      expect(await client.dedupe(['a b', 'a b'])).toMatchObject({ groups, warnings });
      expect(await client.models()).toEqual(await library.models());
      expect(await client.checkMany(freePairs(600))).toHaveLength(600);
    });
  });

  describe('what a score promises', () => {
    test('1. the verdict is the score held against the threshold', async () => {
      const { score } = await ok('/v1/paraphrase', SAME);
      expect(await ok('/v1/paraphrase', { ...SAME, threshold: score })).toMatchObject({ paraphrase: true });
      expect(await ok('/v1/paraphrase', { ...SAME, threshold: 1 })).toMatchObject({ paraphrase: false, threshold: 1 });
      expect((await ok('/v1/paraphrase', UNRELATED)).score).toBeLessThan(0.2);
    });

    test('2. a swap, spaces, Unicode form and invisible characters change nothing', async () => {
      const { score } = await check('The café opens at nine.', 'The café is open from nine.');
      expect((await check('The café is open from nine.', 'The café opens at nine.')).score).toBe(score);
      expect((await check('  The cafe\u0301  opens at ni\u200bne.\n', 'The café is open from nine.')).score).toBe(
        score,
      );
    });

    test('3. equal texts score 1, unless strict tells them apart', async () => {
      expect((await check('Hello  there', ' Hello there')).score).toBe(1);
      const code = await check('if x:\n    a()\n    b()', 'if x:\n    a()\nb()', { strict: true });
      expect(code).toMatchObject({ score: 0, paraphrase: false, warnings: ['literal_mismatch'] });
    });

    test('3. and so do texts that differ only in what a caller ignores', async () => {
      const jobs = ['Job 3fa9c1e failed', 'Job 77b0d2a failed'];
      expect((await check(...jobs, { strict: true })).score).toBe(0);
      expect((await check(...jobs, { strict: true, ignore: ['ids'] })).score).toBe(1);
    });

    test('4. a score depends neither on its neighbours nor on the host', async () => {
      const pairs = [SAME, REVERSED, ...samplePairs(10)];
      const { results } = await ok('/v1/paraphrase/batch', { pairs });
      const alone = await Promise.all(pairs.slice(0, 5).map((pair) => ok('/v1/paraphrase', pair)));
      for (const [i, { score }] of alone.entries()) expect(Math.abs(score - results[i].score)).toBeLessThan(0.001);
      const inNode = await library.checkMany(pairs);
      for (const [i, { score }] of inNode.entries()) expect(Math.abs(score - results[i].score)).toBeLessThan(0.02);
    });

    test.each(['[SEP]', '__proto__', 'half \ud83d'])('5. %j is only text', async (text) => {
      const answer = await check(`${text} the soup`, `constructor ${text}`, { verify: false });
      expect(answer.score).toBeGreaterThan(0);
      expect(answer.score).toBeLessThan(1);
    });

    test('6. what the model did not read is declared', async () => {
      const shared = 'The committee met again and talked for a long while. '.repeat(60);
      const long = await check(`${shared} It bought a boat.`, `${shared} Nobody came.`, { verify: false });
      expect(long.warnings).toContain('truncated');
      expect(long.tokens).toBeLessThanOrEqual(256);
      expect(long.score).toBeLessThan(1);
      expect((await check('Press the ⌘ key', 'Rain is due', { verify: false })).warnings).toContain(
        'unknown_characters',
      );
      expect((await check('I like 🦩', 'Rain is due', { verify: false })).warnings).toEqual([]);
      expect((await check('สวัสดีครับ', 'Hello', { verify: false })).warnings).toContain('unsupported_script');
    });
  });

  describe('errors', () => {
    test.each([
      ['', 400, 'invalid_json', /empty/],
      ['{"text_a": ', 400, 'invalid_json', /not JSON/],
      [new Uint8Array([0x22, 0xe9, 0x22]), 400, 'invalid_json', /UTF-8/],
      ['[]', 422, 'invalid_field', /JSON object/],
      [{ text_a: 'a' }, 422, 'invalid_field', /^text_b is missing/],
      [{ text_a: 7, text_b: 'a' }, 422, 'invalid_field', /^text_a must be a string/],
      [{ text_a: 'a', text_b: ' \u200b' }, 422, 'invalid_field', /^text_b is empty/],
      [{ ...SAME, threshold: 1.5 }, 422, 'invalid_field', /^threshold must be a number from 0 to 1/],
      [{ ...SAME, ignore: ['dates'] }, 422, 'invalid_field', /^ignore.*must be ids or timestamps/],
      [{ ...SAME, stict: true }, 422, 'invalid_field', /"stict" is not a field.*strict/],
      [{ ...SAME, model: '../verifier' }, 422, 'unknown_model', /knowing-bert/],
      [{ ...SAME, model: 'verifier' }, 422, 'unknown_model', /knowing-bert/],
    ])('%j is a %i', async (body, status, code, detail) => {
      expectProblem(await send('/v1/paraphrase', body), status, code, detail);
    });

    test('an error names the item of a list', async () => {
      const answer = await send('/v1/paraphrase/batch', { pairs: [SAME, { text_a: 'a', text_b: '' }] });
      expectProblem(answer, 422, 'invalid_field', /^pairs\[1\]\.text_b /);
    });

    test.each([
      ['/v1/paraphrase', { text_a: 'a'.repeat(32_001), text_b: 'a' }, /^text_a has more than 32000/],
      ['/v1/paraphrase/batch', { pairs: freePairs(257) }, /^pairs has more than 256/],
      ['/v2/rerank', { query: 'a', documents: Array(1001).fill('a') }, /^documents has more than 1000/],
      ['/v1/paraphrase', { text_a: '\ufdfa'.repeat(32_000), text_b: 'a' }, /^text_a has more than 32000/],
      ['/v2/rerank', { query: '\ufdfa'.repeat(2000), documents: ['a'] }, /^query has more than 32000/],
      ['/v2/rerank', `{"query":"a","documents":[${'['.repeat(20_000)}${']'.repeat(20_000)}]}`, /nests more than/],
      ['/v1/dedupe', { texts: Array(2001).fill('a') }, /^texts has more than 2000/],
      ['/v1/dedupe', { texts: Array(100).fill('a'.repeat(30_000)) }, /^The body has more than/],
    ])('%s refuses what is past a limit (%#)', async (path, body, detail) => {
      expectProblem(await send(path, body), 413, 'too_large', detail);
    });

    test('a text of 32,000 characters is taken, however many code units they are', async () => {
      expect((await check('🦩'.repeat(32_000), 'a bird', { verify: false })).paraphrase).toBe(false);
    });

    test('a bad key, route or method is refused', async () => {
      expectProblem(
        await send('/v1/paraphrase', SAME, { headers: { Authorization: 'Bearer no' } }),
        401,
        'unauthorized',
      );
      expectProblem(await send('/v2/rerank', {}, { headers: { Authorization: 'Bearer kn_no' } }), 401, 'unauthorized');
      expectProblem(await send('/v1/admin/status'), 401, 'unauthorized', /closed/);
      expectProblem(await send('/v1/nothing', {}), 404, 'not_found');
      const wrong = await send('/v1/paraphrase');
      expectProblem(wrong, 405, 'method_not_allowed');
      expect(wrong.headers.get('Allow')).toContain('POST');
    });
  });

  describe('HTTP', () => {
    test('a body is read whatever its type, past a byte-order mark and null options', async () => {
      const body = `\ufeff${JSON.stringify({ text_a: 'a', text_b: 'a', model: null })}`;
      const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
      expect((await send('/v1/paraphrase', body, { headers })).body.score).toBe(1);
    });

    test('pages of any origin may call it, and read its errors', async () => {
      const headers = { Origin: 'https://example.com', 'Access-Control-Request-Headers': 'authorization,content-type' };
      const preflight = await send('/v1/paraphrase', undefined, { method: 'OPTIONS', headers });
      expect(preflight.status).toBe(204);
      expect(preflight.headers.get('Access-Control-Allow-Headers')).toContain('authorization');
      const refusal = await send('/v1/paraphrase', {}, { headers });
      expect(refusal.headers.get('Access-Control-Allow-Origin')).toBe('*');
      expect(refusal.headers.get('Access-Control-Expose-Headers')).toContain('Retry-After');
    });

    test("a request's id is the caller's, or else a new one", async () => {
      const same = { text_a: 'a', text_b: 'a' };
      const own = await send('/v1/paraphrase', same, { headers: { 'X-Request-Id': 'mine-1' } });
      expect([own.body.id, own.headers.get('X-Request-Id')]).toEqual(['mine-1', 'mine-1']);
      const made = await send('/v1/paraphrase', same, { headers: { 'X-Request-Id': '<not an id>' } });
      expect(made.body.id).toMatch(/^[\da-f-]{36}$/);
      expect(made.headers.get('X-Request-Id')).toBe(made.body.id);
    });

    test('the spec and the reference hold every route, and the page loads nothing from elsewhere', async () => {
      const { paths } = await ok('/openapi.json');
      expect(Object.keys(paths)).toEqual(ROUTES.map(({ path }) => path));
      const { schema } = paths['/v1/paraphrase/batch'].post.requestBody.content['application/json'];
      expect(schema.required).toEqual(['pairs']);
      expect(schema.properties.pairs).toMatchObject({ type: 'array', maxItems: 256 });
      expect(paths['/v1/feedback'].post.responses).toMatchObject({ 204: {}, 404: {} });
      expect(paths['/v1/experiments/{name}'].get.parameters[0]).toMatchObject({ name: 'name', in: 'path' });
      const page = await ok('/docs');
      for (const { path } of ROUTES) expect(page).toContain(path);
      expect(page).toContain(place === 'edge' ? 'may have 2,000 tokens' : 'no limit on the tokens');
      expect((await send(page.match(/src="(.*?)"/)[1])).status).toBe(200);
      expect(page).not.toMatch(/(src|href)="(https?:)?\/\//);
    });

    test('Schemathesis finds no server error and no answer that the spec does not allow', async ({ skip }) => {
      skip(!hasSchemathesis, 'needs schemathesis on PATH: pip install schemathesis');
      const checks = 'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance';
      const args = ['run', `${server.url}/openapi.json`, '--checks', checks, '--phases', 'examples,fuzzing'];
      args.push('--max-examples', '30', '--seed', '1', '--request-timeout', '60', '--suppress-health-check', 'all');
      if (ownKey) args.push('--header', `Authorization: Bearer ${ownKey}`);
      const { code = 0, stdout } = await promisify(execFile)('schemathesis', args, { cwd }).catch((error) => error);
      expect(code, stdout).toBe(0);
    });
  });
});
