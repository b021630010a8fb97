import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { pack } from 'tar-stream';
import { describe, expect, test } from 'vitest';
import { readFileEntries } from '../../../training/knowledge/sources/formats.ts';
import { toArticle } from '../../../training/knowledge/sources/lead.ts';
import { listFiles, readArticles, readSources } from '../../../training/knowledge/sources/sources.ts';
import { scratch } from './scratch.ts';

async function read(source) {
  const entries = await Array.fromAsync(readSources(await listFiles([source], []), () => {}));
  return entries.map((entry) => ('skipped' in entry ? entry : toArticle(entry)));
}
const readOne = (name, content) => read(join(scratch({ [name]: content }), name));
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const page = (title, text, extra = '<ns>0</ns>') =>
  `<page><title>${title}</title>${extra}<revision><text xml:space="preserve">${text}</text></revision></page>`;

const MULTISTREAM = readFileSync(join(import.meta.dirname, 'fixtures', 'multistream.xml.bz2'));
const KETTLE = `{{Infobox tool|name=Kettle}}
[[File:Kettle.png|thumb|A picture]]
A '''kettle''' ({{respell|}}) boils [[Water (liquid)|water]].&lt;ref&gt;A book&lt;/ref&gt; It ''whistles''.&lt;!-- aside --&gt;
* an item

Some are electric.
== History ==
They are old.`;

describe('MediaWiki XML', () => {
  test('gives leads without markup, and says why it skips the other pages', async () => {
    const xml = `<?xml version="1.0"?><mediawiki><siteinfo><base>https://example.org/wiki/Home</base></siteinfo>
      ${page('Kettle &amp; pot', KETTLE)}
      ${page('Kettles', '#REDIRECT [[Kettle]]', '<ns>0</ns><redirect title="Kettle" />')}
      ${page('Old kettles', '#redirect [[Kettle]]')}
      ${page('Talk:Kettle', 'Hello there.', '<ns>1</ns>')}
      ${page('List of kettles', 'Many kettles exist.')}
      ${page('Pot', 'A pot is several things.\n== Cooking ==\n* [[Pan]]\n{{disambiguation}}')}
      ${page('Pan', '== Uses ==\nFrying.')}</mediawiki>`;
    expect(await readOne('dump.xml', xml)).toEqual([
      {
        title: 'Kettle & pot',
        text: 'A kettle boils water. It whistles.\nSome are electric.',
        url: 'https://example.org/wiki/Kettle_%26_pot',
      },
      { skipped: 'redirect', where: 'Kettles', redirects: { names: ['Kettles'], to: 'Kettle' } },
      { skipped: 'redirect', where: 'Old kettles', redirects: { names: ['Old kettles'], to: 'Kettle' } },
      { skipped: 'not an article', where: 'Talk:Kettle' },
      { skipped: 'list', where: 'List of kettles' },
      { skipped: 'disambiguation', where: 'Pot' },
      { skipped: 'no lead', where: 'Pan' },
    ]);
  });

  test('may be bare pages, whose last revision counts', async () => {
    const xml = `${page('Cup', 'New words.', '<revision><text>Old words.</text></revision>')}\n${page('Mug', 'Big.')}`;
    expect(await readOne('pages.xml', xml)).toMatchObject([{ text: 'New words.' }, { text: 'Big.' }]);
  });

  test('is read through every stream of a bzip2 file', async () => {
    expect(await readOne('dump.xml.bz2', MULTISTREAM)).toMatchObject([{ title: 'Kettle' }, { title: 'Ladle' }]);
  });
});

