import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { countTerms } from '../../../../edge/core/knowledge/analyser.ts';
import { queryTerms } from '../../../../edge/core/knowledge/query.ts';
import { createMemo } from '../../../../edge/core/work.ts';

const anyText = fc.string({
  unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom(' ', 'a', 'é')),
});

// Packs hold these terms. If this test must change, so must ANALYSER_VERSION.
test('version 1 folds case and accents, drops weak words and stems the rest', () => {
  expect([...countTerms(['The CAFÉ is caching; cafes cached C++ and C# in ＩＰｖ６, e.g. 64 x __proto__.'])]).toEqual([
    ['cafe', 2],
    ['cach', 2],
    ['c++', 1],
    ['c#', 1],
    ['ipv6', 1],
    ['64', 1],
    ['proto', 1],
  ]);
});

test('Unicode form and the order of the texts do not change a query', async () => {
  await fc.assert(
    fc.property(anyText, anyText, (a, b) => {
      expect(queryTerms([a.normalize('NFD'), b])).toEqual(queryTerms([b, a.normalize('NFC')]));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a long query keeps 64 terms, the repeated ones first', () => {
  const terms = queryTerms([Array.from({ length: 4000 }, (_, i) => `word${i}`).join(' '), 'ram ram']);
  expect(terms).toHaveLength(64);
  expect(terms[0]).toEqual({ term: 'ram', repeats: 2 });
});

test('the terms of two texts are those of the two as one, however many each has', () => {
  const text = fc.array(fc.nat(150), { maxLength: 300, size: 'max' }).map((list) => list.map((n) => `w${n}`).join(' '));
  const memo = createMemo();
  fc.assert(
    fc.property(text, text, (a, b) => {
      expect(queryTerms([a, b], memo)).toEqual(queryTerms([`${a} ${b}`]));
    }),
    { seed: 1 },
  );
});
