import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { load } from '../../../../../edge/library/library.ts';
import { readGlossary } from '../../../../../edge/tables/glossary.ts';
import { readLabelledPairs } from '../../../../../edge/tables/labelled-pairs.ts';

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const knowing = await load({ threads: 1 });
const glossary = [
  { term: 'paid time off', aliases: 'PTO', definition: 'Days away from work on full pay.' },
  { term: 'Kubernetes', aliases: 'K8s' },
  { term: 'Zentra', aliases: 'ZN1' },
  { term: 'Zentro' },
];

test('on 200 model-labelled pairs of invented jargon, accuracy is at least 0.90', async () => {
  const pairs = await readLabelledPairs(fixture('jargon.tsv'));
  const verdicts = await knowing.checkMany(pairs, { glossary: await readGlossary(fixture('glossary.csv')) });
  expect(pairs).toHaveLength(200);
  const right = verdicts.filter(({ paraphrase }, index) => Number(paraphrase) === pairs[index].label);
  expect(right.length).toBeGreaterThanOrEqual(180);
});

test('a pair that uses no term keeps its score and its evidence', async () => {
  const pairs = [
    ['How many days away from work do I get?', 'How much pay do I get?'],
    ['How do I reset my password?', 'How can I reset my password?'],
  ] as const;
  const results = async (options) =>
    (await knowing.checkMany(pairs, { explain: true, ...options })).map(({ id: _, ...verdict }) => verdict);
  expect(await results({ glossary })).toEqual(await results({}));
});

test('the evidence names the entries, whichever text comes first', async () => {
  const [a, b] = ['Who approves my PTO?', 'Who signs off on my paid  time\u200b off in Zentra?'];
  const [one, other] = await knowing.checkMany(
    [
      [a, b],
      [b, a],
    ],
    { glossary, explain: true },
  );
  expect(one.score).toBe(other.score);
  expect(one.evidence?.glossary).toEqual([
    { term: 'paid time off', text_a: 'PTO', text_b: 'paid time off' },
    { term: 'Zentra', text_b: 'Zentra' },
  ]);
  expect(other.evidence?.glossary).toContainEqual({ term: 'Zentra', text_a: 'Zentra' });
  expect(one.evidence?.outlines).toHaveLength(5);
  expect(one.evidence?.outlines.filter(({ source }) => source)).toMatchObject([{ title: 'paid time off' }]);
  expect((await knowing.check(b, a, { glossary })).score).toBe(one.score);
});

test('terms that look alike stay different', async () => {
  const { score } = await knowing.check('Please restart Zentra today.', 'Please restart Zentro today.', { glossary });
  expect(score).toBeLessThanOrEqual(0.05);
});

test('strict takes an alias for its term, but not in code, and still sees numbers', async () => {
  const verdicts = await knowing.checkMany(
    [
      ['Restart ZN1 on K8s', 'Restart Zentra on Kubernetes'],
      ['Run `start ZN1`', 'Run `start Zentra`'],
      ['Book 2 days of PTO', 'Book 3 days of paid time off'],
    ],
    { glossary, strict: true },
  );
  expect(verdicts.map(({ score }) => score)).toEqual([1, 0, 0]);
});

test('rank, dedupe and collections read through the glossary', async () => {
  const texts = ['Is Zentro down?', 'Is Zentra down?', 'Is ZN1 down?'];
  expect((await knowing.dedupe(texts, { glossary })).groups).toEqual([
    { keep: 1, duplicates: [{ index: 2, score: 1 }] },
  ]);
  expect((await knowing.rank(texts[2], texts.slice(0, 2), { glossary }))[0]).toMatchObject({ index: 1, score: 1 });
  const { matches } = await knowing.collection(texts.slice(0, 2), { glossary }).match(texts[2]);
  expect(matches).toEqual([{ index: 1, text: texts[1], score: 1 }]);
});

test('a glossary that is changed between two calls takes effect', async () => {
  const entries = [{ term: 'Zentra', aliases: ['ZN1'] }];
  const score = async () => (await knowing.check('Open Blorp', 'Open Zentra', { glossary: entries })).score;
  expect(await score()).toBeLessThan(1);
  entries[0].aliases.push('Blorp');
  expect(await score()).toBe(1);
});
