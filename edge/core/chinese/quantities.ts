// Rewrites the quantities of a Chinese text in the English that `strict` reads: 三天 and 3天 both become "3 day".
import { lexicon } from '../text/literals/literal.ts';
import { NUMERAL_CHARACTERS, numeralValue } from './numerals.ts';

const UNITS = lexicon(`¥: 元 块钱 塊錢 块 塊 圆 圓 人民币 人民幣; usd: 美元 美金; eur: 欧元 歐元; gbp: 英镑 英鎊; sec: 秒钟 秒鐘 秒;
  min: 分钟 分鐘; hr: 个小时 個小時 小时 小時; day: 天; week: 个星期 個星期 星期 周 週; month: 个月 個月; year: 年; kg: 公斤 千克; g: 克;
  km: 公里 千米; cm: 厘米 釐米; mm: 毫米; metre: 米; ml: 毫升; mg: 毫克; litre: 升`);
/** Other words after which a numeral counts something. */
const MEASURES = '个個次期笔筆张張号號月日点點岁歲倍件位名人条條份台本只隻家套瓶杯层層楼樓页頁折成斤角毛分遍种種级級班间間辆輛部';
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

const DIGIT = '[零〇一二三四五六七八九]';
/** Characters, or digits with a scale among them. After 点 a fraction needs a unit or a scale, or it may be a time. */
const RUN = String.raw`(?:\d{1,15}(?:\.\d{1,15})?|[${NUMERAL_CHARACTERS}]){1,24}(?:[点點]${DIGIT}{1,15}(?![十刻分])[万萬亿億]?)?`;
const QUANTITY = new RegExp(
  String.raw`(?<![\w.,:/-])(第|百分之|周|週|星期|礼拜|禮拜)?(${RUN})(?![A-Za-z_]|[.,:/-]\d)( ?(?:${[...UNITS.keys()].join('|')}))?`,
  'gu',
);
/** Numerals as parts of words: 十分 is "very", 一点 "a little", and the formal ones are also names and verbs. */
const IDIOM = /^(?:十[分足]|一[点點](?![钟鐘半\d一二三四五十])|[陆陸參伍拾肆幺零][^陆陸參伍拾肆])/u;

function rewrite(whole: string, lead = '', run: string, unit = '', after: string): string {
  const isDigits = /^[\d.]+$/.test(run);
  if (/^[周週星礼禮]/.test(lead)) {
    const day = WEEKDAYS[Number(numeralValue(run[0])) - 1];
    return day && (run.length > 1 || unit === '') ? ` ${day} ${spellQuantities(whole.slice(lead.length + 1))}` : whole;
  }
  const value = isDigits ? run : numeralValue(run);
  if (value === undefined) return whole;
  if (lead === '百分之') return ` ${value}% ${unit}`;
  const counts = unit !== '' || (after !== '' && MEASURES.includes(after[0]));
  if (!isDigits && lead === '') {
    if (IDIOM.test(run + unit + after) && unit === '' && run.length === 1) return whole;
    // Like the English word, 一 alone is as often an article as a number.
    if (run === '一') return unit === '' || /^[块塊]$/.test(unit) ? ` one ${unit}` : ` 1 ${UNITS.get(unit.trim())} `;
    if (!counts && run.length === 1 && /^\p{Script=Han}/u.test(after)) return whole;
  }
  return ` ${lead === '第' ? `${value}th ${unit}` : `${value} ${UNITS.get(unit.trim()) ?? ''}`} `;
}

function spellQuantities(text: string): string {
  return text.replace(QUANTITY, (whole, lead, run, unit, at: number) =>
    rewrite(whole, lead, run, unit, text.slice(at + whole.length, at + whole.length + 2)),
  );
}

/** Leaves a text with no Chinese characters as it is. */
export function inEnglishQuantities(prose: string): string {
  if (!/\p{Script=Han}/u.test(prose)) return prose;
  const narrow = prose
    .replace(/\p{Cf}/gu, '')
    .replace(/[，；！？（）【】《》「」『』]|：(?![\d０-９])/g, (mark) => (/[，；！？]/.test(mark) ? `${mark.normalize('NFKC')} ` : ' '))
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .replace(/(?<=\p{Script=Han}[,.:])/gu, ' ')
    .replace(/(?:周|週|星期|礼拜|禮拜)[日天]/g, ' Sunday ')
    .replace(/半(?=个?小时|個?小時|年|个月|個月|天)/g, '0.5');
  // "从 3 到 5" gives its numbers roles, as "from 3 to 5" does. Other words are too long a run to be cues.
  return spellQuantities(narrow)
    .replace(/[从從由]\s*(?=\d)/g, ' from ')
    .replace(/[到至成为為]\s*(?=\d)/g, ' to ')
    .replace(/(?<=[\d\s])[和与與及或](?=\s*\d)/g, ' and ');
}
