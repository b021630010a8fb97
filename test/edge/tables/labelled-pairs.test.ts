import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { cleanText } from '../../../edge/core/text/clean.ts';
import { collectLabelledPairs, type PairFileOptions, readLabelledPairs } from '../../../edge/tables/labelled-pairs.ts';
import { scratchFiles } from '../cli/scratch.ts';

const file = scratchFiles();
const notices = vi.spyOn(console, 'error').mockImplementation(() => {});
beforeEach(() => void notices.mockClear());

const HEADER = ['text_a', 'text_b', 'label'];
const ROWS = [
  ['Open the door, please.', 'She said "open it"; he did.', 1],
  ['The café’s fee is €5.', 'Two lines:\nthe second', 0],
];
const table = (rows: unknown[][], options = {}) => stringify([HEADER, ...rows], options);
const CLEAN = table(ROWS);
const JSON_LINES = ROWS.map(([text_a, text_b, label]) => JSON.stringify({ text_a, text_b, label })).join('\n');

async function read(content: string | Uint8Array, options?: PairFileOptions, name = 'pairs.csv') {
  const pairs = await readLabelledPairs(file(name, content), options);
  return pairs.map(({ text_a, text_b, label }) => [text_a, text_b, label]);
}
const bytes = (text: string) => Buffer.from(text, 'latin1');
const windows1252 = (text: string) => bytes(text.replaceAll('’', '\x92').replaceAll('€', '\x80'));

