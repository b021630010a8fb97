import { expect, test } from 'vitest';
import { literalsDiffer } from '../../../../edge/core/text/literals.ts';
import { loadSet } from '../../../../training/data/sets.ts';

// Prints the figures of docs/quality.md. The public sets call many pairs paraphrases that do differ in a number.
test.for([
  ['written', 0.02],
  ['written, rewordings', 0.1],
  ['qqp', 0.09],
  ['parade', 0.11],
  ['mqp', 0.24],
])('strict lets most paraphrases of %s through', async ([name, most], { skip }) => {
  const [set, part] = name.split(', ');
  skip(set !== 'written' && !process.env.KNOWING_DATA, 'KNOWING_DATA is not set');
  const paraphrases = (await loadSet(set, 'validation')).filter(
    ({ label, kind }) => label === 1 && (kind === 'rewording') === (part === 'rewordings'),
  );
  const refused = paraphrases.filter(({ text_a, text_b }) => literalsDiffer(text_a, text_b));
  console.info(`${name}: ${refused.length} of ${paraphrases.length} refused`);
  expect(refused.length / paraphrases.length).toBeLessThan(most);
});
