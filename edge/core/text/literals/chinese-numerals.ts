// Numbers in Chinese characters, for `strict`.

const DIGITS = new Map(
  ['零〇', '一壹幺', '二两兩贰貳', '三叁參', '四肆', '五伍', '六陆陸', '七柒', '八捌', '九玖'].flatMap((forms, value) =>
    [...forms].map((form): [string, number] => [form, value]),
  ),
);
const SCALES = new Map(
  Object.entries({ 十拾: 10, 百佰: 100, 千仟: 1e3, 万萬: 1e4, 亿億: 1e8 }).flatMap(([forms, value]) =>
    [...forms].map((form): [string, number] => [form, value]),
  ),
);

export const NUMERAL_CHARACTERS = [...DIGITS.keys(), ...SCALES.keys()].join('');

const digitsOf = (characters: string): string => [...characters].map((one) => DIGITS.get(one) ?? one).join('');

/**
 * A numeral in digits, or undefined when its characters spell no one number, as 万一 and 三五百 do not.
 *
 * @example
 * numeralValue('三千零五'); // '3005'
 * numeralValue('一万五'); // '15000'
 * numeralValue('2.5万'); // '25000'
 * numeralValue('二〇二六'); // '2026'
 */
export function numeralValue(numeral: string): string | undefined {
  const [whole, fraction] = numeral.split(/[点點]/);
  if (fraction !== undefined) {
    const [, digits, scale] = /^(.*?)([万萬亿億]*)$/.exec(fraction) as string[];
    const value = numeralValue(whole);
    return value && numeralValue(`${value}.${digitsOf(digits)}${scale}`);
  }
  if (![...numeral].some((one) => SCALES.has(one))) return digitsOf(numeral);

  let [total, section, lastScale] = [0, 0, Number.POSITIVE_INFINITY];
  let pending: number | undefined;
  let isAfterZero = false;
  for (const [part] of numeral.matchAll(/[\d.]+|./gu)) {
    const scale = SCALES.get(part);
    if (scale === undefined) {
      if (pending !== undefined) return undefined;
      if (DIGITS.get(part) === 0) isAfterZero = true;
      else pending = DIGITS.get(part) ?? Number(part);
      continue;
    }
    if (scale < 1e4) {
      if (scale >= lastScale || (pending === undefined && scale > 10)) return undefined;
      section += (pending ?? 1) * scale;
    } else {
      const below = section + (pending ?? 0);
      if (below === 0 && (total === 0 || scale <= lastScale)) return undefined;
      [total, section] = [total < scale ? (total + below) * scale : total + below * scale, 0];
    }
    [pending, lastScale, isAfterZero] = [undefined, scale, false];
  }
  // A last single digit belongs to the next place down, unless a zero comes between: 一万五 is 15,000.
  const last = (pending ?? 0) * (isAfterZero || (pending ?? 0) > 9 ? 1 : lastScale / 10);
  const value = Number((total + section + last).toPrecision(15));
  return Number.isFinite(value) ? String(value) : undefined;
}
