import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { literalsDiffer } from '../../../../edge/core/text/literals.ts';
import { inWords } from '../../../../training/data/generated/english.ts';

const DIFFERENT = {
  numbers: [
    ['Order 2 pizzas', 'Order 3 pizzas'],
    ['Order one pizza', 'Order two pizzas'],
    ['Order 2 pizzas', 'Order pizzas'],
    ['Set it to -5', 'Set it to 5'],
    ['It is minus five outside', 'It is five outside'],
    ['Take 0.5 mg', 'Take 5 mg'],
    ['Take 5 mg', 'Take 5 g'],
    ['Take half a tablet', 'Take one tablet'],
    ['Wait 3 days', 'Wait three weeks'],
    ['Heat to 200 degrees C', 'Heat to 200°F'],
    ['Add 5%', 'Add 5'],
    ['It is 5.00 now', 'It is 500 now'],
    ['Water it twice a day', 'Water it twice a week'],
    ['It costs $5/month', 'It costs $5/year'],
    ['It raised $5m', 'It raised $5'],
    ['Sit in 12A', 'Sit in 12C'],
    ['Send £5', 'Send 5 lb'],
    ['Refund $20', 'Refund €20'],
    ['It costs 1,000', 'It costs 1.000'],
    ['It sold two hundred', 'It sold two thousand'],
    ['Account 12345678901234567890', 'Account 12345678901234567891'],
    ['Agent 007', 'Agent 7'],
    ['Install Python 3.10', 'Install Python 3.1'],
    ['Upgrade to v1.2.3', 'Upgrade to v1.2.4'],
    ['Fix my iPhone 6s', 'Fix my iPhone 6'],
    ['Take the first exit', 'Take the second exit'],
    ['Remove the 2nd item', 'Remove 2 items'],
    ['Who was Henry VII?', 'Who was Henry VIII?'],
    ['Take it once a day', 'Take it twice a day'],
    ['What is x²?', 'What is x2?'],
    ['What is 10³?', 'What is 103?'],
    ['我要3个苹果', '我要5个苹果'],
  ],
  'dates and times': [
    ['Book it for March 5', 'Book it for April 5'],
    ['Due 2025-03-04', 'Due 2025-04-03'],
    ['Due 03/04/2025', 'Due 04/03/2025'],
    ['Come on Monday', 'Come on Tuesday'],
    ['Leave in May', 'Leave in March'],
    ['Is it open today?', 'Is it open tomorrow?'],
    ['Call at 3 pm', 'Call at 3 am'],
    ['Call at 3:15', 'Call at 3:50'],
  ],
  identifiers: [
    ['Pay INV-1041', 'Pay INV-1042'],
    ['Pay INV-1041', 'Pay ORD-1041'],
    ['Open gate B12', 'Open gate C12'],
    ['Sort by user_id', 'Sort by order_id'],
    ['Where is getUser called?', 'Where is getuser called?'],
    ['Why do I get a KeyError?', 'Why do I get a TypeError?'],
    ['Write to ann@example.com', 'Write to anne@example.com'],
    ['Open https://example.com/a?b=1', 'Open https://example.com/A?b=1'],
    ['Revert 3fa9c1e', 'Revert 3fa9c1f'],
    ['Revert a9c1e77', 'Revert A9C1E77'],
    ['Teach me C++', 'Teach me C#'],
  ],
  'flags and paths': [
    ['What does grep -v do?', 'What does grep -V do?'],
    ['Push with --force', 'Push with --force-with-lease'],
    ['Delete /var/log', 'Delete /var/lib'],
    ['Look in src/app', 'Look in src/lib'],
    ['Open C:\\Users\\a', 'Open D:\\Users\\a'],
    ['Edit Config.yaml', 'Edit config.yaml'],
    ['Show me .env', 'Show me .envrc'],
  ],
  code: [
    ['if x:\n    a()\n    b()', 'if x:\n    a()\nb()'],
    [
      'Explain this:\nfor row in rows:\n  total += row\n  print(total)',
      'Explain this:\nfor row in rows:\n  total += row\nprint(total)',
    ],
    ['server:\n  port: on\n  debug: on', 'server:\n  port: on\ndebug: on'],
    ['```\nfoo\n  bar\n```', '```\nfoo\nbar\n```'],
    ['total = a + b', 'total = a - b'],
    ['count = Count', 'count = count'],
    ['When is a < b true?', 'When is a <= b true?'],
    ['When is a && b true?', 'When is a || b true?'],
    ['What is 6 * 3?', 'What is 6 / 3?'],
    ['What does max(a, b) give?', 'What does min(a, b) give?'],
    ['What does `Map` do?', 'What does `map` do?'],
    ['What does `ls` do?', 'What does ls -a do?'],
    ['rm -rf /tmp', 'rm -rf / tmp'],
    ['while busy\n  spin\n  log\nend', 'while busy\n  spin\nlog\nend'],
    ['git stash pop', 'git stash drop'],
    ['print("the end")', 'print("The end")'],
    ['SELECT name FROM users', 'SELECT email FROM users'],
  ],
  roles: [
    ['Raise it from 3 to 5', 'Raise it from 5 to 3'],
    ['Change it from 3 to 5', 'Change it to 3 from 5'],
    ['Go from one to two', 'Go from two to one'],
    ['cp a.txt b.txt', 'cp b.txt a.txt'],
    ['Copy a.txt to b.txt', 'Copy b.txt to a.txt'],
    ['I have 2 cats and 3 dogs', 'I have 3 cats and 2 dogs'],
    ['I have 2 cats and 3 dogs', 'I have 2 dogs and 3 cats'],
    ['Send $5 to Ann and $10 to Bob', 'Send $10 to Ann and $5 to Bob'],
    ['Is 3 greater than 5?', 'Is 5 greater than 3?'],
    ['Plot (3, 5)', 'Plot (5, 3)'],
    ['Move it from Monday to Friday', 'Move it from Friday to Monday'],
    ['Convert 5 km to miles', 'Convert 5 miles to km'],
  ],
};

