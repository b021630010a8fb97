// What the shipped default owes to its pack.
import { expect, test } from 'vitest';
import { load } from '../../edge/library/library.ts';
import { nodeHost } from '../../edge/node/host.ts';
import { loadSet } from '../../training/data/sets.ts';
import { termsTable } from '../../training/evaluate/terms.ts';
import { scratchFolder } from '../scratch.ts';

const knowing = await load({ threads: 1 });
const runs = scratchFolder();

test('on written terms it has an AUC of 0.88 and a balanced accuracy of 0.80, and 0.10 less with an empty pack', async () => {
  const table = await termsTable(
    await nodeHost({ threads: 1 }),
    new Map([['written', await loadSet('terms', 'test', '')]]),
    runs,
  );
  const [auc, balanced, emptyAuc, emptyBalanced] = table.match(/[01]\.\d{3}/g).map(Number);
  expect(auc).toBeGreaterThanOrEqual(0.88);
  expect(balanced).toBeGreaterThanOrEqual(0.8);
  expect(auc - emptyAuc).toBeGreaterThanOrEqual(0.1);
  expect(balanced - emptyBalanced).toBeGreaterThanOrEqual(0.1);
});

test.each(['knowing-bert', 'knowing-albert'])(
  "%s's evidence gives the names that it joined, in either order",
  async (model) => {
    const [a, b] = ['What causes a heart attack?', 'What causes myocardial infarction?'];
    const [one, other] = await knowing.checkMany(
      [
        [a, b],
        [b, a],
      ],
      { model, explain: true },
    );
    expect(one).toMatchObject({ paraphrase: true, score: other.score });
    expect(one.evidence.names).toMatchObject([{ text_a: 'heart attack', text_b: 'myocardial infarction' }]);
    expect(other.evidence.names).toMatchObject([{ text_a: 'myocardial infarction', text_b: 'heart attack' }]);
  },
);

test('another name hides no reversal and no other question', async () => {
  const verdicts = await knowing.checkMany([
    ['Turn on the VPN', 'Turn off the virtual private network'],
    ['I have hypertension', 'I do not have high blood pressure'],
    ['What causes shingles?', 'What cures herpes zoster?'],
    ['Does hypertension cause a heart attack?', 'Does myocardial infarction cause high blood pressure?'],
  ]);
  expect(verdicts.map(({ paraphrase }) => paraphrase)).toEqual([false, false, false, false]);
});

test('the head matches a term with its definition, and not with that of another', async () => {
  const [own, other] = await knowing.checkMany(
    ['an inflammation of the lining of the stomach', 'an inflammation of the gums'].map((said) => [
      'What causes gastritis?',
      `What causes ${said}?`,
    ]),
    { explain: true },
  );
  expect([own.paraphrase, other.paraphrase]).toEqual([true, false]);
  expect(own.evidence.raw_score).toBeGreaterThan(own.evidence.text_score + 0.1);
});

test('strict takes one name for another, but not in code, and still sees numbers', async () => {
  const verdicts = await knowing.checkMany(
    [
      ['Is type 2 diabetes inherited?', 'Is adult-onset diabetes inherited?'],
      ['Is type 2 diabetes inherited at 40?', 'Is adult-onset diabetes inherited at 50?'],
      ['Send 5 megabits', 'Send 5 MB'],
      ['Run `show type 2 diabetes`', 'Run `show adult-onset diabetes`'],
    ],
    { strict: true },
  );
  expect(verdicts.map(({ paraphrase, warnings }) => [paraphrase, ...warnings])).toEqual([
    [true],
    [false, 'literal_mismatch'],
    [false, 'literal_mismatch'],
    [false, 'literal_mismatch'],
  ]);
});

test('de-duplication merges rows that differ in such a name alone', async () => {
  const rows = ['type 2 diabetes', 'type 1 diabetes', 'adult-onset diabetes'].map((name) => `Is ${name} inherited?`);
  const { groups } = await knowing.dedupe(rows);
  expect(groups).toMatchObject([{ keep: 0, duplicates: [{ index: 2 }] }]);
});

test('a glossary that tells two names apart has the last word', async () => {
  const glossary = [{ term: 'elevator' }, { term: 'lift' }];
  const { paraphrase, evidence } = await knowing.check('The lift is broken', 'The elevator is broken', {
    glossary,
    explain: true,
  });
  expect([paraphrase, evidence.names]).toEqual([false, undefined]);
});
