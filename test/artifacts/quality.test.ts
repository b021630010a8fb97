// What the manual promises of the shipped default.
import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { seededRandom } from '../../edge/core/random.ts';
import { balancedAccuracy } from '../../edge/evaluation/classification.ts';
import { load } from '../../edge/library/library.ts';
import { DRESSINGS, dress } from '../../training/data/dressings.ts';
import { loadSet } from '../../training/data/sets.ts';

const knowing = await load({ threads: 1 });
const REPORTED = readFileSync(new URL('../../training/data/written/reported.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each(REPORTED)(
  'a reported pair of the kind $kind gets $label: $text_a',
  async ({ text_a, text_b, label, options }) => {
    expect((await knowing.check(text_a, text_b, options)).paraphrase).toBe(label === 1);
  },
);

describe('the behavioural suite', async () => {
  const suite = await loadSet('suite', 'test', '');
  const judged = async (pairs) =>
    (await knowing.checkMany(pairs)).map(({ paraphrase }, index) => ({ ...pairs[index], score: Number(paraphrase) }));
  let plain = [];
  beforeAll(async () => {
    plain = await judged(suite);
  });

  test('has a balanced accuracy of 0.96', () => {
    expect(balancedAccuracy(plain, 0.5)).toBeGreaterThanOrEqual(0.96);
  });

  for (const kind of new Set(suite.map(({ kind }) => kind))) {
    // The shipped weights miss the bound on typos, as docs/quality.md says. This fails once they no longer do.
    (kind === 'typos' ? test.fails : test)(`is right on 0.85 of ${kind}`, () => {
      const rows = plain.filter((row) => row.kind === kind);
      expect(rows.filter(({ score, label }) => score === label).length / rows.length).toBeGreaterThanOrEqual(0.85);
    });
  }

  // A quarter of it keeps the test quick. `npm run evaluate -- peers` dresses all of it.
  test.each(DRESSINGS)('stays within 0.02 of that when dressed with %s', async (kind) => {
    const random = seededRandom(1);
    const some = plain.filter((_, index) => index % 4 === 0);
    const dressed = await judged(some.map((pair) => ({ ...pair, ...dress(pair, kind, random) })));
    expect(balancedAccuracy(dressed, 0.5)).toBeGreaterThanOrEqual(balancedAccuracy(some, 0.5) - 0.02);
  });
});
