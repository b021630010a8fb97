// A verifier that reads marks, from its float weights to each host.
import { expect, test } from 'vitest';
import { asVerifierReads } from '../../../edge/core/models/knowing/decide.ts';
import { loadVerifier } from '../../../edge/core/models/knowing/verifier.ts';
import { acceptPair } from '../../../edge/core/prepare.ts';
import { seededRandom } from '../../../edge/core/random.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { readerOf } from '../../../training/export/draft.ts';
import { draftVerifier, importVerifier } from '../../../training/export/verifier.ts';
import { prune } from '../../../training/fit/prune.ts';
import { sameLogits, verifierProbes } from '../../../training/fit/verifier-task.ts';
import { filled } from '../../../training/models/ops.ts';
import { loadPretrained } from '../../../training/models/pretrained.ts';
import { randomTransformer } from '../../../training/models/random-transformer.ts';
import { withSevenLogits } from '../../../training/models/verifier.ts';
import { scratchFolder } from '../../scratch.ts';
import { largestDifference } from '../numbers.ts';
import { madeUpPairs, writeCheckpoint } from '../tiny-world.ts';

const random = seededRandom(1);
const { tokenizer } = await loadPretrained(await writeCheckpoint(scratchFolder(), 'bert'));
const whole = withSevenLogits({ ...randomTransformer({ family: 'bert', words: 20, width: 32 }, random), tokenizer });
// Large enough that a wrong mark or position moves the logit.
for (const name of ['types', 'positions'])
  whole.weights.set(
    name,
    filled(whole.weights.get(name).shape, () => 2 * random() - 1),
  );

// Those of seven words share a batch, and their texts meet at different places.
const PAIRS = [
  ...madeUpPairs(4, 1),
  { text_a: 'apple river stone cloud tiger', text_b: 'river apple', label: 0 },
  { text_a: 'garden window pencil market', text_b: 'garden window violin', label: 1 },
  { text_a: 'apple river '.repeat(100).trim(), text_b: 'stone river '.repeat(90).trim(), label: 0 },
];

const pruned = { ...whole, ...prune(whole, verifierProbes(whole, PAIRS.slice(0, 4)), 0.7) };
const terms = { commercial: true, data: [] };
const draft = draftVerifier({ ...pruned, id: 'marked', backbone: 'tiny', teachers: [], stages: [], terms });
const read = readerOf([draft], () => Promise.reject(new Error('There is no such file.')));
const wanted = sameLogits(await importVerifier(read, 'marked'), PAIRS);

test('its weights come back from its files', () => {
  expect(Math.max(...wanted) - Math.min(...wanted)).toBeGreaterThan(0.05);
  expect(largestDifference(wanted, sameLogits(pruned, PAIRS))).toBeLessThan(0.01);
});

test.each([
  ['the kernel alone', 'wasm', { open: () => Promise.reject(new Error('ONNX Runtime was asked.')) }],
  ['the default runtime', undefined, {}],
  ['the float graphs', 'wasm', { precision: 'float' }],
])("%s gives TensorFlow's logits", async (_, runtime, changes) => {
  const { judge } = await loadVerifier(
    { ...(await nodeHost({ runtime, threads: 1 })), read, ...changes },
    draft.manifest,
  );
  const judgements = await judge(PAIRS.map((pair) => asVerifierReads(acceptPair(pair))));
  expect(judgements.map(({ logits, truncated }) => [logits.length, truncated])).toEqual(
    PAIRS.map((_, at) => [7, at === 6]),
  );
  expect(
    largestDifference(
      judgements.map(({ logits }) => logits[6]),
      wanted,
    ),
  ).toBeLessThan(0.0005);
});
