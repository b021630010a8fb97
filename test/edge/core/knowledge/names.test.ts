import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findLinks, renamed, SURE } from '../../../../edge/core/knowledge/names/links.ts';
import { retrieveSides } from '../../../../edge/core/knowledge/sides.ts';
import { NO_MEMO } from '../../../../edge/core/work.ts';
import { buildPack } from '../../../../training/knowledge/build-pack.ts';
import { openPackIn } from '../../../../training/knowledge/trial-packs.ts';
import { scratchFolder } from '../../../scratch.ts';

const ARTICLES = [
  ['Glim fever', 'Glim fever (GF), also called marsh chill, is an illness that doctors treat with tablets.'],
  ['Gate flange', 'A gate flange (GF) is a ring that plumbers bolt to a leaking pipe.'],
  ['Glim cough', 'Glim cough is a hoarse bark that follows a wet winter.'],
  ['ZTP', 'ZTP, or zone tally protocol, is a way to count.'],
  ['ZTPS', 'ZTPS is a sealed way to count.'],
  ['Orb 4', 'Orb 4, also called Orb 5 or fourth orb, is a lamp.'],
  ...Array.from({ length: 60 }, (_, at) => [`Filler ${at}`, `Nothing of note, number ${at}.`]),
].map(([title, text]) => ({ title, text }));

const folder = join(scratchFolder(), 'pack');
const embed = (text) => Float32Array.from(ARTICLES, ({ title }) => Number(text.startsWith(`${title}:`)));
await buildPack(ARTICLES, folder, { encoder: { name: 'one each', dimensions: ARTICLES.length, embed } });
const pack = await openPackIn(folder);
const linksOf = (...texts) => findLinks(pack, texts, NO_MEMO);

describe('links', () => {
  test.each([
    ['Is marsh chill catching?', 'Is glim fever catching?', ['marsh chill', 'glim fever']],
    ['MARSH CHILLS ARE BAD', "Glim-fever's bad", ['MARSH CHILLS', "Glim-fever's"]],
    ['is ztp fast', 'is the zone tally protocol fast', ['ztp', 'zone tally protocol']],
    ['Is Orb 4 bright?', 'Is the fourth orb bright?', ['Orb 4', 'fourth orb']],
  ])('join %s and %s', async (a, b, names) => expect(await linksOf(a, b)).toMatchObject([{ names, weight: 1 }]));

  test.each([
    ['Is marsh chill catching?', 'Is glim cough catching?'],
    ['Is ZTPS fast?', 'Is zone tally protocol fast?'],
    ['is ztps fast', 'is zone tally protocol fast'],
    ['Is Orb 4 bright?', 'Is Orb 5 bright?'],
    ['Send 5 ZTP', 'Send 5 zone tally protocols'],
    ['Send five ZTP', 'Send five zone tally protocols'],
    ['The marsh, chill as ever', 'The glim fever as ever'],
    ['Open /srv/ztp/log', 'Open zone tally protocol'],
    ['Is glim fever catching?', 'Is glim fever rare?'],
  ])('do not join %s and %s', async (a, b) => expect(await linksOf(a, b)).toEqual([]));

  test('weigh a name with two senses by the text around it', async () => {
    const weightIn = async (text, name) => (await linksOf(text, text.replace('GF', name)))[0]?.weight ?? 0;
    for (const [text, meant, other] of [
      ['Which tablets do doctors give for GF?', 'glim fever', 'gate flange'],
      ['My pipe is leaking at the GF', 'gate flange', 'glim fever'],
    ]) {
      expect(await weightIn(text, meant)).toBeGreaterThan(SURE);
      expect(await weightIn(text, other)).toBe(0);
    }
    const tie = await weightIn('What is GF?', 'glim fever');
    expect(tie).toBeGreaterThan(0.5);
    expect(tie).toBeLessThan(SURE);
  });

  test('are the same in either order, and make no text longer', async () => {
    const piece = fc.constantFrom(
      'GF',
      'glim fever',
      'marsh chill',
      'ztp',
      'zone tally protocol',
      'pipe',
      ' ',
      ' ',
      ', ',
      '$&',
      '病',
    );
    const text = fc.string({ unit: piece, minLength: 1, maxLength: 20 });
    await fc.assert(
      fc.asyncProperty(text, text, async (a, b) => {
        const links = await linksOf(a, b);
        expect((await linksOf(b, a)).length > 0).toBe(links.length > 0);
        for (const { names } of links) expect([a.includes(names[0]), b.includes(names[1])]).toEqual([true, true]);
        for (const one of [a, b]) expect(renamed(one, links).length).toBeLessThanOrEqual(one.length);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

test('an outline says which text names it, and how much of each text it explains', async () => {
  const texts = ['Is glim cough catching?', 'Is a hoarse bark after a wet winter catching?'];
  const [{ title, bm25, sides }] = (await retrieveSides(pack, texts, 3, NO_MEMO)).outlines;
  expect(title).toBe('Glim cough');
  expect(sides.map(([named, , , , held]) => [named, held])).toEqual([
    [1, 1],
    [0, 1],
  ]);
  const [{ number }] = (await pack.retrieve(texts, 1)).outlines;
  const stems = await pack.lookup.scores(['glim', 'cough', 'hoars', 'bark', 'wet', 'winter'], [number]);
  expect(stems.reduce((sum, { scores }) => sum + scores[0], 0)).toBeCloseTo(bm25);
  expect((await retrieveSides(pack, texts.toReversed(), 3, NO_MEMO)).outlines[0].sides).toEqual(sides.toReversed());
});
