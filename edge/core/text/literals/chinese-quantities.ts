// Rewrites the quantities of a Chinese or Japanese text in the English that `strict` reads: 三天 and 3天 both become "3 day".

import { NUMERAL_CHARACTERS, numeralValue } from './chinese-numerals.ts';
import { lexicon } from './literal.ts';

const UNITS =
  lexicon(`¥: 元 块钱 塊錢 块 塊 圆 圓 円 人民币 人民幣; usd: 美元 美金 ドル; eur: 欧元 歐元 ユーロ; gbp: 英镑 英鎊;
  sec: 秒钟 秒鐘 秒間 秒; min: 分钟 分鐘 分間; hr: 个小时 個小時 小时 小時 時間; day: 天 日間; week: 个星期 個星期 星期 週間 周 週;
  month: 个月 個月 ヶ月 か月 カ月 ヵ月; year: 年間 年; kg: 公斤 千克; g: 克 グラム; km: 公里 千米; cm: 厘米 釐米; mm: 毫米;
  metre: 米 メートル; ml: 毫升; mg: 毫克; litre: 升 リットル; percent: パーセント`);
/** Other words after which a numeral counts something. */
const MEASURES =
  '个個次期笔筆张張号號月日点點岁歲倍件位名人条條份台本只隻家套瓶杯层層楼樓页頁折成斤角毛分遍种種级級班间間辆輛部枚冊回時階匹歳泊通';
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const JAPANESE_WEEKDAYS = '月火水木金土日';
/** Japanese counts things and people in words of its own, from one. */
const KANA_COUNTS = 'ひとつ|ひとり ふたつ|ふたり みっつ よっつ いつつ むっつ ななつ やっつ ここのつ'.split(' ');
const KANA_COUNT = new RegExp(KANA_COUNTS.join('|'), 'g');

/** Digits that are no part of an identifier, a path or a date. */
const DIGITS = String.raw`(?<![\w.,:/-])\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,15})?(?!\w|[.,:/-]\d)`;
/** 三点五 is a fraction, but 三点五十 and 三点五分 are times. */
const FRACTION = '[点點][零〇一二三四五六七八九]{1,15}(?![十刻分])[万萬亿億]?';
const NUMERAL = `(?:${DIGITS}|[${NUMERAL_CHARACTERS}]){1,24}(?:${FRACTION})?`;
const QUANTITY = new RegExp(
  `(第|百分之|周|週|星期|礼拜|禮拜)?(${NUMERAL})( ?(?:${[...UNITS.keys()].join('|')}))?`,
  'gu',
);
/** A numeral of one character as part of a word: 十分 is "very", and formal ones are also names and verbs. */
const IDIOM = /^(?:十[分足]|[陆陸參伍拾肆幺零])/u;

/** Whether a numeral in characters counts something, going by the unit and the characters after it. */
function counts(numeral: string, unit: string, after: string): boolean {
  if (numeral.length > 1 || unit !== '') return true;
  return !IDIOM.test(numeral + after) && (!/^\p{Script=Han}/u.test(after) || MEASURES.includes(after[0]));
}

function rewrite(whole: string, lead = '', numeral: string, unit = '', after: string): string {
  if (/^[周週星礼禮]/.test(lead)) {
    const day = WEEKDAYS[Number(numeralValue(numeral[0])) - 1];
    // 每周三次 is three times a week.
    const isDay = day && !/^\d\d/.test(numeral) && !/^.[次天回日]/.test(numeral + unit + after);
    return isDay ? ` ${day} ${spellQuantities(whole.slice(lead.length + 1))}` : lead + spellQuantities(numeral + unit);
  }
  const isDigits = /^[\d.,]+$/.test(numeral);
  const value = isDigits ? numeral : numeralValue(numeral.replaceAll(',', ''));
  if (value === undefined) return whole;
  if (lead !== '') return ` ${value}${lead === '第' ? 'th' : '%'} ${unit}`;
  // Like the English word, 一 is as often an article as a number, and 一块 is also "together".
  if (numeral === '一' && /^[块塊]?$/.test(unit)) return ` one ${unit}`;
  return isDigits || counts(numeral, unit, after) ? ` ${value} ${UNITS.get(unit.trim()) ?? ''} ` : whole;
}

function spellQuantities(text: string): string {
  return text.replace(QUANTITY, (whole, lead, numeral, unit, at: number) =>
    rewrite(whole, lead, numeral, unit, text.slice(at + whole.length, at + whole.length + 2)),
  );
}

/** Leaves a text with no Chinese characters or hiragana as it is. */
export function inEnglishQuantities(prose: string): string {
  if (!/[\p{Script=Han}\p{Script=Hiragana}]/u.test(prose)) return prose;
  const narrow = prose
    .replace(/\p{Cf}/gu, '')
    .replace(/[，；！？（）【】《》「」『』]|：(?![\d０-９])/g, (mark) =>
      /[，；！？]/.test(mark) ? `${mark.normalize('NFKC')} ` : ' ',
    )
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .replace(/(?<=\p{Script=Han}[,.:])/gu, ' ')
    .replace(/(?:周|週|星期|礼拜|禮拜)[日天]/g, ' Sunday ')
    .replace(/([月火水木金土日])曜日?/g, (_, day) => ` ${WEEKDAYS[JAPANESE_WEEKDAYS.indexOf(day)]} `)
    .replace(KANA_COUNT, (word) => `${'一二三四五六七八九'[KANA_COUNTS.findIndex((forms) => forms.includes(word))]}つ`)
    .replace(/半(?=个?小时|個?小時|年|个月|個月|天)/g, '0.5');
  // "从 3 到 5" gives its numbers roles, as "from 3 to 5" does. Other words are too long a run to be cues.
  return spellQuantities(narrow)
    .replace(/[从從由]\s*(?=\d)/g, ' from ')
    .replace(/[到至成为為]\s*(?=\d)/g, ' to ')
    .replace(/(?<=[\d\s])[和与與及或と](?=\s*\d)/g, ' and ');
}
