import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../../edge/core/random.ts';
import { cleanText } from '../../../../edge/core/text/clean.ts';
import { findSaid, readMessage } from '../../../../edge/core/text/said.ts';
import { DRESSINGS, dress } from '../../../../training/data/dressings.ts';
import { loadSet } from '../../../../training/data/sets.ts';

const saidIn = (text, ignore) => cleanText(readMessage(text, ignore).text);
const said = (a, b) => findSaid(readMessage(a), readMessage(b));
const textsOf = (a, b) => said(a, b).texts.map(cleanText);
const chat = (...turns) => JSON.stringify(turns.map(([role, content]) => ({ role, content })));

const ASK = 'My badge stopped working.';
const NOTICE =
  'This e-mail and its attachments are confidential. If you are not the intended recipient, delete it. We accept no liability.';

describe('one message', () => {
  test.each([
    `Dear support team,\n\n${ASK}`,
    `Hi there, hope you had a good weekend! ${ASK}`,
    `Good morning Sam - ${ASK}`,
    `Hello, team! ${ASK}`,
    `Dear Mr. Novak:\r\n${ASK}`,
    `Morning all,\n${ASK}`,
    `hey guys ${ASK}`,
    `Hi Sam Lee,\nSorry to bother you, but ${ASK}`,
    `To whom it may concern,\nI hope this message finds you well.\n${ASK}`,
    `Hi 👋 ${ASK} Thanks! 🙏`,
    `${ASK} Thanks so much, Office Manager, Example Ltd`,
    `${ASK} Thanks Sam`,
    `${ASK} Any help would be greatly appreciated. Cheers, Jo`,
    `${ASK}\n\nKind regards,\nDr. Ana Ruiz\nHead of Sales | Example Inc.\nT: +1 (555) 010-0199 ext. 12\nwww.example.com`,
    `${ASK}\n\nBest,\nJo (she/her)\nExample Trading\n12 Sample Street, Leeds LS1 4AB\njo@example.com`,
    `${ASK}\nThanks & Regards\nDev\nMobile: 07700 900123`,
    `${ASK}\n-- \nJo Okafor\n555-010-0199`,
    `${ASK}\n\nJo Okafor\nSenior Analyst\nExample Ltd`,
    `${ASK}\n\n- Sam`,
    `${ASK} -- Sam, Accounts Payable`,
    `Team,\n\n${ASK}\n\nHave a good day,\nJo\nFront Desk\nBuilding 4, Room 210\nOpen Mon-Fri 9am-5pm`,
    `Hello and good morning, I was hoping you could help. ${ASK}\n\nWith best regards,\nOmar\nIT Support`,
    `${ASK}\n\nSent from my Samsung Galaxy smartphone.`,
    `${ASK} Let me know if you need anything else.\n\nRegards,\nSam\n\n${NOTICE}`,
    `${ASK}\n\nOn 3 March, Sam <sam@example.com> wrote:\n> Is all well?\n> Sam`,
    `${ASK}\nThanks,\nJo\n\n-----Original Message-----\nFrom: Sam\nIs all well?`,
    `🚨 ${ASK} 😩😩`,
    `${ASK} :-(`,
    `${ASK} :pray:`,
    `${ASK} 🤷🏽‍♀️`,
    `[2025-03-05 10:14:07,123] ${ASK}`,
    `Mar  5 10:14:07 ${ASK} (trace_id=4bf92f3577b34da6)`,
    `${ASK}\nX-Request-ID: 0c1d5e7a-93b2-4f6e-8a11-52d0c7e9b3f4`,
    chat(['user', `Hi, ${ASK}`]),
    JSON.stringify({ role: 'user', content: [{ type: 'text', text: ASK }] }, null, 2),
    JSON.stringify({ model: 'small', messages: [{ content: ASK, role: 'user' }] }),
  ])('%j says only its request, in any case', (text) => {
    expect(saidIn(text)).toBe(ASK);
    if (!text.startsWith('{\n')) expect(saidIn(text.toUpperCase())).toBe(ASK.toUpperCase());
    expect(saidIn(text.toLowerCase())).toBe(ASK.toLowerCase());
  });

  test.each([
    'Hello world program in C',
    'Hello, world in Rust',
    'Hi-fi speakers keep cutting out',
    'Morning sickness, what helps?',
    'Morning, afternoon or evening?',
    'Good morning, Sam',
    'Hello is a greeting',
    'Thanks, the update fixed it',
    'Thanks for the refund. The card is still blocked.',
    'I hope you can fix my printer. It is jammed.',
    'Best laptop for students',
    'Rank these as good, better, best',
    "Translate 'kind regards'",
    'Translate kind regards',
    'How do you say thank you',
    'Write a note of thanks',
    'Which is more formal: cheers, regards',
    'It works now, thanks to the patch',
    'Do I want the upgrade? No thanks',
    'Was the photo sent from my phone',
    'Translate into French: Hello Ann, see you at noon. Best wishes, Bob',
    'Add this contact.\n\nJo Okafor\nSenior Analyst',
    'Ship it home.\n\nJo Okafor\n12 Sample Street',
    'Which is bigger?\nRed team\nBlue team',
    'Buy these.\n- milk\n- eggs',
    'Yes, please do.\n\nOn 3 March, Sam wrote:\n> Shall I cancel?',
    'Is this true? This email is confidential, it says, so may I forward it?',
    'Cancel order 7f3a9c21',
    'Approve request id 12',
    '2025-03-05T10:14:07Z in Unix time',
    'The job failed at 10:14:07',
    'What does `:)` match?',
    '{"role": "admin", "name": "Sam"}',
    'Hi',
    'Thanks!',
    'Bye',
  ])('%j is left whole', (text) => expect(readMessage(text).text).toBe(text));

  test.each([
    [`${ASK}\n\nThanks,\nSam\n\nP.S. Please also close my account.`, `${ASK} P.S. Please also close my account.`],
    [`${ASK} Thanks, Sam. PS send a spare`, `${ASK} PS send a spare`],
    [`${ASK}\nThanks,\nSam\nOrder 1041`, `${ASK} Order 1041`],
    ['Call me on this number. Thanks! 555 010 0199', 'Call me on this number. 555 010 0199'],
    ['Use my new number.\nThanks,\nSam\n555-010-0199', 'Use my new number. 555-010-0199'],
    [`${ASK}\nThanks,\nSam\n\nTypeError at line 4`, `${ASK} TypeError at line 4`],
    ['Hi Sam,\nThanks for your reply.\nScanner jam', 'Scanner jam'],
    ['hi how do i log in thanks', 'how do i log in'],
    ['where is my order, thank you', 'where is my order'],
    ['I want 🍕', 'I want pizza'],
    ['I ❤️ this app', 'I love this app'],
    ['My 💻 is broken', 'My laptop is broken'],
    ['My pizza 🍕 is cold', 'My pizza is cold'],
    ['Rating: ⭐⭐⭐', 'Rating: 3 star'],
    ['Tell me where my order is 🙂', 'Tell me where my order is'],
    ['👍🏽', 'good'],
    [chat(['system', 'Be brief.'], ['user', 'Why?']), 'system: Be brief. user: Why?'],
  ])('%j says %j', (text, expected) => expect(saidIn(text)).toBe(expected));

  test.each([
    ['ids', 'Login failed for session 9f8e7d6c', 'Login failed for'],
    ['ids', 'Job 0c1d5e7a-93b2-4f6e-8a11-52d0c7e9b3f4 crashed', 'Job crashed'],
    ['ids', 'Build failed (3fa9c1e).', 'Build failed.'],
    ['ids', 'Cancel order #7f3a9c21 and invoice 20250305', 'Cancel order #7f3a9c21 and invoice 20250305'],
    ['ids', 'It failed at 10:14:07', 'It failed at 10:14:07'],
    ['timestamps', 'It failed at 2025-03-05 10:14:07 UTC, twice', 'It failed, twice'],
    ['timestamps', 'Disk full ts=1741169647', 'Disk full'],
    ['timestamps', 'Book it for 5 March at 3 pm', 'Book it for 5 March at 3 pm'],
  ])('ignoring %s, %j says %j', (kind, text, expected) => expect(saidIn(text, [kind])).toBe(expected));
});

