import { expect, test } from 'vitest';
import { unstable_readConfig as readConfig } from 'wrangler';
import { MAIN_CONFIG } from '../../../build/cloudflare/wrangler.ts';
import { createBreaker } from '../../../edge/api/origin/breaker.ts';
import { readSettings } from '../../../edge/worker/settings.ts';

const SHIPPED = {
  ALLOW_ANONYMOUS: true,
  EDGE_MAX_TOKENS: 2000,
  EDGE_BUDGET: 1500,
  ORIGIN_TIMEOUT_MS: 30_000,
  ORIGIN_ALLOW_ANONYMOUS: false,
};
const read = (vars) => readSettings({ ...SHIPPED, ...vars }, createBreaker());

test('settings may be strings', () => {
  const { access, routing } = read({ ALLOW_ANONYMOUS: 'false', EDGE_BUDGET: '10', ORIGIN_MODELS: 'a, b' });
  expect(access.anonymous).toBe(false);
  expect(routing).toMatchObject({ budget: 10, originModels: ['a', 'b'], origin: undefined });
});

const arms = [{ model: 'a' }, { model: 'b' }];
const declaring = (fields) => ({ EXPERIMENTS: { test: { arms, ...fields } } });

test('settings from before there was a database run no experiment and keep nothing', () => {
  expect(read({})).toMatchObject({ experiments: { declared: [], running: undefined }, records: undefined });
});

test('bert-vs-albert is shipped, off, and one setting turns it on', () => {
  const { vars } = readConfig({ config: MAIN_CONFIG });
  const { experiments, records } = read({ ...vars, DB: {} });
  expect([experiments.running, records.storeTexts]).toEqual([undefined, false]);
  expect(read({ ...vars, EXPERIMENT: 'bert-vs-albert' }).experiments.running).toMatchObject({
    mode: 'split',
    arms: [{ name: 'knowing-bert' }, { name: 'knowing-albert' }],
  });
});

test.each([
  [{ ALLOW_ANONYMOUS: 'flase' }, 'ALLOW_ANONYMOUS must be true or false'],
  [{ EDGE_MAX_TOKENS: 'many' }, 'EDGE_MAX_TOKENS must be a whole number'],
  [{ EDGE_MAX_TOKENS: 100 }, 'EDGE_MAX_TOKENS must be a whole number from 512'],
  [{ ORIGIN_URL: 'http://origin.example.com', ORIGIN_SECRET: 'x'.repeat(16) }, 'ORIGIN_URL must be an https://'],
  [{ ORIGIN_URL: 'https://origin.example.com' }, 'ORIGIN_SECRET must have at least 16'],
  [{ API_KEYS: 'kn_a-key-itself' }, 'API_KEYS is not JSON'],
  [{ API_KEYS: '{"format":2,"keys":[]}' }, 'upgrade Knowing'],
  [{ EXPERIMENT: 'test' }, 'EXPERIMENT must be empty, or the name of one of EXPERIMENTS'],
  [{ EXPERIMENT: 'test', EXPERIMENTS: '{' }, 'EXPERIMENTS must be a table of experiments by name, or its JSON'],
  [{ EXPERIMENTS: { 'a/b': { arms } } }, 'EXPERIMENTS.a/b must be 1 to 64 letters'],
  [declaring({ arms: [arms[0]] }), 'EXPERIMENTS.test.arms must be a list of 2 to 6 arms'],
  [declaring({ arms: [arms[0], arms[0]] }), 'arms must differ in their model or their name'],
  [declaring({ arms: [arms[0], { model: 'b', weight: 0 }] }), 'arms.1.weight must be a number above 0'],
  [declaring({ arms: [...arms, { model: 'c' }], mode: 'shadow' }), 'arms must be two in shadow mode'],
  [declaring({ sample: 10 }), 'sample must be a number from 0 to 1'],
  [declaring({ enabled: true }), 'EXPERIMENTS.test must be a table with no other fields than mode, arms'],
  [{ FEEDBACK_SAMPLE: '' }, 'FEEDBACK_SAMPLE must be a number from 0 to 1'],
  [{ RETENTION_DAYS: '0' }, 'RETENTION_DAYS must be a number of days above 0'],
])('%j refuses requests, naming the setting', (vars, detail) => {
  expect(() => read(vars)).toThrow(
    expect.objectContaining({ code: 'misconfigured', message: expect.stringContaining(detail) }),
  );
});
