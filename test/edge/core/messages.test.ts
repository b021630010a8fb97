// Real messages, from a session down. The shipped model stands in for each format, so no test rests on its scores.
import { describe, expect, test } from 'vitest';
import { infoOf, readModelManifest } from '../../../edge/core/artifacts/model.ts';
import { createEngine } from '../../../edge/core/engine.ts';
import { createModelContext } from '../../../edge/core/models/context.ts';
import { openKnowing } from '../../../edge/core/models/knowing/model.ts';
import { createSession } from '../../../edge/core/session.ts';
import { createCollection } from '../../../edge/core/tasks/collection.ts';
import { dedupe, dedupeSessionOptions } from '../../../edge/core/tasks/dedupe.ts';
import { createWork } from '../../../edge/core/work.ts';
import { nodeHost } from '../../../edge/node/host.ts';

const host = await nodeHost({ threads: 1 });
const manifest = await readModelManifest(host.read, 'knowing-bert');
const model = openKnowing(manifest, createModelContext(host));

function sessionOf(format, options = {}) {
  const first = { info: infoOf(manifest), manifest: { ...manifest, format }, model };
  const served = async () => first;
  return createSession({ first, choose: served, named: served, glossary: [], work: createWork(host) }, options);
}
const check = async (text_a, text_b, options?, format = 3) =>
  (await (await sessionOf(format, options)).checkMany([{ text_a, text_b }]))[0];

const FOOTER =
  '\n\nOur desk is open from 8 am to 6 pm. Most tickets are answered in 2 days. Please keep the subject line as it is when you reply.';
const PREAMBLE = 'You answer for a bicycle shop, and you never guess at a price. '.repeat(25);
const chat = (content) => JSON.stringify({ messages: [{ role: 'user', content }] });
const STRICT = { strict: true };

describe.each([{}, STRICT])('with %j', (options) => {
  test.each([
    ['The scanner is stuck.', 'I need a parking permit.'],
    ['How do I renew my permit?', 'How can I renew my permit?'],
  ])('no dressing changes the verdict on %j and %j', async (a, b) => {
    const plain = await check(a, b, { ...options, explain: true });
    for (const dressed of [
      [`Dear team,\n${a}\n\nKind regards,\nJo Okafor\n555-010-0199`, `Hi! ${b} Thanks, Sam`],
      [`${a} 🙂`, `${b} 🙏`],
      [a + FOOTER, b + FOOTER],
      [chat(a), b],
      [`2025-01-02T03:04:05Z ${a}`, `${b} (trace id 9d41c07e)`],
    ]) {
      expect(await check(...dressed, { ...options, explain: true })).toEqual(plain);
    }
    const long = await check(PREAMBLE + a, PREAMBLE + b, { ...options, explain: true });
    expect(long).toEqual({ ...plain, warnings: ['truncated'] });
  });

  test('texts that differ only in case score 1', async () => {
    const text = 'Delete 2 photos from my e-mail, and tell ann@example.com';
    expect((await check(text, text.toUpperCase(), options)).score).toBe(1);
  });

  test.each([
    ['Build ✅', 'Build ❌'],
    ['I want 🍕', 'I want 🍔'],
    ['👍', '👎'],
  ])('%s is not %s', async (a, b) => expect((await check(a, b, options)).score).toBeLessThanOrEqual(0.05));
});

test('a model of an earlier format reads texts as they were sent', async () => {
  const pair = ['Hi team, the scanner is stuck.', 'The scanner is stuck.'];
  const [earlier, later] = [await check(...pair, {}, 2), await check(...pair)];
  expect([earlier.tokens - later.tokens, later.score]).toEqual([3, 1]);
});

describe.each([2, 3])('format %i under strict', (format) => {
  test.each([
    ['It works', 'It works 🙂', [], false],
    [chat('Why is it late?'), chat('Why has it not come?'), [], false],
    ['It timed out (request id 9d41c07e)', 'It timed out (request id 55aa01bc)', [], false],
    ['Job 3fa9c1e failed at 10:14:07', 'Job 77b0d2a failed at 10:19:42', ['ids'], true],
    ['Job 3fa9c1e failed at 10:14:07', 'Job 77b0d2a failed at 10:19:42', ['ids', 'timestamps'], false],
    ['Unlock kbrown', 'Unlock kbrawn', [], true],
    ['Reset my pasword', 'Reset my password', [], false],
    ['What is 9 times 4?', 'What is 9 plus 4?', [], true],
    ['The new design 👍', 'The new design 👎', [], true],
  ])('%j and %j, ignoring %j: refused is %s', async (a, b, ignore, refused) => {
    const { warnings } = await check(a, b, { strict: true, verify: false, ignore }, format);
    expect(warnings.includes('literal_mismatch')).toBe(refused);
  });
});

test.each([['ids'], [['uuids']]])('ignore: %j is refused', async (ignore) => {
  await expect(createEngine(host).session({ ignore })).rejects.toThrow(
    /ignore must be a list of any of: ids, timestamps/,
  );
});

describe('a list whose texts share a long preamble', () => {
  const THINGS = 'helmets locks pumps saddles lights tyres bells racks gloves pedals mirrors trailers'.split(' ');
  const prompts = THINGS.map((thing) => `${PREAMBLE}How do I order ${thing}?`);
  const reworded = `${PREAMBLE}How can I order trailers?`;
  const best = async (collection, text) => (await collection.match(text, { verify: false })).matches[0]?.index;

  test('finds an entry by its own text or by a rewording, whenever it was added', async () => {
    const collection = createCollection((options) => sessionOf(3, options), prompts.slice(0, 1));
    for (const prompt of prompts.slice(1)) await collection.add(prompt);
    expect(await best(collection, prompts[10])).toBe(10);
    expect(await best(collection, reworded)).toBe(11);
    expect(await best(collection, `${PREAMBLE}How can I order helmets?`)).toBe(0);
  });

  test('finds an identical text even where no sentence ends', async () => {
    const runOn = prompts.map((prompt) => prompt.replaceAll('.', ''));
    expect(
      await best(
        createCollection((options) => sessionOf(2, options), runOn),
        runOn[11],
      ),
    ).toBe(11);
  });

  test('has its duplicates found, and no others', async () => {
    const { groups } = await dedupe(await sessionOf(3, dedupeSessionOptions()), [...prompts, reworded]);
    expect(groups).toMatchObject([{ keep: 11, duplicates: [{ index: 12 }] }]);
  });
});

test("dedupe's own rules see through a dressing as a check does", async () => {
  const texts = [
    'Hi Sam, invoice 1041 is overdue.\nThanks,\nJo Okafor\n555-010-0199',
    'Hello Ann, invoice 1042 is overdue.',
    'INVOICE 1041 IS OVERDUE. REGARDS, DEV',
    chat('Invoice 1041 is overdue. 🙏'),
    'Invoice 1042 is overdue at 10:14:07.',
  ];
  const { groups } = await dedupe(await sessionOf(3, dedupeSessionOptions({ ignore: ['timestamps'] })), texts);
  expect(groups.map(({ keep, duplicates }) => [keep, ...duplicates.map(({ index }) => index)])).toEqual([
    [0, 2, 3],
    [1, 4],
  ]);
});
