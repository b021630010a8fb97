import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { Keyv } from 'keyv';
import Database from 'libsql';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createEngine } from '../../../../edge/core/engine.ts';
import { openCache } from '../../../../edge/library/cache/cache.ts';
import { nodeHost } from '../../../../edge/node/host.ts';
import { scratchFolder } from '../../../scratch.ts';

const scratch = scratchFolder();
const newFile = () => ({ path: join(scratch, `${crypto.randomUUID()}.db`) });
const real = createEngine(await nodeHost({ threads: 1 }), { sharedTokens: 4096 });

/** What the models were asked. */
const runs = { embedded: [], checked: 0 };
const watch = (engine) => ({
  ...engine,
  async session(options) {
    const session = await engine.session(options);
    return {
      ...session,
      embed: (texts, model) => runs.embedded.push(...texts) && session.embed(texts, model),
      checkMany: (pairs) => ++runs.checked && session.checkMany(pairs),
    };
  },
});
const forgetRuns = () => Object.assign(runs, { embedded: [], checked: 0 });
const open = (settings = {}, options = {}, engine = real) => openCache(watch(engine), options, settings);
const answerTo = async (cache, prompt, options?) => (await cache.get(prompt, options))?.value;

const [ENABLE, REWORDED] = ['How do I enable dark mode?', 'How can I enable dark mode?'];
const [RESET, RESET_REWORDED] = ['How do I reset my password?', 'How can I reset my password?'];

afterEach(() => vi.useRealTimers());
const later = (ms) => vi.setSystemTime(Date.now() + ms);

describe.each([
  ['a file', newFile],
  ['a Map', () => ({ store: new Map() })],
  ['a Keyv', () => ({ store: new Keyv() })],
])('in %s', (_, newPlace) => {
  test('opening encodes nothing, an exact repeat runs no model, and a rewording hits', async () => {
    const place = newPlace();
    const first = await open(place);
    await first.set(ENABLE, { steps: ['Settings'] });
    await first.close();
    forgetRuns();
    const cache = await open(place);
    expect(await cache.get(ENABLE)).toEqual({ value: { steps: ['Settings'] }, score: 1, prompt: ENABLE });
    expect(runs).toEqual({ embedded: [], checked: 0 });
    expect(await cache.get(REWORDED)).toMatchObject({ value: { steps: ['Settings'] }, prompt: ENABLE });
    expect(await cache.get(RESET)).toBeUndefined();
    expect(runs).toEqual({ embedded: [REWORDED, RESET], checked: 1 });
    expect(await cache.stats()).toEqual({ hits: 2, misses: 1, entries: 1 });
  });

  test("two caches see each other's sets, deletes and clears, by scope", async () => {
    const place = newPlace();
    const [a, b] = await Promise.all([open(place), open(place)]);
    await Promise.all([a.set(ENABLE, 'a', { scope: 'ann' }), b.set(ENABLE, 'b', { scope: 'bo' }), b.set(RESET, 'all')]);
    expect(await answerTo(b, REWORDED, { scope: 'ann' })).toBe('a');
    expect(await answerTo(a, REWORDED, { scope: 'bo' })).toBe('b');
    expect(await a.get(ENABLE)).toBeUndefined();
    expect([await a.delete(RESET_REWORDED), await a.delete(RESET), await b.delete(RESET)]).toEqual([
      false,
      true,
      false,
    ]);
    expect(await b.get(RESET_REWORDED)).toBeUndefined();
    await a.clear({ scope: undefined });
    await a.clear({ scope: 'bo' });
    expect([await b.get(ENABLE, { scope: 'bo' }), (await b.stats()).entries]).toEqual([undefined, 1]);
    await b.clear();
    expect([await a.get(REWORDED, { scope: 'ann' }), (await a.stats()).entries]).toEqual([undefined, 0]);
  });

  test('an entry expires, unless it was set again', async () => {
    const cache = await open({ ...newPlace(), ttl: 60_000 });
    await Promise.all([cache.set(ENABLE, 1), cache.set(RESET, 2), cache.set(RESET, 3, { ttl: Infinity })]);
    expect(await answerTo(cache, ENABLE)).toBe(1);
    later(60_001);
    expect([await cache.get(ENABLE), await cache.get(REWORDED)]).toEqual([undefined, undefined]);
    expect([await answerTo(cache, RESET), (await cache.stats()).entries]).toEqual([3, 1]);
  });

  test('past the limit the least recently used go, whoever stored them', async () => {
    const place = { ...newPlace(), maxEntries: 3, exact: true };
    const [a, b] = [await open(place), await open(place)];
    for (const prompt of ['one', 'two', 'three']) await a.set(prompt, prompt);
    await b.stats();
    await b.get('one');
    await b.set('four', 'four');
    const values = await Promise.all(['one', 'two', 'three', 'four'].map((prompt) => answerTo(a, prompt)));
    expect(values).toEqual(['one', undefined, 'three', 'four']);
  });

  test('after a change of model every entry is encoded again, once, and both models go on', async () => {
    const place = newPlace();
    const old = await open(place, { model: 'knowing-albert', verify: false });
    await Promise.all([old.set(ENABLE, 1), old.set(RESET, 2), old.set('As it is', 3, { exact: true })]);
    forgetRuns();
    const cache = await open(place);
    await old.stats();
    await open(place);
    expect(runs.embedded.toSorted()).toEqual([ENABLE, RESET]);
    expect([await answerTo(cache, REWORDED), (await cache.stats()).entries]).toEqual([1, 3]);
  });
});

