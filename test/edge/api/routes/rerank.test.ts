import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rerankRoutes } from '../../../../edge/api/routes/rerank.ts';
import { MAX_CHARACTERS } from '../../../../edge/core/text/clean.ts';
import { expectProblem, SAME, UNRELATED } from '../http.ts';
import { inProcess } from '../in-process.ts';

const REQUEST = { query: SAME.text_a, documents: [UNRELATED.text_a, SAME.text_b], verify: false };
const { send } = inProcess();
const rerank = (fields, path = '/v1/rerank') => send(path, { ...REQUEST, ...fields });
const withOdd = async (odd, fields) => (await rerank({ documents: [odd, ...REQUEST.documents], ...fields })).body;
const order = ({ results }) => results.map(({ index }) => index);

describe('an odd document', () => {
  test.each([[''], [' \n'], ['\u200b'], [null], [{ text: null }], [{ text: '' }], [{ image: 'a.png' }], [{}], [[]]])(
    '%j has no text, and comes last',
    async (odd) => {
      const answer = await withOdd(odd, { return_documents: true });
      expect(rerankRoutes[0].answer.parse(answer)).toEqual(answer);
      expect([order(answer), answer.warnings]).toEqual([[2, 1, 0], ['empty_document']]);
      expect(answer.results[2]).toMatchObject({ relevance_score: 0, paraphrase: false, warnings: ['empty_document'] });
    },
  );

  test('without text comes after one that scores 0, and is no paraphrase at any threshold', async () => {
    const { body } = await rerank({ query: 'Order 1', documents: ['', 'Order 2'], strict: true, threshold: 0 });
    expect(body.results).toMatchObject([
      { index: 1, relevance_score: 0 },
      { index: 0, paraphrase: false },
    ]);
    expect(order((await rerank({ documents: [null, ''] })).body)).toEqual([0, 1]);
  });

  test.each([
    [{ text: SAME.text_a, metadata: { source: 'faq' }, tags: ['faq'] }],
    [{ text: SAME.text_a, unread: 'a'.repeat(MAX_CHARACTERS + 1) }],
    [{ pageContent: SAME.text_a, metadata: { loc: { lines: { from: 1 } } } }],
    [{ text: ['How do I reset', 'my password?'] }],
  ])('is read for its text alone, and returned whole (%#)', async (document) => {
    const { results } = await withOdd(document, { return_documents: true });
    expect(results[0]).toMatchObject({ index: 0, relevance_score: 1, document });
  });

  test.each([
    'The library opens at nine and closes at five. '.repeat(700),
    `${' '.repeat(MAX_CHARACTERS)}The library opens at nine.`,
    '\ufdfa'.repeat(MAX_CHARACTERS),
    `a${'🦩'.repeat(MAX_CHARACTERS)}`,
  ])('that is too long is cut short (%#)', async (long) => {
    const { results, warnings } = await withOdd(long);
    expect([results.length, results[0].index]).toEqual([3, 2]);
    expect(results.find(({ index }) => index === 0).warnings).toContain('truncated');
    expect(warnings).toContain('truncated');
  });

  test('of any JSON fails none of the others', async () => {
    const property = fc.property(fc.jsonValue({ maxDepth: 3 }), fc.boolean(), async (value, isWrapped) => {
      const answer = await withOdd(isWrapped ? { text: value } : value, { return_documents: true });
      expect(order(rerankRoutes[0].answer.parse(answer)).sort()).toEqual([0, 1, 2]);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('counts among those that fit', async () => {
    const documents = Array.from({ length: 1000 }, (_, i) => (i % 2 ? '' : 'one two three'));
    const { fits } = (await rerank({ documents, query: 'one two three' })).body;
    expect((await rerank({ documents: documents.slice(0, fits), query: 'one two three' })).status).toBe(200);
    expect((await rerank({ documents: documents.slice(0, fits + 1), query: 'one two three' })).status).toBe(413);
  });
});

test.each([
  [{ top_n: 0 }, [1, 0]],
  [{ top_n: 9 }, [1, 0]],
  [{ top_k: 0 }, [1, 0]],
  [{ top_k: 1 }, [1]],
  [{ top_n: null, top_k: 1 }, [1]],
])('%j gives %j', async (fields, indices) => {
  expect(order((await rerank(fields)).body)).toEqual(indices);
});

test.each(['BAAI/bge-reranker-v2-m3', 'reranker', 'rerank-v3.5', 'ms-marco-MiniLM-L-12-v2', 'default', ''])(
  'the model %j means the default',
  async (model) => expect((await rerank({ model })).body.model).toBe('knowing-bert'),
);

test('a mistake in the request itself is still refused', async () => {
  expectProblem(await rerank({ model: 'knowing-brt' }), 422, 'unknown_model', /knowing-bert/);
  expectProblem(await rerank({ top_n: -1 }), 422, 'invalid_field', /^top_n /);
  expectProblem(await rerank({ query: ' ' }), 422, 'invalid_field', /^query is empty/);
  expectProblem(await rerank({ documents: [{ title: 'a' }] }), 422, 'invalid_field', /rank_fields/);
});

test('it answers with no version in the path, and a wrong path is told the right ones', async () => {
  expect(order((await rerank({}, '/rerank')).body)).toEqual([1, 0]);
  for (const path of ['/v1/v2/rerank', '/api/v1/rerank/', '/v3/rerank']) {
    expectProblem(await rerank({}, path), 404, 'not_found', /Use \/v1\/rerank or/);
  }
});

test("a foreign model's name does not reach the origin, which may have a model of that name", async () => {
  const asked = [];
  const origin = { ask: async (call) => asked.push(call) && { response: Response.json({}) } };
  const edge = inProcess({ routing: { origin, anonymousOrigin: true, budget: 0 } });
  await edge.send('/rerank', { ...REQUEST, model: 'jina-private' });
  expect([asked[0].path, JSON.parse(asked[0].body)]).toEqual(['/v1/rerank', { ...REQUEST, return_documents: true }]);
});

test('its limit on tokens is its own, and beyond the common one it counts as a very large request', async () => {
  const spent = [];
  const limiter = (tier) => ({ limit: async () => ({ success: spent.push(tier) > 0 }) });
  const limiters = { large: limiter('large'), huge: limiter('huge') };
  const edge = inProcess({ routing: { maxRerankTokens: 3000 }, access: { limiters } });
  const of = (count) =>
    edge.send('/v1/rerank', { query: 'one two three', documents: Array(count).fill('one two three') });
  expect([(await of(399)).status, (await of(599)).status, spent]).toEqual([200, 200, ['large', 'huge']]);
  expectProblem(await of(600), 413, 'too_large', /more than 3000 tokens, the most that this server takes at once\./);
});

test('short documents count for a share of the long query that each is read with', async () => {
  const { body } = await rerank({ query: 'word '.repeat(300), documents: Array(200).fill('word') });
  expect(body.fits).toBe(Math.floor((2000 - 256) / 64));
});
