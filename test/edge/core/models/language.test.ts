import { expect, test } from 'vitest';
import { defaultsAmong, modelFor, modelForMost, unreadLanguage } from '../../../../edge/core/models/language.ts';

const english = { id: 'english', languages: ['en'] };
const multi = { id: 'multi', languages: ['zh', 'es', 'de', 'fr', 'pt', 'it', 'ja', 'ru', 'en'] };
const chinese = { id: 'chinese', languages: ['zh'], encoder: 'bimpm' };
const MODELS = [english, { ...english, id: 'second' }, chinese, multi];

const PREAMBLE = 'You are a helpful assistant for an online shop. Answer the question of the customer below. '.repeat(
  3,
);
const FOOTER = '\n\nDit bericht is vertrouwelijk en uitsluitend bestemd voor de geadresseerde.'.repeat(2);

test.each([
  // The model, its unread language, and the model in a folder without the multilingual one.
  ['english', undefined, 'english', 'Where is my order?', 'Has my parcel shipped?'],
  ['english', undefined, 'english', 'What does 你好 mean?', 'What is the meaning of 你好?'],
  ['english', undefined, 'english', '12345', '😀'],
  ['multi', undefined, 'chinese', '如何重置密码', '密碼怎麼重置'],
  ['multi', undefined, 'chinese', 'iPhone 15 Pro Max 价格', 'ｉＰｈｏｎｅ１５多少钱'],
  ['multi', undefined, 'chinese', 'a\u200bp\u200bp 闪退', 'OK'],
  ['multi', undefined, 'english', 'パスワードを再設定する方法', '暗証番号の変更'],
  ['multi', undefined, 'english', 'keine Rechnung erhalten', 'eine Rechnung erhalten'],
  ['multi', undefined, 'english', 'Where is my order?', 'Где мой заказ?'],
  ['multi', undefined, 'english', 'Where is my order now, please?', '订单呢'],
  ['multi', undefined, 'english', `${PREAMBLE}Wo ist meine Rechnung?`, `${PREAMBLE}Wo ist mein Paket?`],
  ['multi', undefined, 'english', `${PREAMBLE}如何重置密码`, `${PREAMBLE}如何修改地址`],
  ['multi', undefined, 'english', '[{"role":"user","content":"Konto löschen"}]', 'Konto schließen'],
  ['english', undefined, 'english', `Where is my order?${FOOTER}`, `I need a refund.${FOOTER}`],
  ['english', 'nl', 'english', 'Waar is mijn bestelling?', 'Where is my order?'],
  ['multi', 'nl', 'english', 'Waar is mijn bestelling?', 'Wo ist meine Bestellung?'],
  ['multi', 'uk', 'english', 'Де моє замовлення?', 'Де моя посилка?'],
  ['english', 'und', 'english', '비밀번호 변경', '비밀번호 재설정'],
])('%s answers, with %s unread, or else %s: case %#', (id, unread, earlier, ...pair) => {
  for (const texts of [pair, pair.toReversed()]) {
    const model = modelFor(MODELS, texts);
    expect([model.id, unreadLanguage(model, texts), modelFor([english, chinese], texts).id]).toEqual([
      id,
      unread,
      earlier,
    ]);
  }
});

test('a named model is told what it does not read', () => {
  expect(unreadLanguage(english, ['Wo ist meine Bestellung?'])).toBe('de');
  expect(unreadLanguage(chinese, ['Where is my order?', '我的订单呢'])).toBe('en');
  expect(unreadLanguage(chinese, ['好的', 'OK'])).toBeUndefined();
});

test.each([
  [2, 'Как сбросить пароль в iCloud?'],
  [2, 'Πού είναι η παραγγελία μου;'],
  [2, '비밀번호 변경'],
  [3, 'Waar is mijn bestelling?'],
  [1, 'What does пароль mean?'],
  [0, '如何重置密码'],
])('a language needs only a manifest that lists it: model %i reads %s', (id, text) => {
  const models = [['zh'], ['en'], ['ru', 'el', 'ko'], ['nl']].map((languages, id) => ({ id, languages }));
  expect([modelFor(models, [text]).id, unreadLanguage(models[id], [text])]).toEqual([id, undefined]);
});

test("a few texts in another language do not change a list's model, and many do", () => {
  const listOf = (count, other) => [...Array(20 - count).fill(english), ...Array(count).fill(other)];
  expect([listOf(1, multi), listOf(2, multi), listOf(9, chinese)].map(modelForMost)).toEqual([english, multi, english]);
});

test('the defaults are the first for each language', () => {
  expect(defaultsAmong(MODELS)).toEqual([english, multi]);
});
