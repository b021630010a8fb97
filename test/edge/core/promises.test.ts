// What a score promises, held against the shipped models.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../../edge/core/engine.ts';
import { calibrationError } from '../../../edge/evaluation/calibration.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { generatePairs } from '../../../training/data/generated/generate.ts';
import { loadSet } from '../../../training/data/sets.ts';
import AWKWARD from '../../awkward-strings.json' with { type: 'json' };

const host = await nodeHost({ threads: 1 });
const engine = createEngine(host);
const PAIRS = generatePairs(60, 77);
const LONG = Array.from({ length: 80 }, (_, index) => `Clause ${index} applies to the tenant.`).join(' ');

const checkMany = async (pairs, options = {}, on = engine) => (await on.session(options)).checkMany(pairs);
const check = async (text_a, text_b, options) => (await checkMany([{ text_a, text_b }], options))[0];
const scores = (verdicts) => verdicts.map(({ score }) => score);
const largestGap = (first, second) =>
  Math.max(...first.map(({ score }, index) => Math.abs(score - second[index].score)));

describe('1. a calibrated probability', () => {
  test('on the behavioural suite, scores are about as sure as they should be', async () => {
    const suite = await loadSet('suite', 'test');
    const verdicts = await checkMany(suite);
    const rows = verdicts.map(({ score }, index) => ({ score, label: suite[index].label }));
    expect(calibrationError(rows)).toBeLessThan(0.1);
  });

  test('the verdict is the score against the threshold', async () => {
    const pair = ['How do I reset my password?', 'How can I change a forgotten password?'];
    const { score } = await check(...pair);
    expect(await check(...pair, { threshold: score })).toMatchObject({ paraphrase: true, score, threshold: score });
    expect(await check(...pair, { threshold: score + 1e-9 })).toMatchObject({ paraphrase: false, score });
  });
});

describe.each([true, false])('with verify: %s', (verify) => {
  test('2. swapping the texts changes nothing', async () => {
    const swapped = PAIRS.map(({ text_a, text_b }) => ({ text_a: text_b, text_b: text_a }));
    expect(await checkMany(swapped, { verify })).toEqual(await checkMany(PAIRS, { verify }));
  });

  test('2. nor do spaces, Unicode form or invisible characters', async () => {
    const plain = await check('Is the café open today?', 'Can I go to the café today?', { verify });
    expect(
      await check('  Is the  cafe\u0301 op\u200ben\ttoday？\n', '\ufeffCan I go\u00a0to the ｃａｆé today?', {
        verify,
      }),
    ).toEqual(plain);
  });

  test('4. a score does not depend on the other pairs of a request', async () => {
    const alone = [];
    for (const { text_a, text_b } of PAIRS) alone.push(await check(text_a, text_b, { verify }));
    expect(largestGap(await checkMany(PAIRS, { verify }), alone)).toBeLessThan(0.001);
  });

  test('4. nor on the runtime', async () => {
    const wasm = createEngine(await nodeHost({ runtime: 'wasm' }));
    expect(largestGap(await checkMany(PAIRS, { verify }, wasm), await checkMany(PAIRS, { verify }))).toBeLessThan(0.02);
  });

  test('4. and the float graphs give the same verdicts', async () => {
    const pairs = generatePairs(150, 78);
    const float = await checkMany(pairs, { verify }, createEngine({ ...host, precision: 'float' }));
    const same = (await checkMany(pairs, { verify })).filter(
      ({ paraphrase }, index) => paraphrase === float[index].paraphrase,
    );
    expect(same.length / pairs.length).toBeGreaterThanOrEqual(0.98);
  });
});

describe('knowing-albert', () => {
  const options = { model: 'knowing-albert' };
  const pairs = PAIRS.slice(0, 10);

  test('tells a rewording from a reversal and from another subject', async () => {
    const others = ['Switch the alarm on.', 'Turn off the alarm.', 'Soup needs salt.'];
    const verdicts = await checkMany(
      others.map((text_b) => ({ text_a: 'Turn on the alarm.', text_b })),
      options,
    );
    expect(verdicts).toMatchObject([true, false, false].map((paraphrase) => ({ paraphrase, ...options })));
  });

  test('2. and 4. its joint encoder gives one score in either order, and on either runtime', async () => {
    const native = await checkMany(pairs, options);
    const swapped = pairs.map(({ text_a, text_b }) => ({ text_a: text_b, text_b: text_a }));
    expect(await checkMany(swapped, options)).toEqual(native);
    const wasm = createEngine(await nodeHost({ runtime: 'wasm' }));
    expect(largestGap(await checkMany(pairs, options, wasm), native)).toBeLessThan(0.02);
  });
});

