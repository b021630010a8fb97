import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../../../../edge/core/engine.ts';
import { cleanText } from '../../../../../edge/core/text/clean.ts';
import { nodeHost } from '../../../../../edge/node/host.ts';
import AWKWARD from '../../../../awkward-strings.json' with { type: 'json' };

const session = await createEngine(await nodeHost({ threads: 1 })).session({ explain: true, verify: false });
const unmatched = async (text_a, text_b) => (await session.checkMany([{ text_a, text_b }]))[0].evidence.unmatched;

test("names each text's own words, without their punctuation, in the caller's order", async () => {
  const texts = ['Please cancel my order!', 'Please cancel my "Subscription".'];
  expect(await unmatched(...texts)).toEqual({ text_a: ['order'], text_b: ['Subscription'] });
  expect(await unmatched(...texts.toReversed())).toEqual({ text_a: ['Subscription'], text_b: ['order'] });
});

test('a word with a counterpart of another form is matched', async () => {
  expect(await unmatched('The printer stops working', 'The printers stopped working')).toEqual({
    text_a: [],
    text_b: [],
  });
});

test('finds the word in a pair that is too long to be read whole', async () => {
  const shared = Array.from({ length: 80 }, (_, index) => `Step ${index} is done.`).join(' ');
  expect(await unmatched(`${shared} Now feed the giraffe.`, `${shared} Now feed the printer.`)).toEqual({
    text_a: ['giraffe'],
    text_b: ['printer'],
  });
});

test('names an emoji that stands for a word as it was written', async () => {
  const texts = ['Please send a 🌭 today', 'Please send a refund today'];
  expect(await unmatched(...texts)).toEqual({ text_a: ['🌭'], text_b: ['refund'] });
  expect(await unmatched(...texts.toReversed())).toEqual({ text_a: ['refund'], text_b: ['🌭'] });
});

test('every word named is a part of its text, and a text has none against itself', async () => {
  const text = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: 'grapheme' })).map((some) => `a ${some}`);
  const property = fc.asyncProperty(text, text, async (a, b) => {
    for (const word of (await unmatched(a, b)).text_a) expect(cleanText(a)).toContain(word);
    expect(await unmatched(a, a)).toEqual({ text_a: [], text_b: [] });
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});
