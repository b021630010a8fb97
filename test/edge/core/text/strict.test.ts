import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readExactly } from '../../../../edge/core/text/said.ts';
import { strictlyDiffer } from '../../../../edge/core/text/strict.ts';
import { createMemo } from '../../../../edge/core/work.ts';

const { vocab } = JSON.parse(readFileSync('artifacts/models/knowing-bert/tokenizer.json', 'utf8')).model;
const differ = (a, b, ignore) =>
  strictlyDiffer(readExactly(a, ignore), readExactly(b, ignore), (word) => Object.hasOwn(vocab, word), createMemo());
const request = (content, fields) => JSON.stringify({ ...fields, messages: [{ role: 'user', content }] });
const call = (city) => JSON.stringify([{ role: 'assistant', content: null, tool_calls: [{ name: 'weather', city }] }]);

const DIFFERENT = {
  accounts: [
    ['Unlock the account of kbrown', 'Unlock the account of kbrowne'],
    ['mjones cannot log in', 'kpatel is unable to sign in'],
    ['Give asmith the report', 'Send the report to bsmith'],
    ['Remove user alice', 'Remove user alina'],
    ["Reset jon's password", "Reset john's password"],
    ['My username is bluefox', 'My username is bluebox'],
    ['Reset the password for okafor', 'Reset the password for okafur'],
    ['okafor is locked out', 'okafur is locked out'],
    ['Send it to tomh', 'Send it to tomk'],
    ['I logged in as admin', 'I logged in as root'],
    ['Unlock jsmith', 'Unlock smith'],
    ['UNLOCK THE ACCOUNT OF JSMITH', 'Unlock the account of jsmyth'],
    ['Follow @ann_lee', 'Follow @anne_lee'],
  ],
  operators: [
    ['What is 9 times 4?', 'What is 9 plus 4?'],
    ['Find the sum of 2 and 5', 'Find the product of 2 and 5'],
    ['What is nine minus four?', 'What is nine divided by four?'],
    ['What is 9 divided by 4?', 'What is 4 divided by 9?'],
    ['Subtract 4 from 9', 'What is 4 minus 9?'],
    ['What is 9 times 4?', 'What is 9 + 4?'],
    ['What is 2 plus 3 times 4?', 'What is 2 times 3 plus 4?'],
    ['What is 5 squared?', 'What is 5 cubed?'],
    ['Simplify x plus y', 'Simplify x times y'],
    ['Add 3 and 4', 'Multiply 3 by 4'],
  ],
  case: [
    ['My password is Tiger', 'My password is tiger'],
    ['Sort by user_id', 'SORT BY USER_ID'],
    ['git stash pop', 'GIT STASH POP'],
    ['What does grep -v do?', 'WHAT DOES GREP -V DO?'],
    ['SELECT NAME FROM USERS', 'SELECT EMAIL FROM USERS'],
    ['WHO WAS HENRY VII?', 'WHO WAS HENRY VIII?'],
    ['Edit Config.yaml. Then restart it.', 'Edit config.yaml. Then reboot it.'],
    ['ORDER 2 PIZZAS', 'Order 3 pizzas'],
  ],
  messages: [
    [request('Why?', { model: 'small' }), request('Why?', { model: 'large' })],
    [request('Why?', { temperature: 0 }), 'Why?'],
    [request('Order 2 pizzas'), request('Order 3 pizzas')],
    [request('if x:\n  a()\n  b()'), request('if x:\n  a()\nb()')],
    ['{"role":"user","content":"Why?"}', '{"role":"system","content":"Why?"}'],
    ['Run:\n```\nsend(a)\nThanks,\nAnn\n```', 'Run:\n```\nsend(a)\nThanks,\nBob\n```'],
    ['print("done 🙂")', 'print("done")'],
    [call('Oslo'), call('Rome')],
    ['Cancel order 7f3a9c21', 'Cancel order b82e41d0'],
    ['It failed at 2025-03-05T10:14:07Z', 'It failed at 2025-03-05T10:19:42Z'],
    ['Cancel it.\nThanks,\nSam\nOrder 1041', 'Cancel it.\nThanks,\nSam\nOrder 1042'],
  ],
};

