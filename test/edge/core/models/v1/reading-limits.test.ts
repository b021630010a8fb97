import { describe, expect, test } from 'vitest';
import { sha256 } from '../../../../../edge/core/artifacts/files.ts';
import { createEngine } from '../../../../../edge/core/engine.ts';
import { loadVerifier } from '../../../../../edge/core/models/knowing/verifier.ts';
import { directionsFor } from '../../../../../edge/core/models/v1/reading-limits.ts';
import { compareWording } from '../../../../../edge/core/models/v1/wording.ts';
import { nodeHost } from '../../../../../edge/node/host.ts';
import { fixture } from '../../../../released/checkout.ts';

const LIMITS = { twice: 2, once: 6 };
const NEAR = { text_a: 'Turn on the hall light.', text_b: 'Turn off the hall light.' };
const REWORDED = { text_a: 'How can I change my delivery address?', text_b: 'How do I update my shipping address?' };
const LOOSE = {
  text_a: 'The firm will hire forty engineers for its northern plant.',
  text_b: 'Dozens of technical jobs are coming to the company factory up north.',
};

const directions = (pair, limits) =>
  directionsFor(
    pair,
    compareWording(pair.text_a, pair.text_b, () => true),
    limits,
  );

test('the more words differ, the fewer readings a pair gets', () => {
  expect([NEAR, REWORDED, LOOSE].map((pair) => directions(pair, LIMITS).length)).toEqual([2, 1, 0]);
});

test('a calibration of format 1 has every pair read both ways', () => {
  expect(directions(LOOSE, undefined)).toEqual(['forward', 'backward']);
});

test('one reading starts from the shorter text', () => {
  expect(directions(REWORDED, LIMITS)).toEqual(['backward']);
  expect(directions({ text_a: REWORDED.text_b, text_b: REWORDED.text_a }, LIMITS)).toEqual(['forward']);
});

test('a negation, or a long run of shared words, is read however much else differs', () => {
  const shared = ' The board met on the usual day and heard the reports of all of its committees.'.repeat(3);
  expect(directions({ ...LOOSE, text_a: LOOSE.text_a.replace('will', 'will not') }, LIMITS)).toHaveLength(1);
  expect(directions({ text_a: LOOSE.text_a + shared, text_b: LOOSE.text_b + shared }, LIMITS)).toHaveLength(1);
});

describe('in a session', async () => {
  const host = await nodeHost({ artifacts: fixture('format-2') });
  const FOLDER = 'models/knowing-albert';
  const readJson = async (name) => JSON.parse(Buffer.from(await host.read(`${FOLDER}/${name}`)));
  const limited = { ...(await readJson('calibration.json')), verifyFrom: -100, effort: LIMITS };
  const calibration = Buffer.from(JSON.stringify(limited));
  const manifest = await readJson('manifest.json');
  manifest.files['calibration.json'] = { bytes: calibration.length, sha256: await sha256(calibration) };
  const changed = {
    [`${FOLDER}/calibration.json`]: calibration,
    [`${FOLDER}/manifest.json`]: Buffer.from(JSON.stringify(manifest)),
  };
  const asked = [];
  async function openVerifier(name) {
    const verifier = await loadVerifier(host, name);
    return { judge: (pairs) => asked.push(...pairs) && verifier.judge(pairs) };
  }
  const read = async (path, range) => changed[path] ?? host.read(path, range);
  const engine = createEngine({ ...host, read }, { openVerifier });
  async function check(options) {
    const session = await engine.session({ model: manifest.id, ...options });
    return { verdicts: await session.checkMany([LOOSE, REWORDED, NEAR]), asked: asked.splice(0) };
  }

  test('the verifier is asked for no more than counts', async () => {
    const premises = (await check({})).asked.map(({ text_a }) => text_a);
    expect(premises).toEqual([REWORDED.text_b, NEAR.text_b, NEAR.text_a]);
  });

  test('explaining shows both directions of what is read, and changes no score', async () => {
    const [plain, explained] = [(await check({})).verdicts, (await check({ explain: true })).verdicts];
    for (const [index, { score }] of plain.entries()) expect(explained[index].score).toBeCloseTo(score, 5);
    const [loose, reworded] = explained.map(({ evidence }) => evidence.verifier);
    expect(loose).toBeUndefined();
    expect(reworded.a_implies_b).not.toBe(reworded.b_implies_a);
  });
});