test('a cache that has been away for hours catches up with a store', async () => {
  const store = new Keyv();
  const [a, b] = [await open({ store }), await open({ store })];
  await a.set(RESET, 1);
  await b.stats();
  await Promise.all([a.delete(RESET), a.set(ENABLE, 2)]);
  later(3 * 3_600_000);
  expect([await answerTo(b, REWORDED), (await b.stats()).entries]).toEqual([2, 1]);
  await a.set(RESET, 3);
  expect(await answerTo(b, RESET_REWORDED)).toBe(3);
});

describe('what hits', () => {
  test.each([
    [ENABLE, 'How do I disable dark mode?'],
    ['What is 15% of 80?', 'What is 15% of 90?'],
    ['Cancel order A-1041', 'Cancel order A-1042'],
    ['Jak mogę zmienić swoje hasło do konta?', 'Jak mogę zmienić moje hasło do konta?'],
    [`${'Lorem ipsum. '.repeat(3000)}${ENABLE}`, `${'Lorem ipsum. '.repeat(3000)}${REWORDED}`],
    ['', ' '],
  ])('only the prompt itself: %#', async (stored, other) => {
    const cache = await open();
    await cache.set(stored, 'answer');
    expect([await answerTo(cache, stored), await cache.get(other)]).toEqual(['answer', undefined]);
  });

  test.each([(chat) => chat, JSON.stringify])('only the last user message may be reworded: %#', async (written) => {
    const chat = (first, last, system = 'Be brief.') =>
      written([
        { role: 'system', content: system },
        { role: 'user', content: first },
        { role: 'assistant', content: 'In Settings.' },
        { role: 'user', content: last },
      ]);
    const cache = await open();
    await cache.set(chat(RESET, ENABLE), 'answer');
    expect(await cache.get(chat(RESET, REWORDED))).toMatchObject({ value: 'answer', prompt: chat(RESET, ENABLE) });
    for (const other of [chat(RESET_REWORDED, ENABLE), chat(RESET, ENABLE, 'Be brief!'), ENABLE]) {
      expect(await cache.get(other)).toBeUndefined();
    }
  });

  test('a picture must be the same, and a string is one user message', async () => {
    const asking = (text, ...bytes) => [
      {
        role: 'user',
        content: [
          { type: 'text', text },
          { type: 'image', image: new Uint8Array(bytes).buffer },
        ],
      },
    ];
    const cache = await open();
    await Promise.all([cache.set(asking(ENABLE, 1), 'picture'), cache.set(ENABLE, 'plain')]);
    const prompts = [asking(REWORDED, 1), asking(ENABLE, 2), [{ content: ENABLE, role: 'user' }]];
    expect(await Promise.all(prompts.map((prompt) => answerTo(cache, prompt)))).toEqual([
      'picture',
      undefined,
      'plain',
    ]);
  });

  test('each question is found behind a long shared preamble, also when all are set at once', async () => {
    const preamble = 'You are the assistant of a shop, so answer briefly and stay polite. '.repeat(20);
    const tasks = [
      'track my order',
      'pay by card',
      'return a gift',
      'buy a voucher',
      'close my account',
      'change my address',
    ];
    const cache = await open();
    await Promise.all(tasks.map((task) => cache.set(`${preamble}How do I ${task}?`, task)));
    for (const task of [tasks[0], tasks[1], tasks[5]]) {
      expect(await answerTo(cache, `${preamble}How can I ${task}?`)).toBe(task);
    }
    expect(await cache.get(`${preamble}How do I open an account?`)).toBeUndefined();
  });

  test('among the prompts of one template, a rewording finds its own number', async () => {
    const cache = await open();
    for (let order = 1000; order < 1060; order++) await cache.set(`How do I cancel order ${order}?`, order);
    expect(await answerTo(cache, 'How can I cancel order 1041?')).toBe(1041);
    expect(await cache.get('How can I cancel order 1061?')).toBeUndefined();
  });

  test("each language's model has its own vectors, and a translation is no hit", async () => {
    const [english] = await real.models();
    const multi = { ...english, id: 'multi', languages: ['en', 'de', 'fr'] };
    // Every text has one vector, and every pair is the same to this model.
    const session = async (options) => ({
      ...(await real.session(options)),
      modelFor: async ([text]) => (text.startsWith('How') ? english : multi),
      embed: async () => [new Float32Array(384).fill(1)],
      checkMany: async () => [{ score: 0.99, threshold: 0.5 }],
    });
    const cache = await open({}, {}, { ...real, session });
    await cache.set('Wie kann ich mein Passwort zurücksetzen?', 'German');
    forgetRuns();
    expect([await cache.get(RESET), runs.embedded]).toEqual([undefined, []]);
    expect(await cache.get('Comment puis-je réinitialiser mon mot de passe ?')).toBeUndefined();
    expect(await answerTo(cache, 'Wie setze ich mein Passwort zurück?')).toBe('German');
  });
});

