import * as fc from 'fast-check';
import { cut } from 'jieba-wasm';
import { expect, test } from 'vitest';
import { WORD_LENGTH, wordsOf } from '../../../../../edge/core/models/bimpm/words.ts';
import { cleanText } from '../../../../../edge/core/text/clean.ts';
import { numeralValue } from '../../../../../edge/core/text/literals/chinese-numerals.ts';
import { literalsDiffer } from '../../../../../edge/core/text/literals.ts';
import { simplifiedForms } from '../../../../../training/data/chinese/simplified.ts';

const simplified = simplifiedForms();
const read = (text) => wordsOf(cleanText(text), cut, simplified);

test('full-width forms, traditional characters, Latin and digits become the same words', () => {
  expect(read('如何重置密码')).toEqual(['如何', '重置', '密码']);
  expect(read('ＡＰＰ 裡怎麼還５００元？')).toEqual(read('app里怎么还500元?'));
  expect(read('用iPhone拨打13800138000')).toEqual(['用', 'iphone', '拨打', '13800138', '000']);
});

test('words hold every character but the spaces, and none is empty or too long', async () => {
  const unit = fc.oneof(fc.constantFrom(...'密码如何 a1.%𠮷'), fc.string({ unit: 'binary', maxLength: 1 }));
  const property = fc.property(fc.string({ unit, maxLength: 60 }), (text) => {
    const words = wordsOf(cleanText(text), cut, {});
    expect(words.join('')).toBe(cleanText(text).toLowerCase().replaceAll(' ', ''));
    expect(words.filter((word) => word === '' || [...word].length > WORD_LENGTH)).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('numerals have their values, and words made of them have none', () => {
  const values = { 十五: 15, 两百: 200, 三千零五: 3005, 一万五: 15_000, 一百二: 120, 一亿两千万: 120e6, 一万亿: 1e12 };
  const more = { '2.5万': 25_000, '3万5千': 35_000, 三点五万: 35_000, 二〇二六: 2026, 壹佰贰拾: 120 };
  for (const [numeral, value] of Object.entries({ ...values, ...more }))
    expect(numeralValue(numeral)).toBe(String(value));
  expect(['万一', '千万', '三五百'].map(numeralValue)).toEqual([undefined, undefined, undefined]);
});

test.each([
  ['借5000元', '借3000元'],
  ['借五千元', '借三千元'],
  ['三天能到吗', '三个月能到吗'],
  ['一天的利息', '一年的利息'],
  ['借一万', '借一千'],
  ['分十二期', '分期'],
  ['买一个', '买两个'],
  ['利率百分之五', '利率5'],
  ['第三期', '三期'],
  ['周一放款', '周五放款'],
  ['从3期改成6期', '从6期改成3期'],
  ['订单AB123在哪', '订单AB124在哪'],
  ['打开/etc/hosts文件', '打开/etc/Hosts文件'],
  ['升级到3.10', '升级到3.1'],
  ['每周三次', '每周五次'],
  [`单号${'7'.repeat(60)}a`, `单号${'7'.repeat(61)}a`],
  ['下午三点开会', '下午四点开会'],
])('strict tells %s from %s', (a, b) => {
  expect([literalsDiffer(a, b), literalsDiffer(b, a)]).toEqual([true, true]);
});

test.each([
  ['借五千元', '借５０００块钱'],
  ['借1万5', '借15,000元'],
  ['两天能到吗？', '2天可以到吗'],
  ['兩個月', '2个月'],
  ['利率百分之五', '利率是5%'],
  ['第三期', '第3期'],
  ['星期一放款', '周一放款'],
  ['半年', '0.5年'],
  ['问一下，一般多久', '请问通常多久'],
  ['万一逾期十分麻烦', '如果逾期很麻烦'],
  ['怎么登陆', '如何登录'],
  ['从零钱扣款', '用余额扣款'],
  ['四川能用吗', '成都能用吗'],
  ['有一个问题', '有个问题'],
  ['订单（AB123），在哪', '你好,AB123订单在哪'],
  ['从3期改成6期', '改为6期，不要从3期'],
])('strict lets %s match %s', (a, b) => {
  expect([literalsDiffer(a, b), literalsDiffer(b, a)]).toEqual([false, false]);
});
