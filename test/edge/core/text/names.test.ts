import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { namesDiffer } from '../../../../edge/core/text/names.ts';

test.each([
  ['Ann cannot log in', 'Anna cannot log in'],
  ["Jon's card has expired.", "John's card has expired"],
  ['Send it to Ann Okafor', 'Send it to Ann Marie Okafor'],
  ['Book a flight to Porto', 'I need a plane ticket to Lisbon'],
  ['Ivan signed the lease', 'The lease was signed by Olga'],
  ['Ask Dr. Lee about it', 'Put the question to Dr. Li'],
  ['Restart web-a now', 'Restart web-b now'],
  ['Quarterly Report For Acme', 'Quarterly Report For Apex'],
])('%s | %s: different names', (a, b) => expect([namesDiffer(a, b), namesDiffer(b, a)]).toEqual([true, true]));

test.each([
  ['Turn on the alarm.', 'Switch on the alarm.'],
  ['Where can I pay?', 'How can I pay?'],
  ['Ivan signed the lease', 'The lease was signed by Ivan'],
  ['Send it to ann', 'Send it to Ann'],
  ["I'm locked out. Can I reset my PIN?", 'How do I reset my passcode?'],
  ['Payments keep failing', 'Transactions fail every time'],
  ['How To Reset Your Password', 'Steps For Changing A Lost Password'],
])('%s | %s: left to the model', (a, b) => expect([namesDiffer(a, b), namesDiffer(b, a)]).toEqual([false, false]));

test('no text differs from itself, and order does not matter', async () => {
  const word = fc.oneof(fc.constantFrom('Ann ', 'Tom ', 'the ', '. '), fc.string({ unit: 'binary', maxLength: 3 }));
  const text = fc.string({ unit: word });
  await fc.assert(
    fc.property(text, text, (a, b) => !namesDiffer(a, a) && namesDiffer(a, b) === namesDiffer(b, a)),
    { seed: 1 },
  );
});
