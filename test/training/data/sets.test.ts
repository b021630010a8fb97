import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { PUBLIC_SETS } from '../../../training/data/catalogue.ts';
import { pairKey, textKey } from '../../../training/data/keys.ts';
import { loadBankingTexts, loadSet, SET_NAMES, termsOf } from '../../../training/data/sets.ts';

const SPLITS = ['train', 'validation', 'test'] as const;
const root = mkdtempSync(join(tmpdir(), 'knowing-sets-'));
afterAll(() => rmSync(root, { recursive: true }));

/** A data folder from each set's files, in the catalogue's order. A file is a list of lines, with `|` for a tab. */
function folderWith(sets) {
  const folder = mkdtempSync(join(root, 'data-'));
  for (const [name, files] of Object.entries(sets)) {
    files.forEach((lines, index) => {
      const path = join(folder, PUBLIC_SETS[name].folder, PUBLIC_SETS[name].files[index]);
      const text = `${lines.join('\r\n').replaceAll('|', '\t')}\r\n`;
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, path.endsWith('.gz') ? gzipSync(text) : text);
    });
  }
  return folder;
}

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
const brief = (examples) => examples.map(({ text_a, text_b, label }) => `${text_a}|${text_b}|${label}`);
const allSplits = (name, folder) => Promise.all(SPLITS.map((split) => loadSet(name, split, folder)));
const H = 'header';

function expectNoSharedText(parts) {
  const texts = parts.flatMap((part) => [
    ...new Set(part.flatMap(({ text_a, text_b }) => [text_a, text_b].map(textKey))),
  ]);
  expect(texts.length - new Set(texts).size).toBe(0);
}

