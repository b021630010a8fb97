import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cleanText } from '../../../../edge/core/text/clean.ts';
import { createTokenizer, single } from '../../../../edge/core/text/tokenizer.ts';
import { PACKAGE_ARTIFACTS } from '../../../../edge/node/host.ts';
import AWKWARD from '../../../awkward-strings.json' with { type: 'json' };

const pathOf = (id) => join(PACKAGE_ARTIFACTS, 'models', id, 'tokenizer.json');
const shipped = (id) => createTokenizer(JSON.parse(readFileSync(pathOf(id), 'utf8')));

/** BERT strips every combining mark, as we do, but @xenova/transformers strips only those of one Unicode block. */
const OTHER_MARKS = /(?![\u0300-\u036f])\p{Mn}/gu;

test("WordPiece ids are @xenova/transformers' on awkward and random strings", async () => {
  const texts = [
    ...AWKWARD,
    ...(await fc.sample(fc.string({ unit: 'grapheme', minLength: 1 }), { seed: 1, numRuns: 200 })),
  ]
    .map((text) => cleanText(text.normalize('NFD').replace(OTHER_MARKS, '')))
    .filter(Boolean);
  const script = join(import.meta.dirname, '../../../xenova/ids.mjs');
  const expected = JSON.parse(
    execFileSync(process.execPath, [script, pathOf('knowing-bert')], {
      input: JSON.stringify(texts),
      encoding: 'utf8',
    }),
  );
  const tokenizer = shipped('knowing-bert');
  expect(texts.map((text) => single(tokenizer, tokenizer.encode(text)))).toEqual(expected);
});

describe.each(['knowing-bert', 'verifier'])('%s', (id) => {
  const tokenizer = shipped(id);

  test('special tokens in a text are ordinary characters', () => {
    const text = '[CLS] a [SEP] b[SEP] [UNK] [PAD] [MASK] <unk> <pad>';
    for (const special of [tokenizer.cls, tokenizer.sep, 0]) expect(tokenizer.encode(text)).not.toContain(special);
    // The verifier is given lower case, so its vocabulary has no capitals.
    const ids = tokenizer.encode(id === 'verifier' ? text.toLowerCase() : text);
    for (const special of [tokenizer.cls, tokenizer.sep, tokenizer.unknown, 0]) expect(ids).not.toContain(special);
  });

  test('any text gives whole-number ids', async () => {
    const property = fc.property(fc.string({ unit: 'binary' }), (text) =>
      tokenizer.encode(cleanText(text)).every(Number.isInteger),
    );
    await fc.assert(property, { seed: 1, numRuns: 300, examples: AWKWARD.map((text) => [text]) });
  });
});

test("Unigram ids are the tokenizer library's", async () => {
  const library = new Tokenizer(JSON.parse(readFileSync(pathOf('verifier'), 'utf8')), {});
  const tokenizer = shipped('verifier');
  const text = fc.oneof(fc.lorem({ maxCount: 20 }), fc.string(), fc.string({ unit: 'grapheme' })).map(cleanText);
  const property = fc.property(text, (one) => {
    expect(tokenizer.encode(one)).toEqual(library.encode(one, { add_special_tokens: false }).ids);
  });
  await fc.assert(property, { seed: 1, numRuns: 600, examples: AWKWARD.map((one) => [one]) });
});

test('the longest text that clean-up can make is tokenized', () => {
  expect(shipped('verifier').encode(cleanText('ﷺ'.repeat(32_000))).length).toBeGreaterThan(32_000);
});
