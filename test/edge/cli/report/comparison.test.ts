import { expect, test } from 'vitest';
import { compareRuns } from '../../../../edge/cli/report/comparison.ts';

/** A pass over 60 pairs that is wrong on the first few. */
function run(name: string, wrong: number, group?: (index: number) => string) {
  const rows = Array.from({ length: 60 }, (_, index) => {
    const label = (index % 2) as 0 | 1;
    const paraphrase = index < wrong ? !label : Boolean(label);
    const verdict = { paraphrase, score: paraphrase ? 0.9 : 0.1, threshold: 0.5, model: name, version: '1' };
    return {
      text_a: 'a',
      text_b: 'b',
      label,
      line: index + 2,
      group: group?.(index),
      ...verdict,
      tokens: 6,
      warnings: [],
    };
  });
  return { name, rows, milliseconds: 120 };
}

test('a clear gap has a winner', () => {
  expect(compareRuns(run('worse', 15), run('better', 3), 0)).toMatchObject({
    winner: 'better',
    mcnemar: { only_first_right: 0, only_second_right: 12 },
    differences: { accuracy: { value: expect.closeTo(-0.2) } },
    models: [{ accuracy: 0.75, ms_per_pair: 2 }, { accuracy: 0.95 }],
    disagreements: { length: 12 },
  });
});

test('a small gap has none, nor has one that lies in a single group', () => {
  expect(compareRuns(run('a', 5), run('b', 3), 0).winner).toBeNull();
  const group = (index: number) => String(Math.floor(index / 15));
  expect(compareRuns(run('a', 15, group), run('b', 3, group), 0).winner).toBeNull();
});

test('where two models share a file, each pair is judged at its own threshold', () => {
  const mixed = run('mixed', 0);
  Object.assign(mixed.rows[0], { model: 'other', threshold: 0.95, score: 0.92 });
  const [contender] = compareRuns(mixed, run('plain', 0), 0).models;
  expect(contender).toMatchObject({ model: 'mixed', threshold: 0.5, accuracy: 1 });
});