describe('each set is read as its publisher wrote it', () => {
  test('parade has soft targets, groups and literal quotes', async () => {
    const folder = folderWith({
      parade: [
        [H, '2|1|stack|"last in|first out'],
        [H, '0|0|e|a|b'],
        [H, '3|1|f|c|d'],
      ],
    });
    expect(await loadSet('parade', 'train', folder)).toEqual([
      { text_a: '"last in', text_b: 'first out', label: 1, target: 2 / 3, group: 'stack', source: 'parade' },
    ]);
  });

  test('mrpc takes its validation pairs from the list of ids', async () => {
    const folder = folderWith({ mrpc: [[`\ufeff${H}`, '1|1|2|a|b', '0|3|4|c|d'], ['3|4'], [H, '1|5|6|e|f']] });
    expect((await allSplits('mrpc', folder)).map(brief)).toEqual([['a|b|1'], ['c|d|0'], ['e|f|1']]);
  });

  test('qqp is unquoted twice, respaced, and loses repeats and rows with no label', async () => {
    const header = '|id|sentence1|sentence2|is_duplicate';
    const slices = [
      [header, '1|x|"""Is """"ok"""" a word?"""|Is it?|1.0', '2|x|Who?|What?|'],
      [header, '3|x|Is it far?|Why?|0.0'],
      ['4|x|How?|When?|0.0', '5|x|when|how|0.0'],
    ];
    const folder = folderWith({ qqp: [[H, '0|Why ?|Is it far ?|9'], [H, "1|Is n't it ?|No ?|8"], ...slices] });
    expect((await allSplits('qqp', folder)).map(brief)).toEqual([
      ['Is "ok" a word?|Is it?|1', 'How?|When?|0'],
      ['Why?|Is it far?|0'],
      ["Isn't it?|No?|1"],
    ]);
  });

  test('paws keeps the scrambles of a sentence together', async () => {
    const long = (i) => 'z'.repeat(i + 1);
    const dev = many(32, (i) => [`1|a b ${long(i)} .|b a ${long(i)} .|0`, `2|${long(i)} a b .|${long(i)} b a .|1`]);
    const [train, validation] = await allSplits(
      'paws',
      folderWith({
        paws: [
          [H, ...dev],
          [H, '1|p|q|1'],
        ],
      }),
    );
    expect([train.length, validation.length, train[0].text_a.at(-2)]).toEqual([52, 12, expect.not.stringMatching(' ')]);
    const words = (part) => new Set(part.map(({ text_a }) => text_a.match(/z+/)[0]));
    expect(words(train).isDisjointFrom(words(validation))).toBe(true);
  });

  test('the soft target of stsb agrees with its label', async () => {
    const line = (score) => `g|f|y|1|${score}|a ${score}|b|extra|columns`;
    const folder = folderWith({ stsb: [[0, 3.8, 4, 5].map(line), [line(1)], [line(2)]] });
    const train = await loadSet('stsb', 'train', folder);
    expect(train.map(({ label, target }) => [label, target.toFixed(2)].join())).toEqual([
      '0,0.00',
      '0,0.45',
      '1,0.55',
      '1,1.00',
    ]);
  });

  test('a contradiction in sick is no paraphrase, however related', async () => {
    const train = [H, '1|a|b|4.8|CONTRADICTION', '2|c|d|4|NEUTRAL', '3|e|f|3.9|ENTAILMENT'];
    const folder = folderWith({ sick: [train, [H, '4|g|h|1|NEUTRAL'], [H, '5|i|j|1|NEUTRAL']] });
    expect(brief(await loadSet('sick', 'train', folder))).toEqual(['a|b|0', 'c|d|1', 'e|f|0']);
  });

  test('biosses is all test', async () => {
    const folder = folderWith({
      biosses: [
        [H, '1|a|b|3.0'],
        [H, '2|c|d|2.8'],
        [H, '3|e|f|4'],
      ],
    });
    expect((await allSplits('biosses', folder)).map(brief)).toEqual([[], [], ['a|b|1', 'c|d|0', 'e|f|1']]);
  });

  const nli = (i, end, gold_label, category) =>
    JSON.stringify({ sentence1: `s${i}`, sentence2: `s${i} ${end}`, gold_label, category });
  test.each([
    ['mqp', [many(50, (i) => [`1,"q${i}, please",same ${i},1`, `1,"q${i}, please",other ${i},0`])], [60, 20, 20], 50],
    [
      'negation',
      [
        [H, ...many(50, (i) => `s${i}|not ${i}`)],
        [H, ...many(50, (i) => `not ${i}|never ${i}`)],
      ],
      [80, 10, 10],
      0,
    ],
    [
      'breaking-nli',
      [
        many(50, (i) => [
          nli(i, 'x', 'entailment', 'synonyms'),
          nli(i, 'y', 'contradiction', 'colors'),
          nli(i, 'z', 'neutral', 'rooms'),
        ]),
      ],
      [60, 20, 20],
      50,
    ],
  ])('%s is split by group', async (name, files, sizes, positives) => {
    const parts = await allSplits(name, folderWith({ [name]: files }));
    expect(parts.map((part) => part.length)).toEqual(sizes);
    expect(parts.flat().filter(({ label }) => label === 1)).toHaveLength(positives);
    expectNoSharedText(parts);
  });

  test('banking77 sets an intent against its nearest', async () => {
    const intents = ['kettle leaks', 'kettle whistles', 'parcel late', 'parcel torn'];
    const file = (from) => [H, ...many(40, (i) => intents.map((intent) => `"${intent}, no. ${from + i}",${intent}`))];
    const folder = folderWith({ banking77: [file(0), file(100)] });
    const parts = await allSplits('banking77', folder);
    expectNoSharedText(parts);
    for (const part of parts) expect(part.filter(({ label }) => label === 1).length).toBe(part.length / 2);
    expect(parts[2]).toHaveLength(320);
    for (const { text_a, text_b, label } of parts.flat()) {
      const [a, b] = [text_a.split(' '), text_b.split(' ')];
      expect([a[0] === b[0], a[1] === b[1]]).toEqual([true, label === 1]);
    }
    expect((await loadBankingTexts('test', folder))[0]).toEqual({
      text: 'kettle leaks, no. 100',
      intent: 'kettle leaks',
    });
  });

  test('bq has no header and no quoting, and its train loses the pairs of its other splits', async () => {
    const files = [['"借款|借钱|1', '还款|怎么还|0', '额度|利息|0'], ['怎么还？|还款|1'], ['利息|利率|1']];
    const parts = await allSplits('bq', folderWith({ bq: files }));
    expect(parts.map(brief)).toEqual([['"借款|借钱|1', '额度|利息|0'], ['怎么还？|还款|1'], ['利息|利率|1']]);
    await expect(loadSet('bq', 'test', root)).rejects.toThrow(/train\.tsv\.gz is missing\. Write to its publisher/);
  });

  test('clinical-sts calls 0-2 "no" and validates on a tenth of train', async () => {
    const files = [many(60, (i) => `a${i}|b${i}|${i % 6}`), ['p|q', 'r|s', 't|u'], ['2', '2.5', '3']];
    const [train, validation, held] = await allSplits('clinical-sts', folderWith({ 'clinical-sts': files }));
    expect([train.length, validation.length, brief(held)]).toEqual([54, 6, ['p|q|0', 'r|s|0', 't|u|1']]);
    for (const { text_a, label } of train) expect(label).toBe(Number(text_a.slice(1)) % 6 >= 3 ? 1 : 0);
    const short = folderWith({ 'clinical-sts': [files[0], files[1], ['2']] });
    await expect(loadSet('clinical-sts', 'test', short)).rejects.toThrow(/1 scores for the 3 pairs/);
  });
});

