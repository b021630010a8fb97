import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ARTIFACTS } from '../../edge/node/host.ts';
import PACKAGE from '../../package.json' with { type: 'json' };

const MODELS = join(PACKAGE_ARTIFACTS, 'models');
const manifestOf = (id) => JSON.parse(readFileSync(join(MODELS, id, 'manifest.json'), 'utf8'));
const NOTICE = readFileSync(join(PACKAGE_ARTIFACTS, '..', 'NOTICE'), 'utf8');

test.each(readdirSync(MODELS))('NOTICE gives the terms of %s, and names its checkpoints and data sets', (id) => {
  const { terms, training } = manifestOf(id);
  expect(NOTICE).toMatch(
    new RegExp(`models/${id} .*${terms.commercial ? 'commercial use is allowed' : 'research only'}`),
  );
  const names = [...terms.data.map(({ name }) => name), training.backbone ?? [], training.teachers ?? []].flat();
  const words = new Set(NOTICE.split(/[\s,]+/));
  expect(names.filter((name) => !words.has(name))).toEqual([]);
});

test.each(['knowing-bert', 'verifier', 'knowing-multi', 'verifier-multi'])(
  'every set that %s saw allows commercial use',
  (id) => {
    const { commercial, data } = manifestOf(id).terms;
    expect(commercial).toBe(true);
    expect(data.filter((set) => set.commercial !== true)).toEqual([]);
  },
);

test("the package's licence field points to NOTICE, which it holds", () => {
  expect(PACKAGE.license).toBe('SEE LICENSE IN NOTICE');
  expect(PACKAGE.files).toContain('NOTICE');
});
