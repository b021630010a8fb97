import { expect, test } from 'vitest';
import { reportSchema } from '../../../../edge/api/experiments/report.ts';
import { bearer, expectProblem } from '../http.ts';
import { ARMS, owner, pairs, shop, userOf, world } from './world.ts';

const PATH = '/v1/experiments/test';
const asPage = (key) => ({ headers: { Accept: 'text/html,*/*;q=0.8', ...(key && bearer(key).headers) } });

/** Anonymous pairs, each a unit, on all of which only albert is right. */
async function albertIsBetter(count, experiment = {}) {
  const edge = await world({ experiment });
  const { results } = await edge.batch({ pairs: pairs(count, 'albert') });
  await edge.settled();
  await Promise.all(results.map(({ id }) => edge.label(id, true)));
  return edge;
}

test.each(['split', 'shadow'])('in %s mode a few units are not enough, and many give a winner', async (mode) => {
  const early = await (await albertIsBetter(15, { mode })).report();
  expect(early).toMatchObject({ conclusion: 'not enough data', winner: null, differences: [{ value: 1, low: -1 }] });
  const report = await (await albertIsBetter(100, { mode })).report();
  expect(reportSchema.parse(report)).toEqual(report);
  expect(report).toMatchObject({ state: 'running', conclusion: 'winner', winner: 'albert' });
  expect(report.history.at(-1)).toEqual({ labelled_units: 100, accuracy: [0, 1], differences: report.differences });
});

test('a winner must beat every other arm', async () => {
  const arms = [...ARMS, { model: 'albert', name: 'twin' }];
  const { winner, differences } = await (await albertIsBetter(100, { arms })).report();
  expect([winner, differences.map(({ low }) => low > 0)]).toEqual([null, [true, true, false]]);
});

test('one busy caller counts as one unit, in every figure', async () => {
  const { batch, label, report, settled } = await world({ experiment: {} });
  const quiet = await batch({ pairs: pairs(60, 'bert albert') });
  const busy = await batch({ pairs: pairs(100), user: await userOf('albert') });
  await settled();
  await Promise.all([...quiet.results, ...busy.results, ...busy.results].map(({ id }) => label(id, true)));
  const { arms, conclusion, sample_ratio } = await report();
  const others = quiet.results.filter(({ model }) => model === 'albert').length;
  expect(arms[1]).toMatchObject({ units: others + 1, labelled_units: others + 1, labels: others + 100 });
  expect(arms[1].accuracy.value).toBeCloseTo(others / (others + 1));
  expect(arms[1].tokens_per_pair).toBeCloseTo((7 * others + 6) / (others + 1));
  expect([conclusion, sample_ratio.mismatch]).toEqual(['not enough data', false]);
});

test('rows lost from one arm are a mismatch, which withholds the winner', async () => {
  const { database, report } = await albertIsBetter(100);
  await database.prepare("DELETE FROM exposures WHERE arm = 'bert' AND rowid % 10 > 0").all();
  expect(await report()).toMatchObject({ conclusion: 'sample ratio mismatch', winner: null });
});

test('a new design counts from nothing; a new sample, or turning it off, does not', async () => {
  const { declare, report } = await albertIsBetter(10);
  async function unitsWith(fields) {
    declare(fields);
    return (await report()).arms.reduce((sum, { units, labels }) => sum + units + labels, 0);
  }
  for (const fields of [{ salt: '2' }, { mode: 'shadow' }, { arms: [ARMS[0], { model: 'albert', weight: 3 }] }]) {
    expect(await unitsWith(fields)).toBe(0);
  }
  expect([await unitsWith({ sample: 0.5 }), await unitsWith(undefined)]).toEqual([20, 20]);
});

test('only an admin key reads it, or learns which experiments there are', async () => {
  const { send } = await world();
  for (const init of [{}, bearer(shop.key), asPage(shop.key)]) {
    for (const path of [PATH, `${PATH}2`]) expectProblem(await send(path, undefined, init), 401, 'unauthorized');
  }
  expectProblem(await send(`${PATH}2`, undefined, bearer(owner.key)), 404, 'unknown_experiment', /Use one of: test/);
  expectProblem(await send(`${PATH}?format=pdf`, undefined, bearer(owner.key)), 422, 'invalid_field');
  const form = await send(PATH, undefined, asPage());
  expect(form).toMatchObject({ status: 401, body: expect.stringContaining('type="password"') });
  expect(form.body).not.toContain('albert');
});

test.each([0, 1, 100])('the page for %i labels has its plots, and needs nothing else', async (count) => {
  const { send } = await albertIsBetter(count);
  const { status, headers, body } = await send(PATH, undefined, asPage(owner.key));
  expect([status, headers.get('Cache-Control')]).toEqual([200, 'no-store']);
  expect(body).toContain(count === 100 ? 'albert wins' : 'Not enough data');
  expect(body.match(/role="img"/g)).toHaveLength(count === 0 ? 1 : 3);
  expect(body).not.toMatch(/<script|src=|href=|NaN|undefined|Infinity/);
  expect((await send(`${PATH}?format=html`, undefined, bearer(owner.key))).body).toBe(body);
  expect((await send(`${PATH}?format=json`, undefined, asPage(owner.key))).body.name).toBe('test');
});