test('a pair that any set holds out is dropped, whatever its order, case and punctuation', async () => {
  const parade = [
    [H, '3|1|e|Red, fox!|DOG', '3|1|e|cat|owl', '3|1|e|red fox|cat'],
    [H, '0|0|e|bee|ant', '0|0|e|elk|emu'],
    [H, '0|0|e|x|y'],
  ];
  const sick = [
    [H, '1|p|q|1|NEUTRAL'],
    [H, '2|owl|cat|1|NEUTRAL'],
    [H, '3|dog|red fox|1|NEUTRAL', '4|Ant.|Bee.|1|NEUTRAL'],
  ];
  expect((await allSplits('parade', folderWith({ parade, sick }))).map(brief)).toEqual([
    ['red fox|cat|1'],
    ['elk|emu|0'],
    ['x|y|0'],
  ]);
  expect(await loadSet('parade', 'train', folderWith({ parade }))).toHaveLength(3);
});

test("the repository's own sets need no folder and allow commercial use", async () => {
  for (const [name, ...splits] of [
    ['generated', 'train', 'validation'],
    ['families', 'train', 'validation'],
    ['loose', 'train', 'validation'],
    ['particulars', 'train'],
    ['contrasts', 'train'],
    ['subjects', 'train'],
    ['substitutions', 'train'],
    ['paragraphs', 'train'],
    ['written', 'validation'],
    ['suite', 'test'],
  ]) {
    const parts = await allSplits(name, '');
    expect(SPLITS.filter((_, index) => parts[index].length > 0)).toEqual(splits);
    expect(parts.flat().length).toBeGreaterThanOrEqual(600);
    expect(parts.flat().every(({ kind, source }) => kind && source === name)).toBe(true);
    expect(termsOf(name)).toEqual({ name, licence: 'Apache-2.0', commercial: true });
  }
  expect(['paws', 'sick', 'parade'].map((name) => termsOf(name).commercial)).toEqual([true, false, null]);
});

test('errors name the cause and the cure', async () => {
  await expect(loadSet('mqp', 'train', '')).rejects.toThrow(/KNOWING_DATA is not set.*npm run data/);
  await expect(loadSet('mqp', 'train', root)).rejects.toThrow(/mqp\.csv is missing.*npm run data -- mqp/);
  await expect(loadSet('clinical-sts', 'test', root)).rejects.toThrow(/data use agreement/);
  await expect(loadSet('constructor', 'test', root)).rejects.toThrow(/no data set "constructor".*parade/);
  await expect(loadSet('generated', 'dev', root)).rejects.toThrow(/no split "dev"/);
  for (const line of ['1,a,b,maybe', '1,a,b', '1,a,b,', '1,a,,1']) {
    const damaged = folderWith({ mqp: [['1,c,d,1', line]] });
    await expect(loadSet('mqp', 'train', damaged)).rejects.toThrow(/mqp\.csv, row 2: .*npm run data -- mqp/);
  }
});

describe.skipIf(!process.env.KNOWING_DATA)('the public sets (skipped unless KNOWING_DATA is set)', () => {
  const names = SET_NAMES.filter((name) => name !== 'clinical-sts');

  test('no pair is in two kinds of split', async () => {
    const sets = await Promise.all(names.map((name) => allSplits(name)));
    const keys = SPLITS.flatMap((_, index) => [...new Set(sets.flatMap((parts) => parts[index].map(pairKey)))]);
    expect(keys.length - new Set(keys).size).toBe(0);
  });

  test.each(['mqp', 'negation', 'breaking-nli', 'banking77', 'paws'])(
    'no text of %s is in two splits',
    async (name) => {
      const parts = await allSplits(name);
      expectNoSharedText(name === 'paws' ? parts.slice(0, 2) : parts);
    },
  );

  test('published test splits are whole', async () => {
    const sizes = {
      parade: 1357,
      mrpc: 1725,
      qqp: 10_000,
      paws: 8000,
      stsb: 1379,
      sick: 4927,
      biosses: 100,
      bq: 10_000,
    };
    for (const [name, size] of Object.entries(sizes)) expect((await loadSet(name, 'test')).length).toBe(size);
  });
});