test('Wikimedia Enterprise is read from lines, from an array and from a snapshot', async () => {
  const records = [
    {
      name: 'Cup',
      identifier: 1,
      url: 'https://example.org/Cup',
      article_body: { wikitext: "A '''cup'''.\n==A==\nB" },
    },
    { name: 'Mug', identifier: 2, abstract: 'A big cup.' },
    { name: 'Category:Cups', identifier: 3, abstract: 'Cups.', namespace: { identifier: 14 } },
  ];
  const expected = [
    { title: 'Cup', text: 'A cup.', url: 'https://example.org/Cup' },
    { title: 'Mug', text: 'A big cup.' },
    { skipped: 'not an article', where: 'Category:Cups' },
  ];
  const archive = pack();
  archive.entry({ name: 'logo.png' }, Buffer.alloc(100_000, 1));
  archive.entry({ name: 'one.ndjson' }, lines(records[0]));
  archive.entry({ name: 'two.ndjson' }, lines(...records.slice(1)));
  archive.finalize();
  const tar = await buffer(archive);
  expect(await readOne('a.ndjson', lines(...records))).toEqual(expected);
  expect(await readOne('a.json', JSON.stringify(records, null, 2))).toEqual(expected);
  expect(await readOne('a.tar.gz', gzipSync(tar))).toEqual([
    { skipped: 'not a source', where: 'a.tar.gz/logo.png' },
    ...expected,
  ]);
  await expect(readOne('a.tar.gz', gzipSync(tar).subarray(0, 200))).rejects.toThrow(/cut short/);
});

test('WikiExtractor output is cut at the first heading, or else after a few paragraphs', async () => {
  const paragraph = 'A mug is a cup with a handle, and it holds a good deal. '.repeat(10).trim();
  const docs = `<doc id="1" url="https://example.org/?curid=1" title="The "Cup" &amp; Co">
The "Cup" &amp; Co

A shop for <a href="Cup">cups</a>.
History.
It opened long ago.
</doc>
<doc id="2" url="" title="Mug">\nMug\n\n${`${paragraph}\n`.repeat(9)}</doc>
<doc id="3" url="" title="Jug">\nJug\n\nJug may refer to:\n</doc>
<doc id="4" url="" title="Cut short">\n`;
  expect(await readOne('wiki_00', docs)).toMatchObject([
    { title: 'The "Cup" & Co', text: 'A shop for cups.', url: 'https://example.org/?curid=1' },
    { title: 'Mug', text: [paragraph, paragraph, paragraph].join('\n') },
    { skipped: 'disambiguation' },
    { skipped: 'unreadable' },
  ]);
  const json = lines({
    id: '1',
    url: 'https://example.org/1',
    title: 'Cup',
    text: 'Cup\n\nIt holds tea.\n\nUses.\nTea.',
  });
  expect(await readOne('wiki_01', json)).toMatchObject([{ title: 'Cup', text: 'It holds tea.' }]);
});

describe('{title, text} lines', () => {
  test('are skipped one by one, by line number', async () => {
    expect(
      await readOne('a.jsonl', `oops\n\n${lines({ title: 'Cup' }, null, { Title: 1984, Text: 'A year.' })}`),
    ).toEqual([
      { skipped: 'unreadable', where: 'a.jsonl, line 1' },
      { skipped: 'no title or text', where: 'a.jsonl, line 3' },
      { skipped: 'no title or text', where: 'a.jsonl, line 4' },
      { title: '1984', text: 'A year.' },
    ]);
  });

  test('lose control characters, and links that are not to the web', async () => {
    const record = { title: '\u001b[32mCup\u0000', text: 'Tea.\u0007\nCake.', url: 'javascript:alert(1)' };
    expect(await readOne('a.jsonl', lines(record))).toEqual([{ title: 'Cup', text: 'Tea. \nCake.' }]);
  });

  test('read alike in any encoding, with any line end, in chunks of any size', async () => {
    const encodings = {
      plain: (text) => Buffer.from(text),
      marked: (text) => Buffer.from(`\ufeff${text}`),
      utf16: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      gzip: (text) => gzipSync(text),
    };
    const texts = fc.array(fc.string({ unit: 'grapheme', minLength: 300, maxLength: 600 }), { minLength: 1 });
    const forms = [fc.constantFrom(...Object.values(encodings)), fc.constantFrom('\n', '\r\n', '\r')] as const;
    await fc.assert(
      fc.asyncProperty(texts, ...forms, fc.integer({ min: 1, max: 99 }), async (bodies, encode, end, size) => {
        const bytes = encode(bodies.map((text) => JSON.stringify({ title: 'T', text })).join(end));
        async function* chunks() {
          for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
        }
        expect((await Array.fromAsync(readFileEntries(chunks(), 'a'))).map(({ body }) => body)).toEqual(bodies);
      }),
      { seed: 4, numRuns: 40 },
    );
  });
});

