import { afterEach, describe, expect, test, vi } from 'vitest';
import { batchRoute } from '../../../../edge/api/routes/batch.ts';
import { paraphraseRoute } from '../../../../edge/api/routes/paraphrase.ts';
import { KnowingError } from '../../../../edge/core/errors.ts';
import { seededRandom } from '../../../../edge/core/random.ts';
import { answerOf, bearer, expectProblem } from '../http.ts';
import { inProcess } from '../in-process.ts';
import { namingEngine, PAIR, pairs, shop, userOf, world } from './world.ts';

const [ofBert, ofAlbert] = [await userOf('bert'), await userOf('albert')];
const damaged = (model) => (id) => {
  if (id === model) throw new KnowingError('artifact_unavailable', 'Damaged.');
};

afterEach(() => vi.restoreAllMocks());

describe('a split', () => {
  test('is off until it is named', async () => {
    const { check, report } = await world();
    expect(await check({ user: ofAlbert })).not.toHaveProperty('experiment');
    expect(await report()).toMatchObject({ state: 'off', since: null, conclusion: 'not enough data', history: [] });
  });

  test("answers from the user's arm, and says so", async () => {
    const { check, batch } = await world({ experiment: {} });
    const experiment = { name: 'test', arm: 'albert' };
    expect(paraphraseRoute.answer.parse(await check({ user: ofAlbert }))).toMatchObject({
      model: 'albert',
      experiment,
    });
    const answer = await batch({ pairs: pairs(2), user: ofAlbert }, bearer(shop.key));
    expect(batchRoute.answer.parse(answer)).toEqual(answer);
    expect(answer).toMatchObject({
      model: 'albert',
      experiment,
      tokens: 12,
      results: [{ experiment }, { experiment }],
    });
  });

  test.each([
    ['names a model', { model: 'bert' }, 'bert'],
    ['pins a version', { version: 'bert-1' }, 'bert'],
    ['sets a threshold', { threshold: 0 }, 'bert'],
    ['is in Chinese', { text_a: '今天下雨', text_b: '今天有雨' }, 'zh'],
  ])('never switches or counts a request that %s', async (_, fields, model) => {
    const { check, settled, database } = await world({ experiment: {} });
    const answer = await check({ user: ofAlbert, ...fields });
    expect([answer.model, answer.experiment]).toEqual([model, undefined]);
    await settled();
    expect(database.rows('exposures')).toEqual([]);
  });

  test('can leave out callers without a key', async () => {
    const { check } = await world({ experiment: { anonymous: false } });
    expect((await check({ user: ofAlbert })).model).toBe('bert');
    expect((await check({ user: ofAlbert }, bearer(shop.key))).model).toBe('albert');
  });

  test('gives each pair of an anonymous batch the answer that it gets alone', async () => {
    const { check, batch } = await world({ experiment: {} });
    const sent = pairs(12, 'albert');
    const answer = await batch({ pairs: sent }, { headers: { 'X-Request-Id': 'b' } });
    for (const [i, pair] of sent.entries()) expect(answer.results[i]).toEqual({ ...(await check(pair)), id: `b-${i}` });
    expect(new Set(answer.results.map(({ model }) => model)).size).toBe(2);
    expect(answer).not.toHaveProperty('experiment');
    expect((await batch({ pairs: [] })).results).toEqual([]);
  });

  test('leaves out, for every arm, a request that is too large for one', async () => {
    const { batch } = await world({ experiment: {} });
    for (const user of [ofBert, ofAlbert]) {
      expect(await batch({ pairs: pairs(104), user })).toHaveProperty('experiment');
      const large = await batch({ pairs: pairs(105), user });
      expect([large.model, large.experiment]).toEqual(['bert', undefined]);
    }
  });

  test("is suspended while an arm's model is not served", async () => {
    const { check, report, logs } = await world({ experiment: { arms: [{ model: 'bert' }, { model: 'gone' }] } });
    expect((await check({ user: ofAlbert })).model).toBe('bert');
    expect(logs[0]).toMatchObject({ level: 'warn', error: expect.stringContaining('gone is not served') });
    expect((await report()).state).toBe('suspended');
  });
});

