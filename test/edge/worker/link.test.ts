// Both ends of the link in one process. The other tests of this folder cross a real binding.
import { expect, test, vi } from 'vitest';
import { readKnowingManifest, readModelManifest } from '../../../edge/core/artifacts/model.ts';
import { createEngine } from '../../../edge/core/engine.ts';
import { familyOf } from '../../../edge/core/models/families.ts';
import { createWork } from '../../../edge/core/work.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { linkedModel, linkedVerifier, withLinks } from '../../../edge/worker/link.ts';
import { modelEntrypoint } from '../../../edge/worker/model-worker.ts';

vi.mock('cloudflare:workers', () => ({ WorkerEntrypoint: class {} }));
vi.mock('../../../edge/worker/host.ts', () => ({
  keepInIsolate(create) {
    const kept = create(host);
    return (use) => use(kept);
  },
}));

const host = await nodeHost({ threads: 1 });
const worker = new (modelEntrypoint({ familyOf }))();
const { verifier: VERIFIER } = await readKnowingManifest(host.read, 'knowing-bert');
const { id, version } = await readModelManifest(host.read, 'bimpm-zh');
const CHINESE = { id, version };

const ENGLISH = { text_a: 'Turn on the porch light.', text_b: 'Switch the porch light on.' };
const MANDARIN = { text_a: '如何重置密码', text_b: '密码怎么重置' };

/** An engine like the public Worker's. */
const linkedEngine = (binding) =>
  createEngine(
    { ...host, segmenter: undefined },
    {
      openVerifier: (name) => linkedVerifier(binding, name),
      openLinked: ({ id, version }) => linkedModel(binding, { id, version }),
    },
  );

async function answersOf(engine) {
  const session = await engine.session({ explain: true });
  return [
    await session.checkMany([ENGLISH]),
    await (await engine.session({ model: id })).checkMany([MANDARIN]),
    await session.embed([MANDARIN.text_a], CHINESE),
    await engine.countTokens([MANDARIN.text_a], { model: id }),
  ];
}

test('a request opens each link once, and gets what one process gives, from the logits of any number of passes', async () => {
  const open = vi.fn((name, format) => worker.open(name, format));
  expect(await withLinks(() => answersOf(linkedEngine({ open })))).toEqual(await answersOf(createEngine(host)));
  expect(open.mock.calls.map(([name]) => name)).toEqual([VERIFIER, CHINESE]);
});

test('a Worker of format 1 is understood, as when it is rolled back first', async () => {
  const ENTAILED = [-2, 3, -1];
  const judge = async (pairs) => pairs.map(() => ({ forward: ENTAILED, backward: [0, 0, 0], truncated: true }));
  const verifier = await linkedVerifier({ open: async () => ({ judge }) }, VERIFIER);
  expect(await verifier.judge([ENGLISH])).toEqual([{ logits: ENTAILED, truncated: true }]);
  await expect(linkedVerifier({ open: async () => ({ failure: 'It is gone.' }) }, VERIFIER)).rejects.toMatchObject({
    code: 'artifact_unavailable',
    message: 'It is gone.',
  });

  const score = async (pairs) => pairs.map(() => ({ score: 0.7, tokens: 6, warnings: [], hidesDifference: false }));
  const calls = { start: async () => ({ value: { score } }), count: async () => ({ value: [3] }) };
  const engine = linkedEngine({ open: async () => calls });
  expect(await (await engine.session({ model: id })).checkMany([MANDARIN])).toMatchObject([{ score: 0.7, tokens: 6 }]);
  expect(await engine.countTokens(['密码'], { model: id })).toEqual([3]);
});

test('a public Worker of format 1 is answered, as it is until its own deploy', async () => {
  const reversed = { text_a: ENGLISH.text_b, text_b: ENGLISH.text_a };
  const [forward, backward] = await (await linkedVerifier(worker, VERIFIER)).judge([ENGLISH, reversed]);
  expect(await (await worker.open(VERIFIER)).judge([ENGLISH, { ...ENGLISH, only: 'backward' }])).toEqual([
    { forward: forward.logits, backward: backward.logits, truncated: false },
    { forward: backward.logits, backward: backward.logits, truncated: false },
  ]);
  expect(await worker.open({ ...VERIFIER, version: 'other' })).toEqual({
    failure: expect.stringMatching(/calibrated/),
  });

  const [{ score, tokens }] = await (await createEngine(host).session({ model: id })).checkMany([MANDARIN]);
  const calls = await worker.open();
  const { value: scorer } = await calls.start(CHINESE);
  expect(await scorer.score([MANDARIN])).toMatchObject([{ score, tokens, warnings: [], hidesDifference: false }]);
  expect(await scorer.embed(['密码'])).toHaveLength(1);
  expect(await calls.count(CHINESE, ['密码'])).toEqual({ value: [1] });
});

test('after an abort the other Worker is given no more pairs', async () => {
  const stop = new AbortController();
  const judge = vi.fn(async (pairs) => {
    stop.abort();
    return pairs.map(() => ({ logits: [], truncated: false }));
  });
  const binding = { open: async () => ({ format: 2, startVerifier: async () => ({ value: { judge } }) }) };
  const judging = (await linkedVerifier(binding, VERIFIER)).judge(Array(128).fill(ENGLISH), createWork({}, stop));
  await expect(judging).rejects.toMatchObject({ name: 'AbortError' });
  expect(judge.mock.calls.map(([pairs]) => pairs.length)).toEqual([16]);
});