const ALIKE = {
  accounts: [
    ['Reset my pasword', 'Reset my password'],
    ['Reset my pasword', 'Reset my passwrd'],
    ['I wnat to close my acount', 'I want to close my account'],
    ['Unlock the account of jsmith', "Please unlock JSmith's account"],
    ['Where is the user guide?', 'Where is the user manual?'],
    ['Open my account setings', 'Open my account settings'],
    ['The user forgot the code', 'The user lost the code'],
    ['Deactivate my account', 'Unsubscribe my account'],
  ],
  operators: [
    ['What is 9 times 4?', 'What is 9 multiplied by 4?'],
    ['What is 9 × 4?', 'What is 9*4?'],
    ['What is 9 x 4?', 'Find the product of nine and four'],
    ['Find the sum of 2 and 5', 'What is 5 + 2?'],
    ['Subtract 4 from 9', 'What is 9 - 4?'],
    ['Divide 9 by 4', 'What is 9/4?'],
    ['Take it 3 times a day', 'Take it three times daily'],
    ['I called 3 times 2 days ago', '2 days ago I made 3 calls'],
  ],
  case: [
    ['DELETE PHOTOS FROM ICLOUD', 'Delete photos from iCloud'],
    ['IMPORT CONTACTS', 'Import my contacts'],
    ['MAIL ANN@EXAMPLE.COM THE 5KG QUOTE BY 3PM', 'Mail ann@example.com the 5kg quote by 3pm'],
    ['MY E-MAIL AND/OR WI-FI IS DOWN', 'MY MAIL OR LOG-IN IS DOWN'],
    ['WHERE IS ORDER AB12CD?', 'Where is order ab12cd?'],
    ['MY PASSWORD IS WRONG', 'My password is wrong'],
  ],
  messages: [
    [request('Why is it late?', { model: 'small', seed: 1 }), request('Why so late?', { seed: 1, model: 'small' })],
    [request('Order 2 pizzas'), 'Get me two pizzas'],
    ['It is late.\n\nThanks,\nSam\n+44 20 7946 0123', 'It has not come. Cheers, Jo, 555-010-0199'],
    ['It timed out (request id 9d41c07e)', 'It timed out, correlation_id=55aa01bc'],
    ['2025-01-02 03:04:05 ERROR Disk full', '2025-06-07 08:09:10 ERROR Disk full'],
    ['We open from 9 to 5. Raise it from 3 to 5', 'We open from 9 to 5. Raise it to 5 from 3'],
    ['It works :)', 'It works 🙏'],
  ],
};

describe.each([
  ['differ', DIFFERENT, true],
  ['agree', ALIKE, false],
])('messages that %s', (_, table, expected) => {
  describe.each(Object.entries(table))('%s', (_, pairs) => {
    test.each(pairs)('%j and %j', (a, b) => expect([differ(a, b), differ(b, a)]).toEqual([expected, expected]));
  });
});

test.each([
  ['ids', 'Job 3fa9c1e failed', 'Job 77b0d2a failed'],
  ['ids', request('Why?', { session_id: 'a1' }), request('Why?', { session_id: 'b2' })],
  ['timestamps', 'It failed at 10:14:07', 'It failed at 10:19:42'],
])('%s count until they are ignored', (kind, a, b) => {
  const other = kind === 'ids' ? 'timestamps' : 'ids';
  expect([differ(a, b), differ(a, b, [other]), differ(a, b, [kind])]).toEqual([true, true, false]);
});

test('swapping the texts changes nothing', async () => {
  const unit = fc.constantFrom(
    ...'2 three times plus sum of and user jsmith jsmyth USER THE Ann . \n password is'.split(' '),
  );
  const text = fc.array(unit, { minLength: 1, maxLength: 8 }).map((words) => words.join(' '));
  await fc.assert(
    fc.property(text, text, (a, b) => differ(a, b) === differ(b, a)),
    { seed: 1, numRuns: 1000 },
  );
});
