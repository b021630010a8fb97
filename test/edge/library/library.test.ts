import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { KnowingError, load } from '../../../edge/library/library.ts';
import { scratchFiles } from '../cli/scratch.ts';

const file = scratchFiles();
const knowing = await load();
const [ON, ON_AGAIN, OFF, PEARS] = [
  'Turn on the alarm.',
  'Switch the alarm on.',
  'Turn off the alarm.',
  'Pears grow on trees.',
];

test('check answers as the HTTP API does', async () => {
  const verdict = await knowing.check(ON, ON_AGAIN);
  expect(verdict).toMatchObject({
    id: expect.any(String),
    paraphrase: true,
    model: 'knowing-bert',
    served_by: 'local',
  });
  expect((await knowing.models())[0].version).toBe(verdict.version);
});

test('checkMany takes objects and tuples, and names a bad one', async () => {
  const verdicts = await knowing.checkMany([[ON, OFF], { text_a: ON, text_b: ON_AGAIN }]);
  expect(verdicts.map(({ paraphrase }) => paraphrase)).toEqual([false, true]);
  expect(await knowing.checkMany([])).toEqual([]);
  await expect(
    knowing.checkMany([
      [ON, OFF],
      [ON, ''],
    ]),
  ).rejects.toThrow(/pairs\[1\].text_b/);
  await expect(knowing.checkMany([[ON, OFF, ON]] as never)).rejects.toThrow(KnowingError);
});

test("a call's options replace those of load, and the WASM runtime agrees with the default", async () => {
  const wasm = await load({ runtime: 'wasm', threshold: 0.9, verify: false, explain: true });
  const verdict = await wasm.check(ON, ON_AGAIN, { threshold: 0.1, explain: undefined });
  expect([wasm.runtime, verdict.threshold]).toEqual(['wasm', 0.1]);
  expect(verdict.evidence).not.toHaveProperty('verifier');
  expect(Math.abs(verdict.score - (await knowing.check(ON, ON_AGAIN, { verify: false })).score)).toBeLessThan(0.02);
});

test('load fails at once on a wrong option', async () => {
  await expect(load({ model: 'nothing' })).rejects.toMatchObject({ code: 'unknown_model' });
  await expect(load({ runtime: 'gpu' as never })).rejects.toThrow(/"wasm" or "native"/);
});

test('rank gives the best first, with the scores of check', async () => {
  const ranked = await knowing.rank(ON, [PEARS, OFF, ON_AGAIN, ON], { topN: 2 });
  expect(ranked.map(({ index }) => index)).toEqual([3, 2]);
  expect(ranked[1].score).toBeCloseTo((await knowing.check(ON, ON_AGAIN)).score, 3);
  await expect(knowing.rank(ON, [OFF], { topN: 0 })).rejects.toThrow(/topN/);
});

describe('dedupe', () => {
  const texts = [ON, 'Invoice 1041 is overdue', OFF, ON_AGAIN, 'Invoice 1042 is overdue', PEARS];

  test('merges a rewording, and neither a reversal nor another number', async () => {
    expect(await knowing.dedupe(texts)).toMatchObject({
      groups: [{ keep: 0, duplicates: [{ index: 3 }] }],
      warnings: [],
    });
  });

  test('keeps rows that differ in a name', async () => {
    expect((await knowing.dedupe(['Ann cannot log in', 'Anna cannot log in'])).groups).toEqual([]);
  });

  test('keeps opposites apart that both pass for a vaguer text, and related words', async () => {
    const moves = ['between savings and checking', 'from savings to checking', 'from checking to savings'];
    const rows = [...moves.map((how) => `How do I transfer money ${how}?`), 'login', 'password', 'update', 'upgrade'];
    const { groups } = await knowing.dedupe(rows);
    expect(groups.flatMap(({ duplicates }) => duplicates).filter(({ index }) => index > 2)).toEqual([]);
    expect(groups.filter(({ keep, duplicates }) => keep > 0 || duplicates.length > 1)).toEqual([]);
  });

  test('compares rows cell by cell, within a list and against another', async () => {
    const rows = [[ON, PEARS], [OFF, PEARS], [ON_AGAIN, PEARS], [ON, ''], [PEARS, ON], ON_AGAIN];
    expect((await knowing.dedupe(rows)).groups).toMatchObject([
      { keep: 0, duplicates: [{ index: 2 }] },
      { keep: 3, duplicates: [{ index: 5 }] },
    ]);
    const { score } = await knowing.check(ON, ON_AGAIN);
    expect(await knowing.duplicatesAgainst([OFF, ON_AGAIN, PEARS, OFF], [PEARS, ON])).toMatchObject({
      matches: [
        { index: 1, against: 1, score: expect.closeTo(score, 3) },
        { index: 2, against: 0, score: 1 },
      ],
      warnings: [],
    });
    await expect(knowing.duplicatesAgainst([ON], [[ON, 7]] as never)).rejects.toThrow('against[0][1] must be a string');
    await expect(knowing.dedupe([ON, null] as never)).rejects.toThrow('texts[1] must be a string');
  });

  test('is strict unless told otherwise', async () => {
    const powers = ['Solve x²', 'Solve x2'];
    expect((await knowing.dedupe(powers)).groups).toEqual([]);
    expect((await knowing.dedupe(powers, { strict: false })).groups).toHaveLength(1);
  });

  test('goes on from a checkpoint that was cut short, and takes its recorded answers', async () => {
    const checkpoint = file('cut.checkpoint');
    const { groups } = await knowing.dedupe(texts, { checkpoint });
    const whole = readFileSync(checkpoint, 'utf8');
    truncateSync(checkpoint, whole.length - 40);
    expect((await knowing.dedupe(texts, { checkpoint })).groups).toEqual(groups);
    expect(readFileSync(checkpoint, 'utf8')).toBe(whole);
    // The model does not give this score, so it can only come from the file.
    const withOtherScore = (json) => json.replaceAll(`"score":${groups[0].duplicates[0].score}`, '"score":0.9375');
    writeFileSync(checkpoint, withOtherScore(whole));
    const replayed = await knowing.dedupe(texts, { checkpoint });
    expect(replayed.groups[0].duplicates[0].score).toBe(0.9375);
    expect(replayed.groups).toEqual(JSON.parse(withOtherScore(JSON.stringify(groups))));
    await expect(knowing.dedupe(texts, { checkpoint, signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
    expect((await knowing.dedupe(texts.slice(1), { checkpoint })).groups).toEqual([]);
    await expect(knowing.dedupe(texts, { checkpoint, verify: false })).rejects.toThrow(
      /another release, model, glossary or options/,
    );
  });

  test('ignores ids when told to, and keeps that in its checkpoint', async () => {
    const [jobs, checkpoint] = [['Job 3fa9c1e failed', 'Job 77b0d2a failed'], file('ids.checkpoint')];
    expect((await knowing.dedupe(jobs)).groups).toEqual([]);
    expect((await knowing.dedupe(jobs, { checkpoint, ignore: ['ids'] })).groups).toHaveLength(1);
    await expect(knowing.dedupe(jobs, { checkpoint })).rejects.toThrow(/glossary or options/);
  });

  test('leaves alone a file that is not a checkpoint', async () => {
    const checkpoint = file('notes.txt', 'My notes');
    await expect(knowing.dedupe(texts, { checkpoint })).rejects.toThrow(/some other file/);
    expect(readFileSync(checkpoint, 'utf8')).toBe('My notes');
  });
});
