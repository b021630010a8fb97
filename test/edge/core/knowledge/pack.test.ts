import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openPack } from '../../../../edge/core/knowledge/pack.ts';
import { createModelContext } from '../../../../edge/core/models/context.ts';
import { seededRandom } from '../../../../edge/core/random.ts';
import { folderReader, PACKAGE_ARTIFACTS } from '../../../../edge/node/host.ts';
import { articleTerms } from '../../../../training/knowledge/article.ts';
import { buildPack } from '../../../../training/knowledge/build-pack.ts';
import { exhaustiveBm25, topScores } from '../../../../training/knowledge/exhaustive.ts';
import { leadsOf } from '../../../../training/knowledge/leads.ts';
import { scratch } from '../../../training/knowledge/scratch.ts';

const ARTICLES = [
  { title: 'Main memory', text: 'Main memory forgets what it holds when the power goes.' },
  { title: 'Disk', text: 'A disk keeps files without power.', url: 'https://example.org/disk' },
  { title: 'TCP/IP & “friends”?', text: 'Rules by which machines exchange packets. A constructor builds a prototype.' },
];
const encoder = {
  name: 'toy',
  dimensions: 3,
  embed: (text) => Float32Array.of(3, -4, text.startsWith('Disk') ? 12 : 0),
};

async function built(articles, options = {}) {
  const root = scratch();
  await buildPack(articles, join(root, 'pack'), options);
  const reads = [];
  const open = () =>
    openPack((path, range) => {
      reads.push({ path, range });
      return folderReader(root)(path, range);
    }, 'pack');
  return { open, reads, file: (name) => join(root, 'pack', name) };
}

async function expectExhaustive(pack, articles, queries) {
  const exhaustive = exhaustiveBm25(queries);
  for (const article of articles) exhaustive.add(articleTerms(article));
  const numbers = new Map(articles.map(({ title }, number) => [title, number]));
  for (const texts of queries) {
    const scores = exhaustive.scores(texts);
    const { outlines, bestPossible } = await pack.retrieve(texts, 5);
    expect(outlines.map(({ bm25 }) => bm25)).toEqual(topScores(scores, 5).map((score) => expect.closeTo(score, 9)));
    expect(new Set(outlines.map(({ title }) => title)).size).toBe(outlines.length);
    for (const { title, bm25 } of outlines) {
      expect(bm25).toBeCloseTo(scores[numbers.get(title)], 9);
      expect(bm25).toBeLessThan(bestPossible);
    }
  }
}