describe('the file', () => {
  test('gives back any JSON under any prompt and scope, from a copy too', async () => {
    const [place, copy] = [newFile(), newFile()];
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom("'; --", '\0', '\ud800', '__proto__'));
    const rows = await fc.sample(fc.tuple(text, text, fc.json()), { seed: 1, numRuns: 100 });
    const cache = await open({ ...place, exact: true });
    const sets = rows.map(([prompt, scope, json], at) => cache.set(prompt, JSON.parse(json), { scope: [scope, at] }));
    await Promise.all([...sets, cache.close()]);
    await expect(cache.get('a')).rejects.toThrow('The cache is closed.');
    copyFileSync(place.path, copy.path);
    const again = await open(copy);
    for (const [at, [prompt, scope, json]] of rows.entries()) {
      expect(await again.get(prompt, { scope: [scope, at] })).toEqual({ value: JSON.parse(json), score: 1, prompt });
    }
  });

  test("waits for another process's lock without holding up the event loop", async () => {
    const place = newFile();
    const cache = await open(place);
    const other = new Database(place.path);
    other.exec('BEGIN IMMEDIATE');
    setTimeout(() => other.exec('COMMIT'), 50);
    await cache.set('a', 1, { exact: true });
    expect([other.inTransaction, await answerTo(cache, 'a')]).toEqual([false, 1]);
  });

  test.each([
    [
      'a newer format',
      /has format 2, .* Upgrade/,
      'CREATE TABLE t (a); PRAGMA application_id = 0x4b6e6f77; PRAGMA user_version = 2',
    ],
    ['another database', /is some other database/, 'CREATE TABLE customers (name)'],
    ['another file', /cannot be used: file is not a database/, undefined],
  ])('of %s is refused, and left as it was', async (_, message, sql) => {
    const place = newFile();
    if (sql) new Database(place.path).exec(sql);
    else writeFileSync(place.path, 'Notes that somebody wants to keep. '.repeat(20));
    const before = readFileSync(place.path);
    await expect(open(place)).rejects.toThrow(message);
    expect(readFileSync(place.path)).toEqual(before);
  });
});

test('bad input gets an error that names it', async () => {
  const cache = await open();
  const circle = [];
  circle.push(circle);
  for (const value of [undefined, 1n, circle, { n: Number.NaN }, new Map(), Buffer.from('a')]) {
    await expect(cache.set('a', value)).rejects.toThrow(/^value must be JSON/);
  }
  for (const prompt of [undefined, 7, [], ['a']]) await expect(cache.get(prompt)).rejects.toThrow(/^prompt must be/);
  for (const ttl of [0, '1h', Number.NaN]) await expect(cache.set('a', 1, { ttl })).rejects.toThrow(/^ttl must be/);
  await expect(open({ maxEntries: 0 })).rejects.toThrow(/^maxEntries must be/);
  await expect(open({ path: scratch })).rejects.toThrow(`The cache ${scratch} cannot be used`);
  await expect(open({ store: 'redis://' })).rejects.toThrow(/Pass a Keyv/);
  await expect(open({ store: new Map([['knowing:format', 2]]) })).rejects.toThrow(/has format 2, .* Upgrade/);
  expect((await cache.stats()).entries).toBe(0);
});

test('a write that the store refuses is not confirmed', async () => {
  const store = new Keyv();
  const cache = await open({ store });
  store.set = async () => false;
  await expect(cache.set('a', 1)).rejects.toThrow(/refused a write/);
});