describe('exposures', () => {
  test('are recorded before inference, so one that never ends is an error', async ({ onTestFinished }) => {
    const { check, engine, database, report } = await world({ experiment: {} });
    const seen = new Promise((resolve) => {
      engine.before = () => new Promise(() => resolve(database.rows('exposures')));
    });
    check({ user: ofAlbert });
    expect(await seen).toMatchObject([{ arm: 'albert', status: null }]);
    expect((await report()).arms[1]).toMatchObject({ units: 1, errors: 0 });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 600_000 });
    onTestFinished(() => vi.useRealTimers());
    expect((await report()).arms[1]).toMatchObject({ units: 1, errors: 1, error_rate: 1 });
  });

  test("count an arm's failure against it alone", async () => {
    const { send, engine, report } = await world({ experiment: {} });
    engine.before = damaged('albert');
    expectProblem(await send('/v1/paraphrase/batch', { pairs: pairs(12) }), 503, 'artifact_unavailable');
    const [bert, albert] = (await report()).arms;
    expect([bert.errors, albert.error_rate, bert.units + albert.units]).toEqual([0, 1, 12]);
  });

  test('are sampled, though every request keeps its arm', async () => {
    vi.spyOn(Math, 'random').mockImplementation(seededRandom(1));
    const { check, report } = await world({ experiment: { sample: 0.25 } });
    for (let i = 0; i < 200; i++) expect((await check({ user: ofAlbert })).model).toBe('albert');
    expect(Math.abs((await report()).arms[1].exposures - 50)).toBeLessThan(15);
  });

  test.each([
    ['fails', () => Promise.reject(new Error('no such table'))],
    ['hangs', () => new Promise(() => {})],
  ])('a database that %s fails no check', async (how, before) => {
    const { check, database, logs, declare } = await world();
    database.before = before;
    for (const experiment of [undefined, {}, { mode: 'shadow' }]) {
      declare(experiment);
      expect((await check({ user: ofAlbert })).paraphrase).toBe(true);
    }
    if (how === 'fails')
      expect(logs).toContainEqual(expect.objectContaining({ error: expect.stringMatching(/table/) }));
  });

  test('what waits for a database that hangs is bounded', async () => {
    const { check, database, logs } = await world();
    database.before = vi.fn(() => new Promise(() => {}));
    for (let i = 0; i < 140; i++) expect((await check({ text_a: 'a'.repeat(32_000) })).score).toBe(0.1);
    expect(database.before.mock.calls.length).toBeLessThan(130);
    expect(logs.at(-2).error).toContain('too far behind');
  });

  test('without a database, the split still holds', async () => {
    const { check, settings } = await world({ experiment: {} });
    settings.records = undefined;
    expect((await check({ user: ofAlbert })).model).toBe('albert');
  });
});

