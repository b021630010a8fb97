// Work is counted, not timed. The graphs are stand-ins, and all else is as it is shipped.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../../edge/core/engine.ts';
import { createCollection } from '../../../edge/core/tasks/collection.ts';
import { dedupe, dedupeSessionOptions } from '../../../edge/core/tasks/dedupe.ts';
import { duplicatePairs } from '../../../edge/core/tasks/duplicate-pairs.ts';
import { rank } from '../../../edge/core/tasks/rank.ts';
import { createMemo } from '../../../edge/core/work.ts';
import { nodeHost } from '../../../edge/node/host.ts';
import { run } from './stand-in-graph.ts';

let onRun = () => {};
let pauses = 0;
function counted(inputs) {
  onRun();
  return run(inputs);
}
const engine = createEngine({
  ...(await nodeHost({ runtime: 'wasm' })),
  open: async () => ({ run: counted, release: async () => {} }),
  openNetwork: undefined,
  yieldTurn: () => void pauses++,
});

const GLOSSARY = [{ term: 'paid time off', aliases: ['PTO'], definition: 'Days away with pay.' }];
/** Longer than all that a model reads of a pair, so only a whole text is this long. */
const LONG = 3000;
const MARKS = `a${'\u0301'.repeat(100)}${'\u0316'.repeat(100)}`;
const PIECES = [
  ...[
    'The library opens at nine. ',
    'PTO ',
    '\uFDFA',
    '㍿',
    MARKS,
    '\u200d',
    '👩‍👩‍👧 ',
    '\ud83d',
    '\uff9e',
    'İß',
    '한글',
  ],
  ...['如何重置密码，', '三千零五元', 'Привет ', '1,000.5 ', 'a.b@c.d/', '`x = 1` ', '((', '\n', '\uE000 '],
];
const longText = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 5 })
  .map((pieces) => `Ask ${pieces.join('')} `)
  .map((part) => part.repeat(Math.ceil(Math.min((4 * LONG) / part.length, 25_000 / part.normalize('NFKC').length))));
const items = (count, word = 'Item') => Array.from({ length: count }, (_, n) => `${word} ${n} on PTO`);

/** How often a long text is normalised or searched from its start, and the longest run of marks that is normalised. */
async function scansIn(job) {
  const counts = { scans: 0, marks: 0 };
  const [{ normalize }, { exec }] = [String.prototype, RegExp.prototype];
  String.prototype.normalize = function (form) {
    if (this.length > LONG) counts.scans++;
    let marks = 0;
    for (const character of this) {
      marks = character >= '\u0300' && character <= '\u036f' ? marks + 1 : 0;
      counts.marks = Math.max(counts.marks, marks);
    }
    return normalize.call(this, form);
  };
  RegExp.prototype.exec = function (text) {
    if (text?.length > LONG && this.lastIndex === 0) counts.scans++;
    return exec.call(this, text);
  };
  try {
    await job();
    return counts;
  } finally {
    Object.assign(String.prototype, { normalize });
    Object.assign(RegExp.prototype, { exec });
  }
}

describe.each([
  ['by default', {}],
  ['under strict, with a glossary and evidence', { strict: true, explain: true, glossary: GLOSSARY }],
  ['on the joint encoder', { model: 'knowing-albert' }],
  ['on BiMPM', { model: 'bimpm-zh', strict: true }],
])('%s', (_, options) => {
  test('a long query is gone through as often for many documents as for two', async () => {
    await fc.assert(
      fc.asyncProperty(longText, async (text) => {
        // Each document shares another sentence with the query.
        const shared = items(7, 'The room of item').map((sentence) => `${sentence} is shut.`);
        const query = [...shared, text].join(' ');
        const documents = shared.map((sentence) => `${sentence} Ask at the desk.`);
        const ranking = (count) => async () => rank(await engine.session(options), query, documents.slice(0, count));
        await ranking(2)();
        const [few, many] = [await scansIn(ranking(2)), await scansIn(ranking(7))];
        expect(few.scans).toBeGreaterThan(0);
        expect(many.scans).toBe(few.scans);
        expect(many.marks).toBeLessThanOrEqual(32);
      }),
      { seed: 17, numRuns: 6, endOnFailure: true },
    );
  });
});

test('a text that a request has counted is not cleaned, glossed or tokenized again', async () => {
  const text = 'PTO is booked ahead. '.repeat(200);
  const options = { model: 'knowing-bert', glossary: GLOSSARY, memo: createMemo() };
  expect((await scansIn(() => engine.countTokens([text], options))).scans).toBeGreaterThan(0);
  expect((await scansIn(async () => (await engine.session(options)).embed([text]))).scans).toBe(0);
});

test("dedupe's rules never normalise a long run of marks", async () => {
  const texts = items(3, `Ask ${MARKS}`);
  const session = await engine.session(dedupeSessionOptions({ glossary: GLOSSARY }));
  expect((await scansIn(() => dedupe(session, texts))).marks).toBeLessThanOrEqual(32);
});

const WORDS = ['red', 'light green', 'very dark blue', 'a sort of pale pink', 'grey', 'off white'];
const texts = WORDS.flatMap((word, n) => [
  `paint ${'all '.repeat(n)}of it ${word}`,
  `make it ${word}${' now'.repeat(n)}`,
]);
const JOBS = {
  rank: (session) => rank(session, 'paint it', texts),
  dedupe: (session) => dedupe(session, texts, { threshold: 1 }),
  duplicatePairs: (session) => duplicatePairs(session, texts.slice(0, 5)),
  'Chinese pairs': (session) =>
    session.checkMany(
      texts.map((_, n) => ({ text_a: '如何重置密码'.repeat(20 + n), text_b: '密码怎么改'.repeat(20) })),
    ),
};

test.each(Object.keys(JOBS))('%s stops within one step of an abort, whenever that comes', async (name) => {
  async function runsOf(abortAt?) {
    const stop = new AbortController();
    let runs = 0;
    onRun = () => void (++runs === abortAt && stop.abort());
    const outcome = await JOBS[name](await engine.session({ signal: stop.signal })).catch((error) => error.name);
    return { runs, outcome };
  }
  const { runs: all } = await runsOf();
  expect(all).toBeGreaterThan(20);
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: all - 4 }), async (abortAt) => {
      const { runs, outcome } = await runsOf(abortAt);
      expect(outcome).toBe('AbortError');
      // A step of BiMPM is three graphs, and one of the verifier two.
      expect(runs - abortAt).toBeLessThanOrEqual(2);
    }),
    { seed: 17, numRuns: 15 },
  );
});

test('an aborted match does not wait for its collection to be encoded', async () => {
  const collection = createCollection(() => new Promise(() => {}), texts);
  const stop = new AbortController();
  const matching = collection.match('paint it', { signal: stop.signal });
  stop.abort();
  await expect(matching).rejects.toMatchObject({ name: 'AbortError' });
});

test('pairs that need no model still give the host its turns', async () => {
  const session = await engine.session();
  pauses = 0;
  await session.checkMany(items(50).map((text) => ({ text_a: text, text_b: text })));
  expect(pauses).toBeGreaterThanOrEqual(50);
});
