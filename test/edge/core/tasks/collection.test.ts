import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../../../edge/core/engine.ts';
import { loadVerifier } from '../../../../edge/core/models/knowing/verifier.ts';
import { formatCollection, readCollection } from '../../../../edge/core/tasks/bundle.ts';
import { createCollection } from '../../../../edge/core/tasks/collection.ts';
import { entryOf } from '../../../../edge/core/tasks/entries.ts';
import { nodeHost } from '../../../../edge/node/host.ts';

const host = await nodeHost({ threads: 1 });
const verified = new Set();
const engine = createEngine(host, {
  async openVerifier(name) {
    const verifier = await loadVerifier(host, name);
    return {
      judge(pairs) {
        for (const { text_a, text_b } of pairs) verified.add([text_a, text_b].sort().join());
        return verifier.judge(pairs);
      },
    };
  },
});
const FAQ = ['Where is my order?', 'How do I reset my password?', 'How do I turn on notifications?'];
const indices = async (collection, text, options?) =>
  (await collection.match(text, options)).matches.map(({ index }) => index);

test('a match has the score of a check, and there may be none', async () => {
  const faq = createCollection(engine.session, FAQ);
  const text = 'How can I reset my password?';
  const [{ score }] = await (await engine.session()).checkMany([{ text_a: text, text_b: FAQ[1] }]);
  expect((await faq.match(text)).matches).toEqual([{ index: 1, text: FAQ[1], score }]);
  expect(await indices(faq, 'The soup needs more salt.')).toEqual([]);
  expect(await indices(faq, 'How do I turn off notifications?')).toEqual([]);
  expect((await faq.match('Πού είναι η παραγγελία μου;')).warnings).toContain('unsupported_script');
});

test('indices outlast adding and removing, also before the texts are encoded', async () => {
  const cache = createCollection(engine.session, FAQ);
  expect(cache.remove(0)).toBe(true);
  expect(await Promise.all([cache.add('Cancel my plan.'), cache.add(FAQ[0])])).toEqual([3, 4]);
  expect(await indices(cache, FAQ[0])).toEqual([4]);
  expect([cache.remove(4), cache.remove(4), cache.size]).toEqual([true, false, 3]);
  expect(await indices(cache, FAQ[0])).toEqual([]);
  expect(await indices(cache, FAQ[2])).toEqual([2]);
  expect(await cache.add(FAQ[0])).toBe(5);
});

test('among rows of one template it finds the right number, and verifies three at most', async () => {
  const invoices = Array.from({ length: 60 }, (_, index) => `Invoice ${1000 + index} is overdue`);
  const collection = createCollection(engine.session, invoices);
  expect(await indices(collection, 'The invoice 1037 is overdue.', { strict: true })).toEqual([37]);
  verified.clear();
  await collection.match('An invoice is overdue');
  expect(verified.size).toBe(3);
  expect(await indices(collection, 'An invoice is overdue', { topN: 12, threshold: 0, verify: false })).toHaveLength(
    12,
  );
});

test('bad input is named, and a failure to encode is tried again', async () => {
  expect(() => createCollection(engine.session, ['ok', ' '])).toThrow(/texts\[1\] is empty/);
  let failures = 2;
  const flaky = createCollection(
    (options) => (failures-- > 0 ? Promise.reject(new Error('down')) : engine.session(options)),
    FAQ,
  );
  await expect(flaky.match(FAQ[0])).rejects.toThrow('down');
  expect(await indices(flaky, FAQ[0])).toEqual([0]);
  await expect(flaky.add('')).rejects.toThrow(/text is empty/);
  await expect(flaky.match(FAQ[0], { topN: 0 })).rejects.toThrow(/topN/);
  expect(await indices(createCollection(engine.session, []), FAQ[0])).toEqual([]);
});

const fromText = (text) => readCollection(async () => new TextEncoder().encode(text), 'faq');

test('a stored collection comes back as it went in', async () => {
  const row = fc.tuple(fc.string({ unit: 'binary' }), fc.int8Array({ minLength: 6, maxLength: 6 }));
  await fc.assert(
    fc.asyncProperty(fc.array(row), async (rows) => {
      const model = { id: 'm', version: 'v' };
      const entries = rows.map(([text, vector], at) => ({ ...entryOf(at, text, vector), model }));
      const stored = { model: 'm', version: 'v', entries };
      expect(await fromText(formatCollection(stored))).toEqual(stored);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('a stored collection that is damaged or newer is refused', async () => {
  const file = JSON.parse(formatCollection({ model: 'm', version: 'v', entries: [entryOf(0, 'a', Int8Array.of(1))] }));
  await expect(fromText(JSON.stringify({ ...file, format: 3 }))).rejects.toThrow(/format 3.*Upgrade/);
  await expect(fromText(JSON.stringify({ ...file, vectors: '' }))).rejects.toThrow(/one vector for each/);
  await expect(fromText(JSON.stringify({ ...file, vectors: '?' }))).rejects.toThrow(/not base64/);
});