describe('a pair', () => {
  const STORY = 'The desk came in two boxes. The frame was easy to build. The top has a scratch. ';
  const words = (count, stem) => Array.from({ length: count }, (_, at) => stem + at).join(' ');

  test.each([
    [`${STORY}Send a new top.`, `${STORY}Close my account.`, ['Send a new top.', 'Close my account.']],
    [`login\n\n${STORY}`, `password\n\n${STORY.toUpperCase()}`, ['login', 'password']],
    [
      `${STORY}I paid. ${STORY}Call me. ${STORY}`,
      `${STORY}I left. ${STORY}Mail me. ${STORY}`,
      ['I paid. Call me.', 'I left. Mail me.'],
    ],
    [`${STORY}\nHi Sam, I paid.`, `${STORY}\nI left.`, ['I paid.', 'I left.']],
    [STORY, `${STORY}Refund me.`, ['The top has a scratch.', 'The top has a scratch. Refund me.']],
    [
      `${STORY}Replace it.`,
      `${STORY}Replace the top.`,
      ['The top has a scratch. Replace it.', 'The top has a scratch. Replace the top.'],
    ],
    [`${STORY}Is it paid? Yes.`, `${STORY}Is it paid? It is.`, ['Is it paid? Yes.', 'Is it paid? It is.']],
    [`Stop it. ${STORY}Start it.`, `Start it. ${STORY}Stop it.`, ['Stop it. Start it.', 'Start it. Stop it.']],
    ['Error: the disk is full', 'Error: no space is left', ['Error: the disk is full', 'Error: no space is left']],
    ['Ask Dr. Lee today', 'Ask Dr. Li today', ['Ask Dr. Lee today', 'Ask Dr. Li today']],
    ['我买了一张桌子。请退款。', '我买了一张桌子。请换货。', ['请退款。', '请换货。']],
    [chat(['system', STORY], ['user', 'Why?']), chat(['system', STORY], ['user', 'When?']), ['Why?', 'When?']],
  ])('sets aside what both share (%#)', (a, b, expected) => expect(textsOf(a, b)).toEqual(expected));

  test('each difference in one very long sentence is read with the words around it', () => {
    const sentence = (first, second) => `${words(500, 'a')} ${first} ${words(500, 'b')} ${second} ${words(500, 'c')}`;
    const [a, b] = textsOf(sentence('open', 'up'), sentence('close', 'down'));
    expect(a).toMatch(/^a488 .* a499 open b0 .* b11 b488 .* b499 up c0 .* c11$/);
    expect(b).toBe(a.replace('open', 'close').replace('up', 'down'));
  });

  test.each([
    ['👍', '👎'],
    ['The new design 👍', 'That new design 👎🏽'],
    ['Build ✅', 'Build ❌'],
    ['✅ tests\n❌ lint', '❌ tests\n✅ lint'],
    ['I want 🍕', 'I would like 🍔'],
    ['Tonight we are craving 🍕', 'We crave 🍣 tonight'],
    ['What shall I cook? 🍕', 'What shall I cook? 🍔'],
    ['Got the update 😀', 'Got the update 😡'],
    ['Got the update :)', 'Got the update :('],
    ['Ship it to 🇫🇷', 'Ship it to 🇩🇪'],
    ['Great stay ⭐⭐⭐⭐⭐', 'Great stay ⭐'],
    [chat(['user', 'Stop.'], ['assistant', 'Go.']), chat(['assistant', 'Stop.'], ['user', 'Go.'])],
  ])('%j and %j conflict', (a, b) => expect([said(a, b).conflict, said(b, a).conflict]).toEqual([true, true]));

  test.each([
    ['It works 🙂', 'It works 🙏'],
    ['It works 👍', 'It works ✅'],
    ['Where is my order? 📦', 'Where is my order? 🚚'],
    ['Hi! 🙂 My order is late', 'My order has not come 😡'],
    ['I want 🍕', 'I want pizza 🙂'],
  ])('%j and %j do not', (a, b) => expect(said(a, b).conflict).toBe(false));

  test.each(DRESSINGS)('%s leaves what the pairs of the suite say', async (kind) => {
    const random = seededRandom(1);
    function plainly({ text_a, text_b }) {
      const [a, b] = textsOf(text_a, text_b).map((text) => text.toLowerCase().replace(/\.$/, ''));
      return a === b ? 'the same' : `${a}\n${b}`;
    }
    const pairs = await loadSet('suite', 'test');
    const changed = pairs.filter((pair) => plainly(pair) !== plainly(dress(pair, kind, random)));
    expect(changed.length / pairs.length).toBeLessThan(0.01);
  });
});

