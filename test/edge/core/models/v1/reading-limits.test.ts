import { describe, expect, test } from 'vitest';
import { createLoader } from '../../../../../edge/core/engine.ts';
import { directionsFor } from '../../../../../edge/core/models/v1/reading-limits.ts';
import { compareWording } from '../../../../../edge/core/models/v1/wording.ts';
import { createSession } from '../../../../../edge/core/session.ts';
import { nodeHost } from '../../../../../edge/node/host.ts';

const EFFORT = { twice: 2, once: 6 };
const NEAR = { text_a: 'Turn on the hall light.', text_b: 'Turn off the hall light.' };
const REWORDED = { text_a: 'How can I change my delivery address?', text_b: 'How do I update my shipping address?' };
const LOOSE = {
  text_a: 'The firm will hire forty engineers for its northern plant.',
  text_b: 'Dozens of technical jobs are coming to the company factory up north.',
};

const directions = (pair, effort) =>
  directionsFor(
    pair,
    compareWording(pair.text_a, pair.text_b, () => true),
    effort,
  );

test('the more words differ, the fewer readings a pair gets', () => {
  expect([NEAR, REWORDED, LOOSE].map((pair) => directions(pair, EFFORT).length)).toEqual([2, 1, 0]);
});

test('a calibration of format 1 has every pair read both ways', () => {
  expect(directions(LOOSE, undefined)).toEqual(['forward', 'backward']);
});

test('one reading starts from the shorter text', () => {
  expect(directions(REWORDED, EFFORT)).toEqual(['backward']);
  expect(directions({ text_a: REWORDED.text_b, text_b: REWORDED.text_a }, EFFORT)).toEqual(['forward']);
});

test('a negation, or a long run of shared words, is read however much else differs', () => {
  const shared = ' The board met on the usual day and heard the reports of all of its committees.'.repeat(3);
  expect(directions({ ...LOOSE, text_a: LOOSE.text_a.replace('will', 'will not') }, EFFORT)).toHaveLength(1);
  expect(directions({ text_a: LOOSE.text_a + shared, text_b: LOOSE.text_b + shared }, EFFORT)).toHaveLength(1);
});

describe('in a session', async () => {
  const stages = await createLoader(await nodeHost()).stagesFor({});
  async function check(options) {
    const asked = [];
    const judge = (cases) => asked.push(...cases) && stages.verifier.judge(cases);
    const calibration = { ...stages.calibration, verifyFrom: -100, effort: EFFORT };
    const session = createSession({ ...stages, calibration, verifier: { judge } }, options);
    return { verdicts: await session.checkMany([LOOSE, REWORDED, NEAR]), asked };
  }

  test('the verifier is asked for no more than counts', async () => {
    expect((await check({})).asked.map(({ only }) => only)).toEqual(['backward', undefined]);
  });

  test('explaining shows both directions of what is read, and changes no score', async () => {
    const [plain, explained] = [(await check({})).verdicts, (await check({ explain: true })).verdicts];
    for (const [index, { score }] of plain.entries()) expect(explained[index].score).toBeCloseTo(score, 5);
    const [loose, reworded] = explained.map(({ evidence }) => evidence.verifier);
    expect(loose).toBeUndefined();
    expect(reworded.a_implies_b).not.toBe(reworded.b_implies_a);
  });
});
