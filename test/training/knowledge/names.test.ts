import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { termOfName } from '../../../edge/core/knowledge/names/keys.ts';
import { gatherParts } from '../../../training/knowledge/gather.ts';
import { runJob } from '../../../training/knowledge/job.ts';
import { mergeParts } from '../../../training/knowledge/merge.ts';
import { isAboutATerm } from '../../../training/knowledge/only-terms.ts';
import { otherNames } from '../../../training/knowledge/other-names.ts';
import { listFiles } from '../../../training/knowledge/sources/sources.ts';
import { openPackIn } from '../../../training/knowledge/trial-packs.ts';
import { scratch } from './scratch.ts';

describe('the other names in a lead', () => {
  test.each([
    ['Glim fever', 'Glim fever (GF), commonly known as marsh chill, is a cold.', ['marsh chill', 'GF']],
    ['Tarn', 'In plumbing, a tarn or drip cup (also called a catcher) is a cup.', ['drip cup', 'catcher']],
    ['Tarn', 'A tarn, drip cup, or weep pot is a cup.', ['drip cup', 'weep pot']],
    ['Tarn', 'A tarn, formerly called assembly cup or belly pot, is a cup.', ['assembly cup', 'belly pot']],
    ['QRS', 'QRS (Quick Rope Splice) is a knot.', ['Quick Rope Splice']],
    ['QRS', 'QRS stands for quick rope splice. Sailors tie it.', ['quick rope splice']],
    ['Vexia', 'Vexia is the medical term for cold toes. It passes.', ['cold toes']],
    ['Vexia', 'Vexia is a chill. It is also called frost toe or nip in the north.', ['frost toe', 'nip']],
    [
      'Vexia',
      'Vexia is a chill. It passes. Other names are frost toe, nip and pinch.',
      ['frost toe', 'nip and pinch', 'nip', 'pinch'],
    ],
    ['Drip cup', 'This catches water. Empty the drip cup (DC) daily.', ['DC']],
    ['Weep pot', 'A drip cup is a vessel under a pipe.', ['drip cup']],
    ['Tarn (plumbing)', 'A tarn (British English: weep pot) is a cup.', ['weep pot']],
  ])('%s: %s', (title, text, names) => expect(otherNames({ title, text })).toEqual(names));

  test.each([
    ['Vexia', 'Vexia (from Greek vexos, cold; plural vexiae) is a chill.'],
    ['Vexia', 'Vexia (German: Kaltzeh) is a chill.'],
    ['Vexia', 'Vexia, not to be confused with frost toe, is a chill.'],
    ['Vexia', 'Vexia, often mistakenly called frost toe, is a chill.'],
    ['Vexia', 'Vexia, a chill of the toes, is common.'],
    ['Vexia', 'Vexia (cold toes, blue nails, stiff heels, and sighs) is a chill.'],
    ['Vexia', 'Vexia is a chill. Its cure is a sock, which is also called a foot bag.'],
    ['Causes of vexia', 'Vexia is a chill with many causes.'],
    ['Inlet and outlet', 'An inlet or outlet is an end of a pipe.'],
    ['Tarn', 'A tarn, in the sense of the Pipe Fitters Code (PFC), is a cup.'],
  ])('are none in %s: %s', (title, text) => expect(otherNames({ title, text })).toEqual([]));

  test('are short, distinct and never the title, whatever the lead', () => {
    const piece = fc.constantFrom(
      'Tarn',
      'tarn',
      ' ',
      ', ',
      ' or ',
      ' and ',
      '(',
      ')',
      'also called ',
      ' is a ',
      '. ',
      'DC',
      '"',
      'é',
      '\n',
    );
    fc.assert(
      fc.property(fc.string({ unit: piece, maxLength: 60, size: 'max' }), (text) => {
        const names = otherNames({ title: 'Tarn', text });
        expect(new Set(['Tarn', ...names].map(termOfName)).size).toBe(names.length + 1);
        expect(names.filter((name) => name.length > 80 || name !== name.trim())).toEqual([]);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

test.each([
  [true, 'Tarn', 'A tarn is a cup under a pipe.'],
  [true, 'Vexia', 'Vexia is a chill of the toes.'],
  [true, 'Quick Rope Splice', 'The Quick Rope Splice (QRS) is a knot.'],
  [false, 'Orla Venn', 'Orla Venn (born 3 May 1961) is a plumber.'],
  [false, 'Tarnwick', 'Tarnwick is a village by a lake.'],
  [false, 'Dripping', 'Dripping is a 1998 film about a tap.'],
])('about a term is %s of %s', (expected, title, text) => expect(isAboutATerm({ title, text })).toBe(expected));

describe("a pack's names", () => {
  async function build(files, options = {}) {
    const [folder, out] = [scratch(files), scratch()];
    const job = await runJob(await listFiles([folder], []), join(out, 'job'), {
      sources: [],
      share: { number: 1, of: 1 },
      ...options,
    });
    await mergeParts(await gatherParts([job]), join(out, 'pack'), { ...job.settings, sources: [] });
    const { lookup, manifest } = await openPackIn(join(out, 'pack'));
    async function titlesOf(name) {
      const [senses] = await lookup.senses([termOfName(name)]);
      return (await lookup.outlines(senses.map(({ outline }) => outline))).map(({ title }) => title);
    }
    return { manifest, titlesOf };
  }
  const page = (title, text) => `<page><title>${title}</title><revision><text>${text}</text></revision></page>\n`;

  test('include redirects to whole articles, from any file, once each', async () => {
    const { titlesOf } = await build({
      'a.xml': [
        page('Weep pot', '#REDIRECT [[drip_cup]]'),
        page('Tarn', '#REDIRECT [[Drip cup]]'),
        page('Cup rim', '#REDIRECT [[Drip cup#Rim]]'),
        page('Cup hook', '#REDIRECT [[Drip cup]] {{R from related word}}'),
        page('Lost', '#REDIRECT [[Nowhere]]'),
      ].join(''),
      'b.xml': page('Drip cup', 'A drip cup or tarn is a vessel.'),
      'c.jsonl': JSON.stringify({ name: 'Vexia', abstract: 'A chill.', redirects: [{ name: 'Frost toe' }] }),
    });
    for (const name of ['weep pots', 'tarn', 'Drip-cup']) expect(await titlesOf(name)).toEqual(['Drip cup']);
    for (const name of ['cup rim', 'cup hook', 'lost']) expect(await titlesOf(name)).toEqual([]);
    expect(await titlesOf('frost toe')).toEqual(['Vexia']);
  });

  test('with only terms, include those of a later article with the same title', async () => {
    const articles = [
      { title: 'Tarn', text: 'A tarn is a cup.' },
      { title: 'Tarnwick', text: 'Tarnwick is a village.' },
      { title: 'Tarn', text: 'A tarn or weep pot is a vessel.' },
    ];
    const { manifest, titlesOf } = await build(
      { 'a.jsonl': articles.map((one) => JSON.stringify(one)).join('\n') },
      { onlyTerms: true },
    );
    expect(manifest).toMatchObject({ onlyTerms: true, names: 2, tables: { outlines: { records: 1 } } });
    expect(await titlesOf('weep pot')).toEqual(['Tarn']);
  });
});