describe('with an origin', () => {
  async function routed(experiment, routing = {}) {
    const origin = inProcess({
      place: 'origin',
      engine: namingEngine(),
      release: 'new',
      routing: { maxTokens: Infinity },
    });
    const link = {
      ask: async ({ path, body, requestId }) => {
        const init = { method: 'POST', body, headers: { 'X-Request-Id': requestId } };
        return { response: await origin.fetch(`http://origin${path}`, init) };
      },
    };
    return { link, ...(await world({ experiment, release: 'old', routing: { origin: link, ...routing } })) };
  }

  test('the arm holds there, and its answers take feedback', async () => {
    const { send, label, report, engine } = await routed({});
    const { body, headers } = await send(
      '/v1/paraphrase/batch',
      { pairs: pairs(110), user: ofAlbert },
      bearer(shop.key),
    );
    expect(body).toMatchObject({ served_by: 'origin', model: 'albert', experiment: { arm: 'albert' } });
    expect([engine.asked, headers.get('X-Knowing-Release')]).toEqual([[], 'new']);
    expect((await label(body.results[109].id, false, bearer(shop.key))).status).toBe(204);
    expect((await report()).arms[1]).toMatchObject({ pairs: 110, tokens: 660, accuracy: { value: 1 } });
  });

  test('its answers take feedback outside an experiment too', async () => {
    const { batch, label } = await routed();
    const { served_by, results } = await batch({ pairs: pairs(110) }, bearer(shop.key));
    expect([served_by, (await label(results[3].id, 1, bearer(shop.key))).status]).toEqual(['origin', 204]);
  });

  test('an arm that runs only there leaves out those who cannot reach it', async () => {
    const { check } = await routed({}, { originModels: ['albert'] });
    for (const user of [ofBert, ofAlbert]) expect(await check({ user })).not.toHaveProperty('experiment');
    expect(await check({ user: ofAlbert }, bearer(shop.key))).toMatchObject({ model: 'albert', served_by: 'origin' });
  });

  test('a divided batch goes there whole, and never mixes two releases', async () => {
    const { send, link } = await routed({}, { anonymousOrigin: true });
    const batch = () => send('/v1/paraphrase/batch', { pairs: pairs(20) });
    expect(new Set((await batch()).body.results.map(({ served_by }) => served_by))).toEqual(new Set(['origin']));
    vi.spyOn(link, 'ask').mockResolvedValueOnce({ failure: 'Down.' });
    expectProblem(await batch(), 503, 'origin_unavailable');
  });

  test('the edge answers what an origin of another release refuses', async () => {
    const { fetch, link } = await routed({});
    link.ask = async () => ({ response: Response.json({ code: 'unknown_model' }, { status: 422 }) });
    for (const fields of [{ user: ofAlbert }, { version: 'bert-1' }]) {
      const body = JSON.stringify({ pairs: pairs(60), ...fields });
      const init = { method: 'POST', body, ...bearer(shop.key) };
      const answer = await answerOf(await fetch('http://edge/v1/paraphrase/batch', init));
      expect([answer.body.served_by, answer.headers.get('X-Knowing-Release')]).toEqual(['edge', 'old']);
    }
  });
});

describe('a shadow', () => {
  const shadow = (fields, options) => world({ experiment: { mode: 'shadow', ...fields }, ...options });

  test('scores after the answer has gone, and is never the answer', async () => {
    const { check, engine, settled } = await shadow();
    const answer = await check({ user: ofAlbert });
    expect(answer).toMatchObject({ model: 'bert', experiment: { name: 'test', arm: 'bert' } });
    expect(engine.asked).toEqual(['bert']);
    await settled();
    expect(engine.asked).toEqual(['bert', 'albert']);
  });

  test('scores only its sample', async () => {
    const { check, engine, settled } = await shadow({ sample: 0 });
    await check();
    await settled();
    expect(engine.asked).toEqual(['bert']);
  });

  test('gives agreement by unit, and one label judges both arms', async () => {
    const { check, batch, label, report } = await shadow();
    const differing = await batch({ pairs: pairs(9, 'albert'), user: 'busy' });
    await label(differing.results[8].id, true);
    await label((await check({ user: 'quiet' })).id, true);
    const { arms, differences, sample_ratio } = await report();
    expect(arms).toMatchObject([
      { units: 2, pairs: 10, agreement: 0.5, compared_units: 2, accuracy: { value: 0.5 } },
      { units: 2, pairs: 10, agreement: 0.5, versions: ['albert-1'], accuracy: { value: 1 } },
    ]);
    expect([differences[0].value, sample_ratio]).toEqual([0.5, null]);
  });

  test("scores as much of a batch as fits, on none of the caller's limits", async () => {
    const limit = vi.fn(async () => ({ success: true }));
    const { batch, settled, database } = await shadow({}, { access: { limiters: { large: { limit } } } });
    expect((await batch({ pairs: pairs(200), user: 'u' })).results).toHaveLength(200);
    await settled();
    expect(database.rows('exposures').map(({ pairs, status }) => [pairs, status])).toEqual([
      [200, 200],
      [104, 200],
    ]);
    expect(limit).toHaveBeenCalledTimes(1);
  });

  test('that fails, or has no room, costs the caller nothing', async () => {
    const { send, engine, report, deployment } = await shadow();
    engine.before = damaged('albert');
    expect((await send('/v1/paraphrase', PAIR)).status).toBe(200);
    expect((await report()).arms).toMatchObject([{ errors: 0 }, { errors: 1, agreement: null }]);
    deployment.work.lease().grow(25_000, false);
    expect((await send('/v1/paraphrase', PAIR)).status).toBe(200);
    await report();
    expect(engine.asked).toEqual(['bert', 'albert', 'bert']);
  });
});