describe('ranking', () => {
  test('gives the score that the formula gives by hand', async () => {
    const { open } = await built([
      { title: 'Oak', text: 'tree' },
      { title: 'Elm', text: 'tree bark leaf' },
    ]);
    // Every word here counts three times: the lengths are 6 and 12.
    const { outlines, bestPossible } = await (await open()).retrieve(['oak'], 5);
    expect(bestPossible).toBeCloseTo(Math.LN2 * 2.2, 12);
    expect(outlines).toMatchObject([{ title: 'Oak', bm25: expect.closeTo((Math.LN2 * 2.2 * 3) / (3 + 0.9), 12) }]);
  });

  test.each(['assets', 'r2'])('is exhaustive BM25 for any articles, laid out for %s', async (layout) => {
    const word = fc.oneof(fc.constantFrom('cat', 'dogs', 'the', 'Ёж', '数学', '42'), fc.string({ unit: 'grapheme' }));
    const text = fc.array(word, { maxLength: 30, size: 'max' }).map((words) => words.join(' '));
    const texts = fc.array(text, { minLength: 1, maxLength: 40, size: 'max' });
    await fc.assert(
      fc.asyncProperty(texts, async (leads) => {
        const articles = leads.map((lead, i) => ({ title: `page${i}`, text: lead }));
        const queries = leads.slice(0, 5).map((lead) => [lead.slice(0, 60), 'cat dog']);
        await expectExhaustive(await (await built(articles, { layout })).open(), articles, queries);
      }),
      { seed: 2, numRuns: 25 },
    );
  });

  test('stays exact past one window and with tails, and bounds the tails that one query reads', async () => {
    const random = seededRandom(3);
    const common = Array.from({ length: 20 }, (_, i) => `common${i}`);
    const articles = Array.from({ length: 20_000 }, (_, i) => {
      const rare = Array.from({ length: random() * 9 }, () => `rare${Math.floor(random() ** 3 * 3000)}`);
      return { title: `page${i}`, text: [...rare, ...common.filter(() => random() < 0.9), common[i % 7]].join(' ') };
    });
    const { open, reads } = await built(articles, { layout: 'r2' });
    const queries = articles.slice(0, 30).map(({ title, text }) => [title, text.split(' ').slice(0, 12).join(' ')]);
    const warm = await open();
    await expectExhaustive(warm, articles, queries);

    reads.length = 0;
    const cold = await (await open()).retrieve([...common, 'rare7'], 5);
    expect(reads.filter(({ path }) => path.includes('/tails/'))).toHaveLength(16);
    expect(reads.slice(2).every(({ range }) => range.length < 64_000)).toBe(true);
    expect(await warm.retrieve(['rare7', ...common.toReversed()], 5)).toEqual(cold);
  });

  test.skipIf(!process.env.KNOWING_DATA)('is exhaustive BM25 in the shipped pack (needs KNOWING_DATA)', async () => {
    const pack = await openPack(folderReader(PACKAGE_ARTIFACTS), 'knowledge/wikipedia');
    const articles = await leadsOf(pack.manifest);
    expect(articles).toHaveLength(pack.manifest.tables.outlines.records);
    const queries = articles
      .filter((_, i) => i % 200 === 0)
      .map(({ text }) => [text.slice(100, 250), text.slice(-120)]);
    await expectExhaustive(pack, articles, queries);
  });
});

describe('a retrieval', () => {
  test('has titles, links and unit vectors, and no text unless the pack was built with it', async () => {
    const { open, file } = await built(ARTICLES, { encoder, urlPrefix: 'https://example.org/wiki/' });
    const pack = await open();
    expect(pack.dimensions).toBe(3);
    const [disk, packets] = (await pack.retrieve(['disk files', 'packets'], 5)).outlines;
    expect(disk).toMatchObject({ title: 'Disk', url: 'https://example.org/disk' });
    expect([...disk.vector]).toEqual([3, -4, 12].map((value) => expect.closeTo(value / 13, 2)));
    expect(packets.url).toBe('https://example.org/wiki/TCP/IP_%26_%E2%80%9Cfriends%E2%80%9D%3F');
    expect(disk).not.toHaveProperty('text');
    expect(readFileSync(file('outlines/0000.bin'), 'utf8')).not.toContain('keeps files');

    const withText = await (await built(ARTICLES, { withText: true })).open();
    expect((await withText.retrieve(['disk'], 1)).outlines[0].text).toBe(ARTICLES[1].text);
  });

  test('reads small packs without ranges, reads nothing when repeated, and shares nothing with its caller', async () => {
    const { open, reads } = await built(ARTICLES, { encoder });
    const pack = await open();
    const first = await pack.retrieve(['memory', 'power'], 5);
    const expected = structuredClone(first);
    first.outlines[0].vector.fill(0);
    expect(await pack.retrieve(['power', 'memory'], 5)).toEqual(expected);
    expect(reads.map(({ range }) => range)).toEqual([undefined, undefined, undefined, undefined]);
  });

  test.each(['', 'of the', 'zebra', '__proto__ toString', '\ud83d', 'a'.repeat(32_000)])(
    'is empty for a query with no known term (%#)',
    async (text) => {
      const pack = await (await built(ARTICLES)).open();
      expect(await pack.retrieve([text], 5)).toEqual({ outlines: [], bestPossible: 0 });
    },
  );

  test('does not wait for a read that another retrieval began', async () => {
    const { file } = await built(ARTICLES);
    let stall = false;
    const read = (path) => (stall ? new Promise(() => {}) : folderReader(file('..'))(path));
    const pack = await openPack(read, 'pack');
    stall = true;
    pack.retrieve(['disk'], 1);
    stall = false;
    expect((await pack.retrieve(['disk'], 1)).outlines).toHaveLength(1);
  });
});