describe('gives the clean result for', () => {
  test.each<[string, string | Uint8Array]>([
    ['semicolons', table(ROWS, { delimiter: ';' })],
    ['tabs', table(ROWS, { delimiter: '\t' })],
    ['every cell quoted', table(ROWS, { quoted: true })],
    ['tabs with every cell quoted', table(ROWS, { quoted: true, delimiter: '\t' })],
    ['spaces after commas', table(ROWS, { quoted: true, delimiter: ', ' })],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['a byte-order mark', `\ufeff${CLEAN}`],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
    ['UTF-16 with no mark', Buffer.from(CLEAN, 'utf16le')],
    ['big-endian UTF-16 with no mark', Buffer.from(CLEAN, 'utf16le').swap16()],
    ['Windows-1252', windows1252(CLEAN)],
    ['gzip', gzipSync(CLEAN)],
    ['a title', `"Pairs, as exported\n,,\n${CLEAN}`],
    ["Excel's separator line", `sep=;\n${table(ROWS, { delimiter: ';' })}`],
    ['a code fence', `\`\`\`csv\n${CLEAN}\`\`\`\n`],
    ['a code fence round JSON Lines', `\`\`\`\n${JSON_LINES}\n\`\`\``],
    ['empty rows', `\n${table([[], ROWS[0], ['', ' ', ''], ROWS[1], []])}\n`],
    ['headers in words', CLEAN.replace(HEADER.join(), 'Text A, TEXT-B ,Label')],
    ['synonyms', CLEAN.replace(HEADER.join(), 'question1,question2,is_duplicate')],
    ['labels in words', CLEAN.replace(',1\n', ', Yes\n').replace(',0\n', ',FALSE\n')],
    ['labels with a point', CLEAN.replace(',1\n', ',1.0\n')],
    ['JSON Lines under any name', `${JSON_LINES}\n\n`],
  ])('%s', async (_, content) => expect(await read(content)).toEqual(ROWS));

  test('any texts that a CSV writer wrote', async () => {
    const unit = fc.oneof(
      fc.constantFrom('"', ',', ';', '\t', '\n', ' ', 'a'),
      fc.string({ unit: 'grapheme', maxLength: 2 }),
    );
    const text = fc.string({ unit, maxLength: 8 }).filter((value) => cleanText(value) !== '');
    const rows = fc.array(fc.tuple(text, text, fc.constantFrom(0, 1)), { minLength: 1, maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(rows, fc.constantFrom(',', ';', '\t'), async (texts, delimiter) => {
        // In TSV, a quoted cell with both tabs and line breaks can read as rows with literal quotes.
        const written = texts.map((row) =>
          row.map((cell) => (delimiter === '\t' && typeof cell === 'string' ? cell.replaceAll('\t', ' ') : cell)),
        );
        expect(await read(table(written, { delimiter }))).toEqual(written);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('characters and line ends that straddle chunks', async () => {
    const rows = Array.from({ length: 4000 }, (_, index) => [`😀 é ${index}`, 'a\nb', 1]);
    const content = table(rows).replaceAll('\n', '\r\n');
    expect(await read(content)).toEqual(rows);
    expect(await read(Buffer.from(`\ufeff${content}`, 'utf16le'))).toEqual(rows);
  });
});

describe('encodings', () => {
  const withText = (text: string) => bytes(`text_a,text_b,label\n${text},b,1\n`);

  test('GB18030 is found, and said', async () => {
    expect(await read(withText('\xc4\xe3\xba\xc3\xc2\xf0'))).toEqual([['你好吗', 'b', 1]]);
    expect(notices.mock.calls[0][0]).toMatch(/gb18030.*--encoding/);
  });

  test('Western letters that would also be valid GB18030 stay Western', async () => {
    expect(await read(withText('M\xfcller doesn\x92t'))).toEqual([['Müller doesn’t', 'b', 1]]);
  });

  test('a first accent may come late', async () => {
    const rows = [...Array(20_000).fill(['a', 'b', 1]), ['café', 'b', 0]];
    expect((await read(windows1252(table(rows)))).at(-1)).toEqual(['café', 'b', 0]);
  });

  test.each([
    ['it\xa1\xafs a caf\xa8\xa6', 'it’s a café'],
    ['BMW \xc9tuz\x08', 'BMW Étuz\b'],
    ['\xd6\xd0', '中'],
    ['\xc3\xe4\xe5 \xec\xee\xe9 \xed\xee\xe2\xfb\xe9 \xe4\xee\xec', 'Где мой новый дом'],
    [
      Buffer.from('83708358838f815b836882f0965982ea82dc82b582bd8142', 'hex').toString('latin1'),
      'パスワードを忘れました。',
    ],
  ])('%j is found to be %s', async (written, text) => expect(await read(withText(written))).toEqual([[text, 'b', 1]]));

  test('the flag settles what the bytes do not', async () => {
    expect(await read(withText('\xa3\xf3d\x9f'), { encoding: 'windows-1250' })).toEqual([['Łódź', 'b', 1]]);
    expect(notices).not.toHaveBeenCalled();
    await expect(read(CLEAN, { encoding: 'klingon' })).rejects.toThrow(/--encoding klingon is unknown/);
  });

  test('a line of UTF-8 that was joined to a Western file keeps its own letters', async () => {
    const content = Buffer.concat([withText('caf\xe9,b,1\nna\xefve'), Buffer.from('Größe,b,1\n')]);
    expect((await read(content)).map(([text]) => text)).toEqual(['café', 'naïve', 'Größe']);
  });

  test('a damaged byte in UTF-8 spoils its row alone', async () => {
    const content = Buffer.concat([Buffer.from(CLEAN), bytes('bro\xffken,b,1\n')]);
    const { pairs, problems } = await collectLabelledPairs(file('damaged.csv', content));
    expect(pairs).toHaveLength(2);
    expect(problems).toEqual([expect.stringMatching(/^line 5: .*not utf-8/)]);
  });
});

describe('quotes', () => {
  const tsv = (rows: unknown[][]) => [HEADER, ...rows].map((row) => row.join('\t')).join('\n');

  test.each([
    [[['"Stop," she said.', 'A 5" disk', 1]]],
    [
      [
        ['"Whole"', '"Never closed', 1],
        ['a', 'b', 0],
      ],
    ],
    [
      [
        ['"Opened here', 'b', 1],
        ['closed here"', 'b', 0],
      ],
    ],
    [
      [
        ['He said "no".', 'b', 1],
        ['"Yes, we can."', 'b', 0],
      ],
    ],
  ])('in TSV are literal in %j', async (rows) => expect(await read(tsv(rows))).toEqual(rows));

  test('in TSV follow the flag', async () => {
    expect(await read(tsv([['"a, b"', 'c', 1]]), { quotes: 'literal' })).toEqual([['"a, b"', 'c', 1]]);
    expect(await read(tsv([['"a"', 'c', 1]]), { quotes: 'csv' })).toEqual([['a', 'c', 1]]);
  });

  test('a stray one in CSV swallows no other row', async () => {
    const content = 'text_a,text_b,label\n"open,b,1\nA 5" disk,b,1\n"c, d",e,0\n';
    const { pairs, problems } = await collectLabelledPairs(file('stray.csv', content));
    expect(pairs.map(({ text_a, line }) => [text_a, line])).toEqual([
      ['A 5" disk', 3],
      ['c, d', 4],
    ]);
    expect(problems).toEqual([expect.stringMatching(/^line 2: a quote is never closed/)]);
  });
});

describe('columns', () => {
  test('are named by flags, or by number with no header', async () => {
    expect(await read('x;Y;ok\na;b;no\n', { textA: 'y', textB: 'x', label: 'ok' })).toEqual([['b', 'a', 0]]);
    expect(await read(stringify(ROWS), { header: false })).toEqual(ROWS);
    expect(await read('1\ta, b\tc\n', { header: false, label: '1', textA: '2', textB: '3' })).toEqual([
      ['a, b', 'c', 1],
    ]);
  });

  test('may give a group', async () => {
    const [pair] = await readLabelledPairs(file('group.csv', 'a,b,label,topic\nx,y,1,cards\n'), { group: 'topic' });
    expect(pair.group).toBe('cards');
  });
});

test.each<[string, string | Uint8Array, RegExp]>([
  ['unknown columns', 'foo,bar,label\nx,y,1\n', /no text_a or text_b .*"foo", "bar".*--text-a.*--no-header/],
  ['two columns that fit', 'q1,sentence1,q2,label\na,b,c,1\n', /"q1", "sentence1" could each be text_a.*--text-a/],
  [
    'unreadable labels',
    `${CLEAN}a,b,maybe\n\na,b,\na,b,0.5\n`,
    /3 rows.*line 5: .*"maybe".*line 7: .*missing.*line 8/s,
  ],
  ['an unquoted comma', `${CLEAN}a,b,c,1\n`, /line 5: it has 4 cells, not 3/],
  ['broken JSON', `${JSON_LINES}\n{"text_a":\n`, /line 3: it is not JSON/],
  ['a JSON array', '[\n{"text_a": "a"}\n]', /line 2: there is no text_b/],
  ['a cut workbook', 'PK\x03\x04rest', /damaged or cut short/],
  ['a cut gzip file', gzipSync(CLEAN).subarray(0, 40), /gzip data is damaged or cut short/],
  ['a header alone', HEADER.join(), /no rows/],
  ['nothing', '', /empty/],
])('refuses %s', (_, content, message) => expect(read(content)).rejects.toThrow(message));

test('names a file that is not there', () =>
  expect(readLabelledPairs(file('absent.csv'))).rejects.toThrow(/absent.csv: .*no such file/));
