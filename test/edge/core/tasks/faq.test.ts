import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../../edge/core/random.ts';
import { entryOf } from '../../../../edge/core/tasks/entries.ts';
import { fitClassifier, pointOf, signalsOf, solve } from '../../../../edge/core/tasks/faq/classifier.ts';
import { load } from '../../../../edge/library/library.ts';

const knowing = await load({ threads: 1, threshold: 0.99, strict: true });
const entriesOf = (wordings) =>
  Object.entries(wordings).flatMap(([intent, texts]) => [texts].flat().map((text) => ({ text, intent })));
const intentsIn = async (faq, messages) => Promise.all(messages.map(async (text) => (await faq.match(text)).intent));

const SHOP = {
  delivery: ['Where is my order?', 'My parcel has not arrived', 'Can I track my package?', 'Status of order 1041'],
  returns: ['How do I return an item?', 'I want to send this back', 'Can I get a refund?'],
  login: 'How do I log in?',
  abroad: 'Do you ship abroad?',
  alerts: 'How do I turn on order alerts?',
};
const shop = await knowing.faq(entriesOf(SHOP));

describe('an FAQ', () => {
  test.each([
    ['parcel still not here', 'delivery'],
    ['what is the status of order 77310', 'delivery'],
    ['wher is my ordr', 'delivery'],
    ['Hi there,\nthe shoes are too small, how can I send them back?\n\nThanks,\nAnna', 'returns'],
    ['refund', 'returns'],
    ["I can't log in", 'login'],
    ['do you deliver internationally', 'abroad'],
    ['enable alerts for my orders', 'alerts'],
    ['How do I turn off order alerts?', null],
    ['How do I log out?', null],
    ['hello', null],
    ['ok thanks', null],
    ['Are you hiring?', null],
    ['?', null],
  ])('takes %j for %s', async (text, intent) => expect((await shop.match(text)).intent).toBe(intent));

  test('suggests distinct intents, best first, whether or not it answers', async () => {
    for (const text of ['parcel still not here', 'The soup needs salt.']) {
      const { suggestions, confidence } = await shop.match(text, { topN: 10 });
      const confidences = suggestions.map((one) => one.confidence);
      expect(suggestions.map(({ intent }) => intent).sort()).toEqual(Object.keys(SHOP).sort());
      expect(confidences).toEqual([confidence, ...confidences.slice(1)].sort((a, b) => b - a));
      expect(confidences.reduce((sum, one) => sum + one)).toBeLessThan(1);
    }
    const { suggestions } = await shop.match('my parcel never arrived');
    expect(suggestions).toMatchObject([{ intent: 'delivery', text: 'My parcel has not arrived' }, {}, {}]);
  });

  test('stops a reversal by its verifier, and picks the right one of two opposites', async () => {
    const [on, off] = ['please switch the order alerts on', 'please switch the order alerts off'];
    expect((await shop.match(off, { verify: false })).intent).toBe('alerts');
    expect(await shop.match(off)).toMatchObject({ intent: null });
    const both = await knowing.faq(entriesOf({ ...SHOP, silence: 'How do I turn off order alerts?' }));
    expect(await intentsIn(both, [on, off, 'disable order alerts'])).toEqual(['alerts', 'silence', 'silence']);
  });

  test('takes another value of a slot for the same intent, and still stops its opposite', async () => {
    const rooms = ['kitchen', 'bedroom', 'garage'].map((room) => `Turn on the ${room} lights`);
    const faq = await knowing.faq(entriesOf({ ...SHOP, lights: rooms }));
    const messages = ['Turn on the bathroom lights', 'Turn off the bathroom lights', 'Turn off the kitchen lights'];
    expect(await intentsIn(faq, messages)).toEqual(['lights', null, null]);
  });

  test('works with one entry, and with two', async () => {
    const messages = ['I forgot my password', 'What time do you open on Sunday?', 'Do you sell gift cards?'];
    const entries = entriesOf({ ['__proto__']: 'How do I reset my password?', hours: 'What are your opening hours?' });
    expect(await intentsIn(await knowing.faq(entries.slice(0, 1)), messages)).toEqual(['__proto__', null, null]);
    expect(await intentsIn(await knowing.faq(entries), messages)).toEqual(['__proto__', 'hours', null]);
  });

  test('tells look-alike entries apart by their own words, and fifty wordings do not drown one', async () => {
    const codes = Array.from({ length: 60 }, (_, at) => `E${1000 + 37 * at}`);
    const things = 'shoes coat lamp desk kettle phone book rug watch bike'.split(' ');
    const frames = ['Where is my X?', 'X not delivered', 'When will the X come?', 'Track my X order', 'My X is late'];
    const faq = await knowing.faq(
      entriesOf({
        ...Object.fromEntries(codes.map((code) => [code, `What does error ${code} mean?`])),
        delivery: things.flatMap((thing) => frames.map((frame) => frame.replace('X', thing))),
        cancel: 'How do I cancel my order?',
      }),
    );
    const messages = [
      'what does error e1074 mean',
      'meaning of error E2110',
      'cancel my order please',
      'my hat is late',
    ];
    expect(await intentsIn(faq, messages)).toEqual(['E1074', 'E2110', 'cancel', 'delivery']);
  });

  test("has a threshold of its own, which a call's replaces", async () => {
    const wary = await knowing.faq(entriesOf(SHOP), { threshold: 1 });
    expect(await wary.match('parcel still not here')).toMatchObject({ intent: null, threshold: 1 });
    expect((await wary.match('hello', { threshold: 0 })).intent).not.toBeNull();
  });

  test('reads a glossary, and warns of a language that it does not read', async () => {
    const glossary = [{ term: 'paid time off', aliases: ['ZPT'] }];
    const faq = await knowing.faq(entriesOf({ ...SHOP, leave: 'Who approves paid time off?' }), { glossary });
    expect((await faq.match('ZPT approval')).intent).toBe('leave');
    expect((await faq.match('Πού είναι η παραγγελία μου;')).warnings).toContain('unsupported_language');
  });

  test('refuses bad input by name, and stops when aborted', async () => {
    await expect(knowing.faq([])).rejects.toThrow(/at least one/);
    await expect(knowing.faq([{ text: 'a', intent: 'b' }, null])).rejects.toThrow(/^entries\[1\]\.text/);
    await expect(knowing.faq([{ text: 'a', answer: 'b' }])).rejects.toThrow(/^entries\[0\]\.intent/);
    await expect(shop.match(' ')).rejects.toThrow(/^text is empty/);
    await expect(shop.match('a', { topN: 11 })).rejects.toThrow(/^topN/);
    await expect(shop.match('a', { threshold: 2 })).rejects.toThrow(/^threshold/);
    await expect(shop.match('a', { signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
  });
});

test('the classifier gives finite signals for any texts, repeats and clashes included', () => {
  const text = fc.oneof(fc.string({ unit: 'grapheme', maxLength: 12 }), fc.constantFrom('a', 'A?', '订单'));
  const point = (text) => {
    const random = seededRandom(text.length);
    return pointOf(
      text,
      entryOf(
        0,
        text,
        Int8Array.from({ length: 8 }, () => 250 * random() - 125),
      ),
    );
  };
  const rows = fc.array(fc.record({ text, intent: fc.constantFrom('a', 'b', 'c') }), { minLength: 1, maxLength: 70 });
  fc.assert(
    fc.property(rows, text, (rows, message) => {
      const classifier = fitClassifier(rows.map((row) => ({ ...row, ...point(row.text) })));
      const { candidates, none } = signalsOf(classifier, point(message));
      const values = [none, ...candidates.map(({ signals }) => signals)].flatMap(Object.values);
      expect(values.filter((value) => !Number.isFinite(value))).toEqual([]);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('solve undoes a product', () => {
  const x = solve([[4], [2, 5], [1, 3, 6]], [3, 1, 13]);
  expect(x.map((value) => Number(value.toFixed(9)))).toEqual([1, -2, 3]);
});