const ALIKE = {
  numbers: [
    ['Order two pizzas', 'Get me 2 pizzas'],
    ['Two pizzas, please', '2 pizzas please!'],
    ['Order one pizza', 'Order 1 pizza'],
    ['Rate it 3.0', 'Rate it 3'],
    ['It has 1,000 seats', 'It has one thousand seats'],
    ['It has 1000 seats', 'It has a thousand seats'],
    ['Room for 2,305', 'Room for two thousand three hundred and five'],
    ['Twenty-one people came', '21 people came'],
    ['It made 1.5 million', 'It made 1,500,000'],
    ['Wait two and a half hours', 'Wait 2.5 hrs'],
    ['It is -5 outside', 'It is minus five outside'],
    ['Refund $20.00', 'Refund twenty dollars'],
    ['It costs $5/month', 'It costs 5 dollars a month'],
    ['It costs £5', 'It costs five pounds'],
    ['Buy 5 $10 cards', 'Buy five 10 dollar cards'],
    ['It is a 4x zoom', 'It is a 4 x zoom'],
    ['Add 5%', 'Add five per cent'],
    ['It weighs 5kg', 'It weighs five kilograms'],
    ['My 10-year-old is ill', 'My child, who is ten, is ill'],
    ['Allow 3-5 days', 'Allow three to five days'],
    ['Go to the 3rd floor', 'Go to the third floor'],
    ['Go to the 5th floor', 'Go to floor 5'],
    ['Take it twice a day', 'Take it 2 times a day'],
    ['Is COVID-19 over?', 'Has covid 19 ended?'],
    ['Order ２ pizzas', 'Order 2\u200b pizzas'],
  ],
  'dates and times': [
    ['Due March 5, 2025', 'Due on the 5th of March 2025'],
    ['Due 2025-03-05', 'Due 5 Mar 2025'],
    ['Call at 3pm', 'Call at 3:00 P.M.'],
    ['Call at 15:00', 'Call at three pm'],
    ['Call at 5.00 pm', 'Call at 5 pm'],
    ['Lunch is at noon', 'Lunch is at 12 pm'],
  ],
  idioms: [
    ['Which one is cheaper?', 'Which is cheaper?'],
    ['How does one apply?', 'How do I apply?'],
    ['No one came', 'Nobody came'],
    ['They help one another', 'They help each other'],
    ['First, wait a second', 'Begin by waiting a moment'],
    ['Once it boils, stir', 'Stir when it boils'],
    ['Version 5 may crash', 'Version 5 might crash'],
  ],
  prose: [
    ['how do i reset my password', 'How do I reset my password?'],
    ['  Reset   my\npassword ', 'Reset my password.'],
    ['A well-known e-mail app', 'A well known email app'],
    ['Use YouTube on an iPhone', 'use youtube on an iphone'],
    ['Bring his/her ticket, e.g. a printout', 'Bring their ticket, such as a printout'],
    ['Is it sold in the U.S.?', 'Is it sold in America?'],
    ["It's *really* late - sorry", 'It’s very late — sorry'],
    ['docker vs podman', 'Compare Docker and Podman'],
    ['Attach the file(s)', 'Attach the files'],
    ['The constructor is slow', 'The builder is slow'],
  ],
  'identifiers and code': [
    ['Where is INV-1041?', 'Find "INV-1041".'],
    ['Mail ann@example.com.', 'Write to (ann@Example.com)'],
    ['Sort by `user_id`', 'Order them by user_id'],
    ['What does `git stash` do?', 'Explain git stash.'],
    ['What is 2+2?', 'How much is 2 + 2'],
    ['Fix this:\n```py\nif x:\n  y()\n```', 'What is wrong here?\r\nif x:  \r\n  y()\r\n'],
  ],
  order: [
    ['Raise it from 3 to 5', 'Raise it to 5 from 3'],
    ['I have 2 cats and 3 dogs', 'I have 3 dogs and 2 cats'],
    ['Send $5 to Ann and $10 to Bob', 'Send $10 to Bob and $5 to Ann'],
    ['On Monday at 5 pm, pay INV-1041', 'Pay INV-1041 at 5 pm on Monday'],
    ['Delete a.txt and b.txt', 'Delete b.txt and a.txt'],
    ['Compare Python 2 and Python 3', 'Compare Python 3 and Python 2'],
    ['Copy a.txt to b.txt', 'To b.txt, copy a.txt'],
    ['Book 2 rooms for 3 nights', 'For 3 nights, book 2 rooms'],
  ],
};

