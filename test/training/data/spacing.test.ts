import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { textKey } from '../../../training/data/keys.ts';
import { undoTokenising } from '../../../training/data/spacing.ts';

test.each([
  ["Why ca n't I park here -LRB- yet -RRB- ?", "Why can't I park here (yet)?"],
  ["What ` s in the twins ' room , and is it Mo 's ?", "What's in the twins' room, and is it Mo's?"],
  ["She sang `` Tin Kettle '' twice ( 1981 -- 1983 ) .", 'She sang "Tin Kettle" twice (1981–1983).'],
  ["`` Who coined '' `` snorkel '' '' ? ''", 'Who coined "snorkel"?'],
  ['Is 5 % of $ 40 under .5 ?', 'Is 5% of $40 under .5?'],
])('%s', (tokenised, text) => {
  expect(undoTokenising(tokenised)).toBe(text);
});

test('no letter or digit changes', async () => {
  const token = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('``', "''", '`', "'", 's', "n't", '--', '.', '$', '5'),
  );
  const property = fc.property(
    fc.array(token),
    (tokens) => textKey(undoTokenising(tokens.join(' '))) === textKey(tokens.join(' ')),
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