describe('a damaged pack', () => {
  const harms = {
    missing: (path) => rmSync(path),
    'cut short': (path, bytes) => writeFileSync(path, bytes.subarray(0, bytes.length / 2)),
    altered: (path, bytes) => writeFileSync(path, bytes.with(0, bytes[0] ^ 1)),
  };
  const cases = ['assets', 'r2'].flatMap((layout) =>
    ['manifest.json', 'directory.bin', 'postings/0000.bin', 'outlines/0000.bin'].flatMap((name) =>
      Object.keys(harms).map((harm) => [name, harm, layout]),
    ),
  );

  test.each(cases)('names %s when it is %s, and works once it is restored (%s)', async (name, harm, layout) => {
    const { open, file } = await built(ARTICLES, { layout });
    const bytes = readFileSync(file(name));
    let pack: Awaited<ReturnType<typeof open>> | undefined;
    const retrieve = async () => {
      pack ??= await open();
      return pack.retrieve(['disk'], 1);
    };
    harms[harm](file(name), bytes);
    await expect(retrieve()).rejects.toMatchObject({
      code: 'artifact_unavailable',
      message: expect.stringContaining(name),
    });
    writeFileSync(file(name), bytes);
    expect((await retrieve()).outlines[0].title).toBe('Disk');
  });

  test.each([
    [{ format: 2 }, /format 2.*Upgrade/],
    [{ analyser: 2 }, /analyser 2/],
  ])('is refused by name when its manifest has %o', async (change, message) => {
    const { open, file } = await built(ARTICLES);
    const manifest = JSON.parse(readFileSync(file('manifest.json'), 'utf8'));
    writeFileSync(file('manifest.json'), JSON.stringify({ ...manifest, ...change }));
    await expect(open()).rejects.toThrow(message);
  });
});

test('the shipped pack finds what a pair is about', async () => {
  const pack = await openPack(folderReader(PACKAGE_ARTIFACTS), 'knowledge/wikipedia');
  const { outlines } = await pack.retrieve(['RAM loses its contents without power.', 'Main memory is volatile.'], 5);
  expect(outlines.map(({ url }) => url)).toContain('https://en.wikipedia.org/wiki/Random-access_memory');
  expect(outlines[0].vector).toHaveLength(pack.dimensions);
});

test('a host without ranges reads the shipped pack as four files, once for all models, and finds the same', async () => {
  const reads = [];
  const read = (path, range) => reads.push({ path, range }) && folderReader(PACKAGE_ARTIFACTS)(path, range);
  const context = createModelContext({ read, lacksRanges: true });
  const byRange = await openPack(folderReader(PACKAGE_ARTIFACTS), 'knowledge/wikipedia');
  for (const text of ['Aspirin thins the blood.', 'A compiler translates source code.', 'Rivers flood in spring.']) {
    const found = await (await context.openPack('wikipedia')).retrieve([text], 5);
    expect(found.outlines).toHaveLength(5);
    expect(found).toEqual(await byRange.retrieve([text], 5));
  }
  const names = ['manifest.json', 'directory.bin', 'postings/0000.bin', 'outlines/0000.bin'];
  expect(reads).toEqual(names.map((name) => ({ path: `knowledge/wikipedia/${name}`, range: undefined })));
});

test('a small pack is built with one file for each table, and ranks exactly whether it is held or read by range', async () => {
  const articles = Array.from({ length: 1100 }, (_, n) => ({ title: `page${n}`, text: `row${n % 9} shelf${n % 50}` }));
  const { open, file } = await built(articles);
  const held = await openPack(folderReader(file('..')), 'pack', { lacksRanges: true });
  expect(Object.keys(held.manifest.files)).toEqual(['directory.bin', 'postings/0000.bin', 'outlines/0000.bin']);
  expect(readdirSync(file('outlines'))).toEqual(['0000.bin']);
  const queries = articles.filter((_, n) => n % 100 === 99).map(({ title, text }) => [title, text]);
  for (const pack of [held, await open()]) await expectExhaustive(pack, articles, queries);
});
