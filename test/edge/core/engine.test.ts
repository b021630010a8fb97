import { describe, expect, test } from 'vitest';
import { createEngine } from '../../../edge/core/engine.ts';
import { nodeHost } from '../../../edge/node/host.ts';

const host = await nodeHost({ threads: 1 });
const engine = createEngine(host);
const check = async (text_a, text_b, options = {}, on = engine) =>
  (await (await on.session(options)).checkMany([{ text_a, text_b }]))[0];
const editJson = (edit) => (bytes) => Buffer.from(JSON.stringify(edit(JSON.parse(new TextDecoder().decode(bytes)))));

describe('the evidence', () => {
  test("is the paper's gated mix of two predictions, with the outlines behind it", async () => {
    const { evidence } = await check('RAM loses its contents without power.', 'Main memory is volatile.', {
      explain: true,
    });
    const { text_score, knowledge_score, gate, raw_score, outlines } = evidence;
    expect(raw_score).toBeCloseTo(text_score * (1 - gate) + knowledge_score * gate, 5);
    expect(outlines).toHaveLength(5);
    expect(outlines.reduce((sum, { attention }) => sum + attention, 0)).toBeCloseTo(1, 5);
    expect(outlines.map(({ title }) => title).join()).toMatch(/memory/i);
  });

  test('has a closed gate when nothing is retrieved', async () => {
    const { evidence } = await check('qzxvk wjqpz', 'xkvzq', { explain: true });
    expect(evidence).toMatchObject({ gate: 0, outlines: [], raw_score: evidence.text_score });
  });

  test("gives the verifier's directions as the caller ordered the texts", async () => {
    const texts = ['A small brown dog is running in the park.', 'A dog is running in the park.'];
    const { verifier } = (await check(...texts, { explain: true })).evidence;
    expect(verifier.a_implies_b).toBeGreaterThan(0.9);
    expect(verifier.b_implies_a).toBeLessThan(0.1);
    const swapped = (await check(...texts.toReversed(), { explain: true })).evidence.verifier;
    expect(swapped).toEqual({ ...verifier, a_implies_b: verifier.b_implies_a, b_implies_a: verifier.a_implies_b });
  });
});

describe('the verifier', () => {
  test('catches a reversal', async () => {
    const verdict = await check('turn on dark mode', 'turn off dark mode', { explain: true });
    expect(verdict.paraphrase).toBe(false);
    expect(verdict.evidence.verifier.contradiction).toBeGreaterThan(0.9);
  });

  test('does not run on a pair that the first stage plainly rejects', async () => {
    const { score, evidence } = await check('Where is my parcel?', 'Photosynthesis needs sunlight.', { explain: true });
    expect(score).toBeLessThan(0.1);
    expect(evidence).not.toHaveProperty('verifier');
  });

  test('is not even loaded with verify: false', async () => {
    const without = createEngine(host, { openVerifier: () => Promise.reject(new Error('loaded')) });
    expect((await check('turn on', 'turn off', { verify: false, explain: true }, without)).evidence).not.toHaveProperty(
      'verifier',
    );
  });
});

test('a session encodes a text once', async () => {
  let encoded = 0;
  const counting = async (files) => {
    const graph = await host.open(files);
    const run = (inputs) => {
      encoded += inputs.ids?.dims[0] ?? 0;
      return graph.run(inputs);
    };
    return { ...graph, run };
  };
  const session = await createEngine({ ...host, open: counting }).session({ verify: false });
  await session.embed(['one text', 'another text', 'a third']);
  await session.checkMany([
    { text_a: 'one text', text_b: 'another text' },
    { text_a: 'a third', text_b: 'one text' },
  ]);
  expect(encoded).toBe(3);
});

test.each([
  [{ model: '__proto__' }, 'unknown_model', /Use one of: knowing-bert/],
  [{ model: 'verifier' }, 'unknown_model', /is unknown/],
  [{ version: '00000000' }, 'unknown_version', /is not served/],
  [{ threshold: Number.NaN }, 'invalid_field', /threshold/],
  [{ verify: 'no' }, 'invalid_field', /verify must be true or false/],
])('the option %j is refused', async (options, code, message) => {
  await expect(engine.session(options)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test.each([
  ['manifest.json', () => Promise.reject(new Error('gone')), /manifest.json is missing/],
  ['models/knowing-bert/manifest.json', () => Buffer.from('{"form'), /is not JSON/],
  ['models/knowing-bert/manifest.json', editJson((json) => ({ ...json, format: 99 })), /has format 99.*Upgrade/],
  ['models/knowing-bert/encoder.1.bin', (bytes) => bytes.subarray(1), /encoder.1.bin is damaged: it has \d+ bytes/],
  ['models/knowing-bert/head.0.bin', (bytes) => bytes.with(5, bytes[5] ^ 1), /head.0.bin is damaged: its hash/],
  ['models/verifier/manifest.json', editJson((json) => ({ ...json, version: 'other' })), /was calibrated with/],
])('a fault in %s is named, and the next call tries again (%#)', async (file, spoil, message) => {
  let isSpoiled = true;
  const read = async (path, range) => {
    const bytes = await host.read(path, range);
    return isSpoiled && path === file ? spoil(bytes) : bytes;
  };
  const spoiled = createEngine({ ...host, read });
  await expect(spoiled.session()).rejects.toMatchObject({
    code: 'artifact_unavailable',
    message: expect.stringMatching(message),
  });
  isSpoiled = false;
  expect((await check('Cancel my order.', 'Please cancel my order.', {}, spoiled)).paraphrase).toBe(true);
});

test('a model declares its terms, and its languages, which a manifest may list', async () => {
  for (const model of await engine.models()) expect(model.commercial_use).toBe(model.terms.commercial);
  expect((await engine.models()).find(({ id }) => id === 'bimpm-zh').languages).toEqual(['zh']);

  const addUkrainian = editJson((json) => ({ ...json, languages: ['zh', 'uk'] }));
  const read = async (path, range) =>
    path === 'models/bimpm-zh/manifest.json' ? addUkrainian(await host.read(path)) : host.read(path, range);
  const verdict = await check(
    'Де моє замовлення?',
    'Де моя посилка?',
    { verify: false },
    createEngine({ ...host, read }),
  );
  expect(verdict.model).toBe('bimpm-zh');
});
