// Checkpoints in SciBERT's layout: pytorch_model.bin, vocab.txt, and a config.json with no model_type.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTokenizer, single } from '../../../edge/core/text/tokenizer.ts';
import { packTokens, withWeights } from '../../../training/fit/tf-ops.ts';
import { loadPretrained } from '../../../training/models/pretrained.ts';
import { transformer } from '../../../training/models/transformer.ts';
import { scratchFolder } from '../../scratch.ts';
import { largestDifference } from '../numbers.ts';
import EXPECTED from './fixtures/older-bert/expected.json' with { type: 'json' };

const scratch = scratchFolder();
const saved = (layout) => readFileSync(new URL(`fixtures/older-bert/${layout}.bin`, import.meta.url));

function folderWith(changes = {}) {
  const folder = mkdtempSync(join(scratch, 'model-'));
  const files = {
    'config.json': JSON.stringify(EXPECTED.config),
    'vocab.txt': `${EXPECTED.pieces.join('\n')}\n`,
    'pytorch_model.bin': saved('legacy'),
    ...changes,
  };
  for (const [name, content] of Object.entries(files)) if (content) writeFileSync(join(folder, name), content);
  return folder;
}

async function idsOf(text, changes) {
  const tokenizer = createTokenizer((await loadPretrained(folderWith(changes))).tokenizer);
  return single(tokenizer, tokenizer.encode(text));
}

test.each(['legacy', 'zip'])("the %s layout gives Hugging Face transformers' states", async (layout) => {
  const { config, weights } = await loadPretrained(folderWith({ 'pytorch_model.bin': saved(layout) }));
  const states = withWeights(weights, (o) => transformer(o, config, packTokens([{ ids: EXPECTED.ids }])).dataSync());
  expect(largestDifference(states, EXPECTED.states)).toBeLessThan(1e-4);
});

test('a vocabulary is cased when it has capitals, or when its configuration says so', async () => {
  expect(await idsOf('The cells divide.')).toEqual(EXPECTED.ids);
  expect(await idsOf('The cells divide.', { 'vocab.txt': `\uFEFF${EXPECTED.pieces.join('\r\n')}` })).toEqual(
    EXPECTED.ids,
  );
  const cased = EXPECTED.pieces.join('\n').replace('the', 'The');
  expect(await idsOf('The the', { 'vocab.txt': cased })).toEqual([2, 5, 1, 3]);
  expect(await idsOf('The the', { 'tokenizer_config.json': '{"do_lower_case": false}' })).toEqual([2, 1, 5, 3]);
});

test('a file that is cut short anywhere is refused by name', async () => {
  const property = fc.asyncProperty(fc.constantFrom('legacy', 'zip'), fc.nat(), async (layout, cut) => {
    const bytes = saved(layout).subarray(0, cut % saved(layout).length);
    await expect(loadPretrained(folderWith({ 'pytorch_model.bin': bytes }))).rejects.toThrow(
      /pytorch_model\.bin is not a whole PyTorch checkpoint/,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a pickle that names any other Python function is refused', async () => {
  const pickle = Buffer.concat([saved('legacy').subarray(0, 15), Buffer.from('cbuiltins\nprint\n)R.')]);
  await expect(loadPretrained(folderWith({ 'pytorch_model.bin': pickle }))).rejects.toThrow('builtins.print');
});

test('a folder with no weights names both files', async () => {
  await expect(loadPretrained(folderWith({ 'pytorch_model.bin': undefined }))).rejects.toThrow(
    'has no model.safetensors or pytorch_model.bin',
  );
});