test('a folder gives its notes in order, and passes over the rest', async () => {
  const folder = scratch({
    'notes/a.md':
      '# The *PTO* policy\r\n\r\n![logo](x.png) Ask [Finance](y) &amp; `hr`.\r\n\r\n- first\r\n\r\n## More\r\nNo.',
    'notes/b.md': '---\ntitle: "Desks: booking"\n---\n## Overview\n```\ncode\n```\nBook a day ahead.',
    'notes/deep/List_of_rooms.txt': 'Two rooms\nupstairs.\n\nOne below.',
    'notes/dump/README.md': 'About this dump.',
    'notes/dump/part.jsonl': lines({ title: 'Cup', text: 'It holds tea.' }),
    'notes/empty.md': '',
    'notes/latin.txt': Buffer.from('café au lait', 'latin1'),
    'notes/leaky.txt': Buffer.concat([Buffer.from('café\n'), Buffer.of(0xff)]),
    'notes/logo.png': Buffer.alloc(9),
    'notes/.git/c.md': 'Hidden.',
  });
  symlinkSync(join(folder, 'notes'), join(folder, 'notes', 'loop'));
  expect(await read(join(folder, 'notes'))).toEqual([
    { title: 'The PTO policy', text: 'Ask Finance & hr.\nfirst' },
    { title: 'Desks: booking', text: 'Book a day ahead.' },
    { title: 'List of rooms', text: 'Two rooms upstairs.\nOne below.' },
    { skipped: 'not a source', where: 'notes/dump/README.md' },
    { title: 'Cup', text: 'It holds tea.' },
    { skipped: 'empty file', where: 'notes/empty.md' },
    { title: 'latin', text: 'café au lait' },
    { skipped: 'not UTF-8', where: 'notes/leaky.txt' },
    { skipped: 'not a source', where: 'notes/logo.png' },
  ]);
});

test.each([
  ['cut.xml', `<mediawiki>${page('Cup', 'Tea.')}<page>`, /cut\.xml: its XML is damaged or cut short/],
  ['cut.xml.bz2', MULTISTREAM.subarray(0, 200), /bzip2 data is damaged or cut short/],
  ['cut.jsonl.gz', gzipSync(lines({ title: 'Cup', text: 'Tea.' })).subarray(0, 30), /gzip data is damaged/],
  [
    'leaky.jsonl',
    Buffer.concat([Buffer.from('{"title": "Café"}\n'), Buffer.of(0xff)]),
    /line 2: .*save the file as UTF-8/,
  ],
  ['table.csv', 'title,text\n', /table\.csv: it is not MediaWiki XML/],
])('%s stops the build with its cause', async (name, content, message) => {
  await expect(readOne(name, content)).rejects.toThrow(message);
});

test.skipIf(!process.env.KNOWING_DATA)('real dumps give leads with no markup (needs KNOWING_DATA)', async () => {
  const samples = join(process.env.KNOWING_DATA, 'dump-samples');
  const articles = await Array.fromAsync(readArticles([join(samples, 'mediawiki-xml'), join(samples, 'enterprise')]));
  expect(articles.length).toBeGreaterThan(160);
  expect(articles.filter(({ text }) => /\{\{|\[\[|'''|<ref|^==/m.test(text))).toEqual([]);
});