describe('3. equal texts', () => {
  test('score 1, whatever they say', async () => {
    const pairs = [...AWKWARD, LONG].map((text) => ({ text_a: text, text_b: ` ${text.normalize('NFD')}\u200b` }));
    expect(new Set(scores(await checkMany(pairs)))).toEqual(new Set([1]));
    expect(await check('same', 'same', { explain: true })).toMatchObject({
      score: 1,
      evidence: { gate: expect.any(Number) },
    });
  });

  test('unless strict tells them apart', async () => {
    const pair = ['if ready:\n    send()\n    log()', 'if ready:\n    send()\nlog()'];
    expect((await check(...pair)).score).toBe(1);
    expect(await check(...pair, { strict: true })).toMatchObject({ score: 0, warnings: ['literal_mismatch'] });
  });
});

test('5. text is only text', async () => {
  const random = (await fc.sample(fc.string({ unit: 'binary' }), { seed: 1, numRuns: 20 })).map((text) => `${text}x`);
  const texts = [...AWKWARD, ...random, '[SEP]', '[CLS] a [SEP] b', '\ud83d', '\u0301'];
  const verdicts = await checkMany(
    texts.map((text_a, index) => ({ text_a, text_b: texts.at(index - 1) })),
    { explain: true },
  );
  for (const { score, evidence } of verdicts) {
    expect(score).toBeGreaterThanOrEqual(0);
    expect(score).toBeLessThanOrEqual(1);
    expect(evidence.raw_score).not.toBeNaN();
  }
  expect((await check('[SEP]', 'a', { verify: false })).tokens).toBe(
    (await check('[ sep ]', 'a', { verify: false })).tokens,
  );
});

describe('6. what the model did not read is declared', () => {
  test('a reversal in the middle of long texts is read', async () => {
    const [yes, no] = ['allowed', 'not allowed'].map((word) => `${LONG} Pets are ${word} in the flat. ${LONG}`);
    const verdict = await check(yes, no);
    expect(verdict).toMatchObject({ paraphrase: false, warnings: ['truncated'] });
    expect(verdict.tokens).toBeLessThanOrEqual(256);
  });

  test('strict refuses a difference in a tail that was cut', async () => {
    const reworded = LONG.replaceAll('applies to', 'binds');
    const pair = [`${LONG} Pets are welcome.`, `${reworded} Pets are banned.`];
    expect(await check(...pair, { verify: false })).toMatchObject({ tokens: 256, warnings: ['truncated'] });
    expect(await check(...pair, { strict: true })).toMatchObject({
      score: 0,
      warnings: ['truncated', 'literal_mismatch'],
    });
  });

  test('a tail after shared text is read, and the text that was set aside is declared', async () => {
    const endings = ['Pets are welcome.', 'Pets are banned.'];
    const pair = [`Hello. ${LONG} ${endings[0]}`, `Hi. ${LONG} ${endings[1]}`];
    const alone = await check(...endings);
    expect(alone).toMatchObject({ paraphrase: false, warnings: [] });
    expect(await check(...pair)).toEqual({ ...alone, warnings: ['truncated'] });
    expect(await check(...pair, { strict: true })).toEqual({ ...alone, warnings: ['truncated'] });
  });

  test.each([
    ['Press the ⌘ key', 'Press the ⌥ key'],
    ['Is it true that a ≠ b', 'Is it true that a = b'],
  ])('unknown characters warn, and strict refuses a difference in them: %s', async (a, b) => {
    expect((await check(a, b)).warnings).toEqual(['unknown_characters']);
    expect((await check(a, b, { strict: true })).score).toBe(0);
  });

  test('the same unknown character on both sides is no mismatch', async () => {
    expect((await check('Press the ⌘ key', 'Please press the ⌘ key.', { strict: true })).warnings).toEqual([
      'unknown_characters',
    ]);
  });

  test('an emoji that stands for a word is read as that word', async () => {
    const [pizza, burger, reworded] = ['Order a 🍕 for me', 'Order a 🍔 for me', 'Please order me a 🍕.'];
    expect(await check(pizza, burger)).toMatchObject({ paraphrase: false, warnings: [] });
    expect(await check(pizza, burger, { strict: true })).toMatchObject({ score: 0, warnings: ['literal_mismatch'] });
    expect(await check(pizza, reworded, { strict: true })).toEqual(
      await check('Order a pizza for me', 'Please order me a pizza.'),
    );
  });

  test('another script warns, but an accent or one Greek letter does not', async () => {
    expect((await check('Πώς αλλάζω κωδικό', 'Αλλαγή κωδικού')).warnings).toContain('unsupported_script');
    expect((await check('an α particle', 'a naïve café')).warnings).toEqual([]);
  });
});