describe('any text', () => {
  const PIECES = [
    'Hi',
    'Thanks',
    'Sam',
    'Best',
    'I paid',
    'It is late',
    'Stop it',
    ', ',
    '. ',
    '? ',
    ' ',
    '\n',
    '\n\n',
    '--',
    ': ',
    '🙂',
    '🍕',
    '👎',
    ':)',
    '`',
    '\u200b',
    'request id 7f3a9c21',
  ];
  const text = fc.string({
    unit: fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...PIECES) }, fc.string({ unit: 'binary', maxLength: 2 })),
    maxLength: 14,
    size: 'max',
  });
  const pair = fc
    .tuple(text, text, text, text)
    .map(([start, a, b, end]) => [start + a + end, start + b + end])
    .filter((texts) => texts.every((one) => cleanText(one) !== ''));
  const SEEDED = { seed: 1, numRuns: 1000 };

  test('never says nothing, and swapping two swaps what they say', async () => {
    const property = fc.property(pair, ([a, b]) => {
      const { texts, conflict } = said(a, b);
      expect(texts.map(cleanText)).not.toContain('');
      expect(said(b, a)).toEqual({ texts: texts.toReversed(), conflict });
    });
    await fc.assert(property, SEEDED);
  });

  test('a message that was undressed has nothing more to lose', async () => {
    const random = seededRandom(2);
    for (const plain of (await loadSet('suite', 'test')).slice(0, 200)) {
      const once = readMessage(
        ['greeting', 'signature', 'emoji'].reduce((pair, kind) => dress(pair, kind, random), plain).text_a,
      );
      expect(readMessage(once.text).text).toBe(once.text);
    }
  });

  test.each([' ', '\n', '. ', '—', 'Hi, ', 'Thanks.\nSam\n', '👍🏽', '`', '[', '{"role":', '10:14:07 ', 'request id '])(
    'a difference is found after the longest run of %j',
    (unit) => {
      const run = unit.repeat(31_900 / unit.length);
      expect(textsOf(`${run} open it now`, `${run} close it now`)).toEqual([
        expect.stringMatching(/open it now$/),
        expect.stringMatching(/close it now$/),
      ]);
    },
  );

  test('says the same in capitals', async () => {
    const ascii = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 14, size: 'max' });
    await fc.assert(
      fc.property(ascii, (one) => saidIn(one.toUpperCase()).toLowerCase() === saidIn(one).toLowerCase()),
      SEEDED,
    );
  });
});
