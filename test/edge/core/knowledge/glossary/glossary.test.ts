import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  createGlossary,
  definitionsFor,
  gloss,
  glossLiterally,
} from '../../../../../edge/core/knowledge/glossary/glossary.ts';
import { cleanText } from '../../../../../edge/core/text/clean.ts';

const glossary = createGlossary([
  { term: 'paid time off', aliases: 'PTO | time off\nleave' },
  { term: 'information technology', aliases: ['IT'] },
  { term: 'overtime rota', aliases: 'off duty cover list' },
  { term: 'SLA', aliases: 'service promise' },
  { term: 'cpp', aliases: 'C++|(a+)*$' },
  { term: 'plain c', aliases: 'C' },
  { term: '$& and $1', aliases: '__proto__|constructor' },
  { term: 'canteen', aliases: 'café|食堂' },
]);
const read = (text, from = glossary) => gloss(from, text).text;

describe('rewriting', () => {
  test.each([
    ['Who approves my PTO?', 'Who approves my paid time off?'],
    ['Paid Time-Off is nice', 'paid time off is nice'],
    ["IT's turn: it is in, It is", "information technology's turn: it is in, It is"],
    ['time off duty cover list', 'time overtime rota'],
    ['our SLA', 'our service promise'],
    ['C++ or C, (a+)*$ too', 'cpp or plain c, cpp too'],
    ['__proto__ and Constructor', '$& and $1 and $& and $1'],
    ['CAFÉ, 去食堂吃', 'canteen, 去canteen吃'],
    ['paid time off (PTO) now', 'paid time off now'],
    ['PTO/leave', 'paid time off/paid time off'],
  ])('%s', (text, expected) => expect(read(text)).toBe(expected));

  test.each([
    'leaves, sleave, cafés, éleave, PTO2, pto, my_PTO, toString',
    'Mail leave@example.com, see /docs/PTO or leave.pdf, ticket IT-1042, pass --leave',
  ])('leaves alone: %s', (text) => expect(gloss(glossary, text)).toEqual({ text, uses: new Map() }));

  test('strict sees an alias in code as it was written', () => {
    expect(glossLiterally(glossary, 'Run  `book PTO` now')).toBe('Run  `book PTO` now');
    expect(glossLiterally(glossary, 'For PTO run  `book`')).toBe('For paid time off run  `book`');
  });

  test('an earlier glossary wins a name, and may add an alias to a term of a later one', () => {
    const own = createGlossary([
      { term: 'power take-off', aliases: 'PTO' },
      { term: 'Canteen', aliases: 'mess' },
    ]);
    const both = [...own, ...glossary];
    expect(read('PTO, leave', both)).toBe('power take-off, paid time off');
    expect(gloss(both, 'mess or café').uses.size).toBe(1);
  });

  test('a text may not grow without bound', () => {
    const long = createGlossary([{ term: 'x'.repeat(100), aliases: 'a' }]);
    expect(() => read('a '.repeat(16_000), long)).toThrow(/would add more than 32000 characters/);
  });

  test('any name is found as a word of its own, and a text without it is not changed', () => {
    const name = fc
      .string({ unit: 'grapheme', minLength: 1, maxLength: 6 })
      .map(cleanText)
      .filter((text) => /[^\s\p{Pd}]/u.test(text) && !text.includes('|') && text.length <= 100);
    fc.assert(
      fc.property(name, (alias) => {
        const one = createGlossary([{ term: 'theterm', aliases: [alias] }]);
        expect(read(`before ${alias} after`, one)).toBe('before theterm after');
        expect(read('unrelated', one)).toBe('unrelated');
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('entries', () => {
  test.each([
    [
      [{ term: 'leave', aliases: 'PTO' }, { term: 'x' }, { term: 'shaft', aliases: 'pto' }],
      /"pto" is claimed by two terms, "leave" \(glossary\[0\]\) and "shaft" \(glossary\[2\]\)/,
    ],
    [[{ term: 'a b' }, { term: 'c', aliases: 'A-b' }], /claimed by two terms/],
    [
      [
        { term: 'x', definition: 'one' },
        { term: 'X', definition: 'two' },
      ],
      /two definitions, at glossary\[0\] and glossary\[1\]/,
    ],
    [[{ term: ' \u200b' }], /glossary\[0\]: the term is empty/],
    [[{ term: 'x', aliases: [3] }], /each alias must be a string/],
    [[{ term: 'x', aliases: 'y'.repeat(101) }], /more than 100 characters/],
    [[null], /must be an object/],
    ['glossary.csv', /must be an array/],
  ])('%j is refused', (entries, message) => expect(() => createGlossary(entries as never)).toThrow(message));

  test('rows of one term are joined, and a dash stands for no alias', () => {
    const joined = createGlossary([
      { term: 'leave', aliases: 'PTO' },
      { term: 'Leave', aliases: 'holiday|PTO|-' },
    ]);
    expect(read('PTO - holiday', joined)).toBe('leave - leave');
  });
});

describe('definitions', () => {
  const defined = createGlossary([
    { term: 'Zorn', definition: 'billing server' },
    { term: 'Yarl', definition: 'mail server' },
    { term: 'Xant', definition: 'staff party' },
  ]);
  const found = (a, b) => definitionsFor(defined, gloss(defined, a), gloss(defined, b));

  test("a pair's own terms come first, with Okapi's score", () => {
    const [first, second] = found('Xant', 'mail server');
    expect([first.term.term, second.term.term]).toEqual(['Xant', 'Yarl']);
    expect(first.bm25).toBeCloseTo(Math.log(1 + 2.5 / 1.5));
    expect(second.bm25).toBeCloseTo(Math.log(1 + 2.5 / 1.5) + Math.log(1 + 1.5 / 2.5));
    expect(second.relevance).toBeLessThan(1);
  });

  test('a pair that uses no term gets none', () => expect(found('mail server', 'billing')).toEqual([]));
});
