import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { createEngine } from '../../../../edge/core/engine.ts';
import type { Host } from '../../../../edge/core/host.ts';
import { dedupe, dedupeSessionOptions } from '../../../../edge/core/tasks/dedupe.ts';
import { duplicatePairs } from '../../../../edge/core/tasks/duplicate-pairs.ts';
import { duplicatesAgainst } from '../../../../edge/core/tasks/leaks.ts';
import { rank } from '../../../../edge/core/tasks/rank.ts';
import type { Pair, Session } from '../../../../edge/core/types.ts';
import { createWork } from '../../../../edge/core/work.ts';
import { nodeHost } from '../../../../edge/node/host.ts';

describe('with the committed model', async () => {
  const real = await nodeHost();
  let encoded = 0;
  const counting: Host = {
    read: real.read,
    async open(files) {
      const graph = await real.open(files);
      return {
        release: graph.release,
        async run(inputs) {
          const outputs = await graph.run(inputs);
          if (outputs.vector) encoded += inputs.ids.dims[0];
          return outputs;
        },
      };
    },
  };
  const engine = createEngine(counting);
  const invoices = Array.from({ length: 70 }, (_, index) => `Invoice ${1000 + index} is overdue`);

  test('rank encodes each text once', async () => {
    encoded = 0;
    const session = await engine.session({ verify: false });
    expect(await rank(session, 'Which bills are late?', [...invoices, ...invoices])).toHaveLength(140);
    expect(encoded).toBe(71);
  });

  test('rank holds few long documents at once, and still encodes the query once', async () => {
    encoded = 0;
    const session = await engine.session({ verify: false });
    const checkMany = vi.spyOn(session, 'checkMany');
    const long = invoices.slice(0, 18).map((invoice) => invoice + ' and'.repeat(240));
    expect(await rank(session, 'Late bills?', long)).toHaveLength(18);
    expect([encoded, checkMany.mock.calls.map(([pairs]) => pairs.length)]).toEqual([19, [8, 8, 2]]);
  });

  test('dedupe encodes each text once, and finds a rewording among rows of one template', async () => {
    encoded = 0;
    const texts = [...invoices, 'The invoice 1007 is overdue.', invoices[3]];
    const { groups } = await dedupe(await engine.session(dedupeSessionOptions()), texts);
    expect(groups).toMatchObject([
      { keep: 3, duplicates: [{ index: 71, score: 1 }] },
      { keep: 7, duplicates: [{ index: 70 }] },
    ]);
    expect(encoded).toBe(71);
  });
});

