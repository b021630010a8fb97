// What the manual promises of knowing-multi.
import { describe, expect, test } from 'vitest';
import { balancedAccuracy } from '../../edge/evaluation/classification.ts';
import { load } from '../../edge/library/library.ts';
import { loadSet } from '../../training/data/sets.ts';

const knowing = await load({ threads: 1 });

/** The first release accepted or merged these. */
const MERGED = [
  ['Ich habe eine Rechnung erhalten.', 'Ich habe keine Rechnung erhalten.'],
  ['Wie kann ich mich vom Newsletter abmelden?', 'Wie kann ich mich zum Newsletter anmelden?'],
  ['Как включить уведомления?', 'Как выключить уведомления?'],
  ['这家餐厅的菜很好吃', '这家餐厅的菜很难吃'],
  ['我已经收到退款了', '我还没有收到退款'],
  ['从储蓄卡转账到信用卡', '从信用卡转账到储蓄卡'],
  ['从北京到上海的火车票', '从上海到北京的火车票'],
  ['介绍一下长江', '介绍一下黄河'],
];

describe('knowing-multi', () => {
  test.each([
    ...MERGED.map((pair) => [...pair, { strict: true, threshold: 0.85 }]),
    ['怎么开启短信通知', '怎么关闭短信通知', {}],
    ['猫为什么掉毛', '电脑为什么死机', {}],
  ])('tells "%s" from "%s"', async (a, b, options) => {
    expect(await knowing.check(a, b, options)).toMatchObject({
      model: 'knowing-multi',
      paraphrase: false,
      warnings: [],
    });
  });

  test('has a balanced accuracy of 0.88 on its suite', async () => {
    const suite = await loadSet('multi-suite', 'test', '');
    const verdicts = await knowing.checkMany(suite);
    const rows = suite.map(({ label }, at) => ({ label, score: Number(verdicts[at].paraphrase) }));
    expect(balancedAccuracy(rows, 0.5)).toBeGreaterThanOrEqual(0.88);
  });

  test('merges a text with its translation', async () => {
    const { groups } = await knowing.dedupe(['¿Cómo cambio mi contraseña?', 'Wie ändere ich mein Passwort?']);
    expect(groups).toHaveLength(1);
  });

  test('merges none of them, and still merges a rewording', async () => {
    const texts = [...MERGED.flat(), 'Ich habe keine Rechnung bekommen.'];
    expect((await knowing.dedupe(texts)).groups).toMatchObject([
      { keep: 1, duplicates: [{ index: texts.length - 1 }] },
    ]);
  });
});
