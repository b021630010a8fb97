import { expect, test } from 'vitest';
import { createBreaker } from '../../../edge/api/breaker.ts';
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

test.each([
  [{ ALLOW_ANONYMOUS: 'flase' }, 'ALLOW_ANONYMOUS must be true or false'],
  [{ EDGE_MAX_TOKENS: 'many' }, 'EDGE_MAX_TOKENS must be a whole number'],
  [{ EDGE_MAX_TOKENS: 100 }, 'EDGE_MAX_TOKENS must be a whole number from 512'],
  [{ ORIGIN_URL: 'http://origin.example.com', ORIGIN_SECRET: 'x'.repeat(16) }, 'ORIGIN_URL must be an https://'],
  [{ ORIGIN_URL: 'https://origin.example.com' }, 'ORIGIN_SECRET must have at least 16'],
  [{ API_KEYS: 'kn_a-key-itself' }, 'API_KEYS is not JSON'],
  [{ API_KEYS: '{"format":2,"keys":[]}' }, 'upgrade Knowing'],
])('%j refuses requests, naming the setting', (vars, detail) => {
  expect(() => read(vars)).toThrow(
    expect.objectContaining({ code: 'misconfigured', message: expect.stringContaining(detail) }),
  );
});
