// Work is counted and not timed: by the characters that are normalised, and those that are tokenized.
import { BertNormalizer } from '@huggingface/tokenizers';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { expectProblem, SAME } from '../http.ts';
import { inProcess } from '../in-process.ts';

const LONG = 'The library opens at nine and closes at five. '.repeat(690).trim();
const edge = (overrides) => inProcess({ routing: { maxTokens: Infinity }, ...overrides });
const items = (count) => Array.from({ length: count }, (_, i) => `Item ${i}`);

await edge().send('/v1/paraphrase', { ...SAME, verify: false });
afterEach(() => vi.restoreAllMocks());

/** The texts that a request cleaned and tokenized. */
async function workOf(path, body) {
  const normalize = vi.spyOn(String.prototype, 'normalize');
  // Tokenizing starts with this.
  const encode = vi.spyOn(BertNormalizer.prototype, 'normalize');
  const answer = await edge().send(path, { verify: false, ...body });
  const cleaned = normalize.mock.contexts.filter((_, i) => normalize.mock.calls[i][0] === 'NFKC').map(String);
  const tokenized = encode.mock.calls.map(([text]) => text);
  vi.restoreAllMocks();
  return { answer, cleaned, tokenized };
}

test.each([
  ['/v1/paraphrase', { text_a: LONG, text_b: 'Hello' }],
  ['/v1/paraphrase/batch', { pairs: items(4).map((text_b) => ({ text_a: LONG, text_b })) }],
  ['/v1/rerank', { query: LONG, documents: items(4) }],
  ['/v1/rerank', { query: 'Hello', documents: [LONG, ...items(2), LONG] }],
])('%s cleans and tokenizes a text once (%#)', async (path, body) => {
  const { answer, cleaned, tokenized } = await workOf(path, body);
  const long = (texts) => texts.filter((text) => text.length > LONG.length / 2).length;
  expect([answer.status, long(cleaned)]).toEqual([200, 1]);
  // A long text is tokenized in stretches.
  expect(tokenized.join(' ').length / LONG.length).toBeCloseTo(1, 1);
});

test('an awkward query costs no more with many documents than with few', async () => {
  const piece = fc.constantFrom(
    '\ufdfa',
    '\u0301\u0316',
    'e\u0301',
    '\u200b',
    '\ud83d',
    '🦩',
    'ﬃ',
    ' ',
    'a.',
    '한',
    '12',
  );
  const property = fc.property(
    fc.array(piece, { minLength: 1, maxLength: 6 }),
    fc.boolean(),
    async (pieces, strict) => {
      const query = `word ${pieces.join('').repeat(250)}`;
      async function charactersFor(count) {
        const { answer, cleaned, tokenized } = await workOf('/v1/rerank', { query, documents: items(count), strict });
        expect(answer.status).toBe(200);
        return [...cleaned, ...tokenized].filter((text) => !text.includes('Item')).join('').length;
      }
      expect((await charactersFor(6)) - (await charactersFor(1))).toBeLessThan(query.length);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

test('texts that normalising makes longer than any body are refused before they are tokenized', async () => {
  const texts = items(100).map((item) => item + '\ufdfa'.repeat(1700));
  const { answer, tokenized } = await workOf('/v1/dedupe', { texts });
  expectProblem(answer, 413, 'too_large', /ligatures.*Split texts/);
  expect([answer.body.fits, tokenized]).toEqual([68, []]);
});

test('a glossary cannot multiply a request', async () => {
  const glossary = [{ term: 'long name '.repeat(9).trim(), aliases: ['a'] }];
  const { answer, tokenized } = await workOf('/v1/dedupe', { texts: Array(200).fill('a '.repeat(300)), glossary });
  expectProblem(answer, 422, 'invalid_field', /would add more than/);
  expect(tokenized).toEqual([]);
});

test.each([3, 30, 90])('a caller who leaves at step %i is given no further step', async (last) => {
  const leave = new AbortController();
  let steps = 0;
  const { send, deployment, logs } = edge({ yieldTurn: () => void (++steps === last && leave.abort()) });
  const countTokens = vi.spyOn(deployment.engine, 'countTokens');
  await send('/v1/rerank', { query: LONG, documents: items(30) }, { signal: leave.signal });
  expect([steps, logs[0].status, deployment.work.used(), deployment.bodies.used()]).toEqual([last, 499, 0, 0]);
  expect(countTokens).not.toHaveBeenCalled();
});
