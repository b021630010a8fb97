import { expect, test } from 'vitest';
import { languageOf, modelFor } from '../../../../edge/core/models/language.ts';

test.each([
  ['zh', '如何重置密码', '密碼怎麼重置'],
  ['zh', 'iPhone 15 Pro Max 价格', 'ｉＰｈｏｎｅ１５多少钱'],
  ['zh', '好的', 'OK'],
  ['en', 'What does 你好 mean?', 'What is the meaning of 你好?'],
  ['en', 'パスワードを再設定する方法', '暗証番号の変更'],
  ['en', '12345', '😀'],
])('%s: %s, %s', (language, ...texts) => {
  expect([languageOf(texts), languageOf(texts.toReversed())]).toEqual([language, language]);
});

test('invisible characters do not change the language', () => {
  expect(languageOf(['a\u200bp\u200bp 闪退'])).toBe('zh');
});

test('the first model of the language answers, or else the first of all', () => {
  const models = ['en', 'zh', 'zh'].map((language, id) => ({ id, languages: [language] }));
  expect([modelFor(models, ['你好']).id, modelFor(models, ['Hello']).id, modelFor([models[0]], ['你好']).id]).toEqual([
    1, 0, 0,
  ]);
});

test.each([
  [2, 'Как сбросить пароль в iCloud?'],
  [2, 'Πού είναι η παραγγελία μου;'],
  [2, 'パスワードを再設定する方法'],
  [2, '비밀번호 변경'],
  [1, 'What does пароль mean?'],
  [1, '12345'],
  [1, 'أين طلبي'],
  [0, '如何重置密码'],
])('a language needs only a manifest that lists it: model %i reads %s', (id, text) => {
  const models = [['zh'], ['en'], ['ru', 'el', 'ja', 'ko']].map((languages, id) => ({ id, languages }));
  expect(modelFor(models, [text]).id).toBe(id);
});