describe('whatever the scores are', () => {
  /** Every text has the same vector, so only the scores decide. */
  function scripted(scoreOf: (a: string, b: string) => number, asked: Pair[] = []): Session {
    const model = { threshold: 0.5, languages: ['en'] };
    return {
      model,
      modelFor: async () => model,
      withOneName: async () => undefined,
      embed: async (texts: string[]) => texts.map(() => Float32Array.of(1)),
      async checkMany(pairs: Pair[]) {
        asked.push(...pairs);
        return pairs.map(({ text_a, text_b }) => ({ score: scoreOf(text_a, text_b), warnings: [] }));
      },
      glossary: [],
      work: createWork({}),
    } as unknown as Session;
  }
  const word = (length: number) => 'o'.repeat(length);
  const near = (a: string, b: string) => (Math.abs(a.length - b.length) <= 2 ? 1 : 0);

  test('every two texts of a group agree, and no text is in two groups', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 12 }).map(word), { maxLength: 16 }), async (texts) => {
        const { groups } = await dedupe(scripted(near), texts);
        const members = groups.map(({ keep, duplicates }) => [keep, ...duplicates.map(({ index }) => index)]);
        expect(new Set(members.flat()).size).toBe(members.flat().length);
        for (const group of members)
          for (const a of group) for (const b of group) expect(near(texts[a], texts[b])).toBe(1);
      }),
      { seed: 1 },
    );
  });

  test('pairs hold the chain that groups cannot, and a copy goes with its original', async () => {
    const { pairs } = await duplicatePairs(scripted(near), [1, 3, 5, 3].map(word));
    expect(pairs.map(({ first, second }) => `${first}~${second}`)).toEqual(['0~1', '1~2', '1~3']);
  });

  test("a duplicate's score is against the kept text", async () => {
    const byLength = scripted((a, b) => 1 - Math.abs(a.length - b.length) / 100);
    const { groups } = await dedupe(byLength, [1, 2, 5].map(word), { strict: false });
    expect(groups[0].duplicates.map(({ score }) => score)).toEqual([0.99, 0.96]);
  });

  test("a template's rows all stay, unless strict is off", async () => {
    const texts = ['ana', 'anna', 'bo', 'boo', 'cy'].map((name) => `lock the account of ${name}`);
    const credulous = scripted(() => 1);
    expect((await dedupe(credulous, texts)).groups).toEqual([]);
    expect((await dedupe(credulous, texts, { strict: false })).groups).toHaveLength(1);
  });

  test("the model's threshold is raised, and a caller's is obeyed", async () => {
    const lukewarm = scripted(() => 0.55);
    expect((await dedupe(lukewarm, ['the cat sleeps', 'a dog barks'])).groups).toEqual([]);
    expect((await dedupe(lukewarm, ['the cat sleeps', 'a dog barks'], { threshold: 0.5 })).groups).toHaveLength(1);
  });

  test.each([0, 1])('the checks a text are bounded when every score is %d', async (score) => {
    const asked: Pair[] = [];
    await dedupe(
      scripted(() => score, asked),
      Array.from({ length: 200 }, (_, index) => word(index + 1)),
      { strict: false },
    );
    expect(asked.length).toBeLessThan(200 * (score === 0 ? 4 : 3));
  });

  test('in a long list, a row that passes for the kept one stays apart from its own reversal', async () => {
    const many = Array.from({ length: 150 }, (_, index) => word(index + 1));
    const opposed = (a: string, b: string) => ([a, b].sort().join() === 'turn it off,turn it on' ? 0 : 1);
    const session = scripted(opposed);
    session.embed = async (texts) =>
      texts.map((text) => Float32Array.from(text.startsWith('turn') ? [0.96, 0.28] : [1, 0]));
    const { groups } = await dedupe(session, ['switch it', 'turn it on', ...many, 'turn it off'], { strict: false });
    expect(groups).toHaveLength(1);
    expect(groups[0].duplicates.map(({ index }) => index)).toEqual(Array.from({ length: 151 }, (_, at) => at + 1));
  });

  test.each([
    ['login', 'password', 0],
    ['account locked', 'my account was closed', 0],
    ['忘记密码', '修改密码', 0],
    ['パスワード', 'ログイン', 0],
    ['возврат', 'обмен товара', 0],
    ['the account is locked', 'my account was locked', 1],
    ['我想取消我的订单', '请帮我取消这个订单', 1],
  ])('a text of a word or two needs a higher score: %s, %s', async (a, b, merged) => {
    const groupsAt = async (score: number) =>
      (
        await dedupe(
          scripted(() => score),
          [a, b],
        )
      ).groups;
    expect(await groupsAt(0.95)).toHaveLength(merged);
    expect(await groupsAt(0.98)).toHaveLength(1);
  });

  test('rows are duplicates when every cell is, and an empty cell equals only an empty one', async () => {
    const cell = fc.oneof(fc.constantFrom('', ' '), fc.integer({ min: 1, max: 6 }).map(word));
    const rows = fc.array(fc.array(cell, { maxLength: 3 }), { maxLength: 12 });
    const halves = (text = '') => Math.ceil(text.trim().length / 3);
    const keyOf = (row: string[]) => [0, 1, 2].map((column) => halves(row[column])).join();
    const session = scripted((a, b) => Number(halves(a) === halves(b)));
    await fc.assert(
      fc.asyncProperty(rows, rows, async (own, other) => {
        const firsts = own.map((row) => own.findIndex((one) => keyOf(one) === keyOf(row)));
        const kept = [...own.keys()];
        for (const { keep, duplicates } of (await dedupe(session, own)).groups)
          for (const { index } of duplicates) kept[index] = keep;
        expect(kept).toEqual(firsts);

        const { matches } = await duplicatesAgainst(session, own, other);
        const known = other.map(keyOf);
        expect(matches.map(({ index, against }) => [index, known[against]])).toEqual(
          own.map((row, index) => [index, keyOf(row)] as const).filter(([, key]) => known.includes(key)),
        );
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test('exact copies and different numbers cost no check', async () => {
    const asked: Pair[] = [];
    await dedupe(
      scripted(() => 1, asked),
      ['Room 12', 'Room 12', 'Room 13'],
    );
    expect(asked).toEqual([]);
  });
});