describe.each([
  ['differ', DIFFERENT, true],
  ['agree', ALIKE, false],
])('texts that %s', (_, table, expected) => {
  describe.each(Object.entries(table))('%s', (_, pairs) => {
    test.each(pairs)('%j and %j', (a, b) => {
      expect([literalsDiffer(a, b), literalsDiffer(b, a)]).toEqual([expected, expected]);
    });
  });
});

const SEEDED = { seed: 1, numRuns: 500 };
const WORDS = `1 2 2nd one two first and or , . from to 5kg $3 may March pm a.txt -v user_id \` \`\`\` = x cats
  half point hundred constructor __proto__ B12`.split(/\s+/);
const words = fc.array(fc.constantFrom(...WORDS, '\n', '\n  '), { maxLength: 10 });

test('swapping the texts changes nothing, even when they hold the same words', async () => {
  const related = words.chain((all) =>
    fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: Math.max(0, all.length - 1) })),
  );
  const property = fc.property(related, (lists) => {
    const [a, b] = lists.map((list) => list.join(' '));
    return literalsDiffer(a, b) === literalsDiffer(b, a);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 3000 });
});

test('any text agrees with itself and a trailing space', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string(),
    words.map((list) => list.join(' ')),
  );
  await fc.assert(
    fc.property(text, (a) => !literalsDiffer(a, `${a} `)),
    SEEDED,
  );
});

test('a number in words equals its digits and no other number', async () => {
  const below100 = fc.integer({ min: 1, max: 99 });
  const property = fc.property(below100, fc.integer({ min: 1, max: 9 }), below100, (thousands, hundreds, rest) => {
    const spelled = `Ship ${inWords(thousands)} thousand ${inWords(hundreds)} hundred and ${inWords(rest)} crates`;
    const value = thousands * 1000 + hundreds * 100 + rest;
    expect(literalsDiffer(spelled, `Ship ${value.toLocaleString('en')} crates`)).toBe(false);
    expect(literalsDiffer(spelled, `Ship ${value + 1} crates`)).toBe(true);
  });
  await fc.assert(property, SEEDED);
});

test.each(['a', '1', '1 ', '1,', 'one ', '.', '(', 'a(', '`', ' ', '\n', 'a:\n ', 'a = ', '-', '1 and ', '"', '😀'])(
  'a difference is found after the longest run of %j',
  (unit) => {
    const run = unit.repeat(31_980 / unit.length);
    expect(literalsDiffer(`${run} pay 7`, `${run} pay 8`)).toBe(true);
  },
);
