import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { expire } from '../../../../edge/api/records/expiry.ts';
import { createClient } from '../../../../edge/library/client.ts';
import awkward from '../../../awkward-strings.json' with { type: 'json' };
import { bearer, expectProblem } from '../http.ts';
import { other, owner, PAIR, pairs, shop, world } from './world.ts';

const DAY_MS = 86_400_000;
const labelsIn = (database) => database.rows('answers').map(({ label }) => label);
const withId = (id, key) => ({ headers: { ...bearer(key).headers, 'X-Request-Id': id } });

afterEach(() => vi.useRealTimers());

test('a verdict takes one label, the latest, with no experiment running', async () => {
  const { check, label, database } = await world();
  const { id } = await check();
  for (const [sent, kept] of [
    [true, 1],
    [1, 1],
    [false, 0],
    [0, 0],
  ]) {
    expect(await label(id, sent)).toMatchObject({ status: 204, body: '' });
    expect(labelsIn(database)).toEqual([kept]);
  }
});

test("only the caller who got a verdict labels it, and a batch's results have ids of their own", async () => {
  const { check, batch, label, database, deployment } = await world();
  const [anonymous, keyed] = [await check(), await batch({ pairs: pairs(2) }, bearer(shop.key))];
  const { id } = keyed.results[1];
  const refusals = [
    label(id, true),
    label(id, true, bearer(other.key)),
    label(id, true, bearer(owner.key)),
    label(keyed.id, true, bearer(shop.key)),
    label(anonymous.id, true, bearer(shop.key)),
    label('made-up', true),
  ];
  expect((await label(id, false, bearer(shop.key))).status).toBe(204);
  deployment.address = '192.0.2.2';
  for (const refusal of await Promise.all([...refusals, label(anonymous.id, true)])) {
    expectProblem(refusal, 404, 'unknown_answer');
  }
  expect(labelsIn(database)).toEqual([null, null, 0]);
});

test('an id that callers choose reaches only their own latest verdict, and spoils no earlier label', async () => {
  const { check, label, database, settled } = await world();
  await check({}, withId('same', shop.key));
  await label('same', true, bearer(shop.key));
  await check({}, withId('same', shop.key));
  await check({}, withId('same', other.key));
  await settled();
  await label('same', false, bearer(shop.key));
  expect(labelsIn(database)).toEqual([1, 0, null]);
});

test('feedback that overtakes the record of its verdict waits for it', async () => {
  const { check, label, database } = await world();
  const overtaken = Promise.withResolvers();
  database.before = (sql) => (sql.startsWith('INSERT') ? overtaken.promise : void setTimeout(overtaken.resolve));
  expect((await label((await check()).id, true)).status).toBe(204);
  expect(labelsIn(database)).toEqual([1]);
});

test('outside the sample nothing is kept, and feedback is no error', async () => {
  const { batch, label, database } = await world({ records: { feedbackSample: 0.25 } });
  const { results } = await batch({ pairs: pairs(100) }, withId('sampled', ''));
  for (const { status } of await Promise.all(results.map(({ id }) => label(id, true)))) expect(status).toBe(204);
  expect(new Set(labelsIn(database))).toEqual(new Set([1]));
  expect(Math.abs(labelsIn(database).length - 25)).toBeLessThan(12);
});

test('nothing that a caller wrote is stored, unless the owner asks for the texts', async () => {
  const { check, label, database, settled } = await world({ experiment: { mode: 'shadow' } });
  await check({ text_a: 'zebra', text_b: 'zebra two', user: 'zebra' }, withId('zebra', ''));
  await label('zebra', true);
  await settled();
  const stored = JSON.stringify([database.rows('answers'), database.rows('exposures')]);
  expect(stored).toContain('albert');
  expect(stored).not.toMatch(/zebra|192\.0\.2/);
});

test('stored texts are only text, however odd or long', async () => {
  const { send, database, settled } = await world({ records: { storeTexts: true } });
  async function expectStored(texts) {
    const sent = texts.map((text) => ({ text_a: `a${text}`, text_b: '12' }));
    await send('/v1/paraphrase/batch', { pairs: sent });
    await settled();
    const stored = database
      .rows('answers')
      .slice(-sent.length)
      .map(({ text_a, text_b }) => ({ text_a, text_b }));
    expect(stored).toEqual(sent.map((pair) => ({ ...pair, text_a: pair.text_a.replaceAll('\0', '').toWellFormed() })));
  }
  await expectStored([
    ...awkward,
    "'); DROP TABLE answers; --",
    '\0b',
    '\ud83d',
    ...Array(20).fill('é'.repeat(31_000)),
  ]);
  const texts = fc.array(fc.string({ unit: 'binary' }), { minLength: 1 });
  await fc.assert(fc.property(texts, expectStored), { seed: 1, numRuns: 30 });
});

test('old rows stop counting, and go with the next check or the next scheduled run', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { check, label, report, database, settings, settled } = await world({ experiment: {} });
  const sizes = () => [database.rows('answers').length, database.rows('exposures').length];
  const { id } = await check({ user: 'u' });
  vi.advanceTimersByTime(29 * DAY_MS);
  expect((await label(id, true)).status).toBe(204);
  vi.advanceTimersByTime(2 * DAY_MS);
  expectProblem(await label(id, true), 404, 'unknown_answer', /expired/);
  expect(await report()).toMatchObject({ since: null, history: [] });
  await check();
  await settled();
  expect([sizes(), labelsIn(database)]).toEqual([[1, 1], [null]]);

  const copies = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 11000)';
  await database.prepare(`${copies} INSERT INTO answers SELECT answers.* FROM answers, n`).all();
  vi.advanceTimersByTime(31 * DAY_MS);
  await expire(settings.records);
  expect(sizes()).toEqual([0, 0]);
});

test.each([
  [{ label: true }, /^id is missing/],
  [{ id: 'a' }, /^label is missing/],
  [{ id: 'a', label: 'yes' }, /^label must be true or 1/],
  [{ id: 'a', label: 0.5 }, /^label must be/],
  [{ id: 'a', label: true, text: 'b' }, /"text" is not a field/],
])('%j is a 422', async (body, detail) => {
  expectProblem(await (await world()).send('/v1/feedback', body), 422, 'invalid_field', detail);
});

test('a database that fails, or is not there, is named', async () => {
  const { label, send, database, settings, logs } = await world();
  const both = () => Promise.all([label('a', true), send('/v1/experiments/test', undefined, bearer(owner.key))]);
  database.before = () => Promise.reject(new Error('no such table: answers'));
  for (const answer of await both()) expectProblem(answer, 503, 'database_unavailable');
  expect(logs[0].error).toContain('no such table');
  settings.records = undefined;
  for (const answer of await both()) expectProblem(answer, 404, 'no_database', /bind one/);
});

test('knowing/client sends feedback and reads the report', async () => {
  const { fetch, settled } = await world({ experiment: {} });
  const client = createClient({ url: 'http://localhost', fetch, key: owner.key, user: 'u' });
  const { id, experiment } = await client.check(PAIR.text_a, PAIR.text_b);
  expect(await client.feedback(id, true)).toBeUndefined();
  await settled();
  const { arms } = await client.experiment('test');
  expect(arms.find(({ name }) => name === experiment.arm)).toMatchObject({ labels: 1, accuracy: { value: 1 } });
  await expect(client.experiment('../models')).rejects.toMatchObject({ status: 404, code: 'unknown_experiment' });
});
