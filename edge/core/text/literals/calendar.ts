import { lexicon, type Match } from './literal.ts';
import { readNumeral } from './numerals.ts';
import { wordAt } from './tokens.ts';

const MONTHS = lexicon(`01: january jan; 02: february feb; 03: march mar; 04: april apr; 05: may; 06: june jun;
  07: july jul; 08: august aug; 09: september sep sept; 10: october oct; 11: november nov; 12: december dec`);
const DAYS =
  lexicon(`monday: monday mon; tuesday: tuesday tue tues; wednesday: wednesday wed; thursday: thursday thu thurs;
  friday: friday fri; saturday: saturday sat; sunday: sunday sun; today: today; tomorrow: tomorrow; yesterday: yesterday`);

/** Names that are other words too, or that a rewording can do without ("today" for "now"). */
const DOUBTFUL = /^(?:.{3,4}(?<!june|july)|march|august|today|tomorrow|yesterday)$/;

/** A day of a month in either order, a month or a weekday. The year is a number of its own. */
export function readDate(tokens: string[], at: number): Match | undefined {
  const word = wordAt(tokens, at);
  const month = MONTHS.get(word);
  const dated = month ? dayAfterMonth(tokens, at, month) : dayBeforeMonth(tokens, at);
  if (dated) return dated;
  const key = month ? `month ${month}` : DAYS.get(word.replace(/days$/, 'day'));
  // Without a capital, "may", "sat" and "sun" are so seldom dates that they contradict nothing.
  const doubtful = /^(?:may|sat|sun)$/.test(tokens[at]) ? 'idiom' : DOUBTFUL.test(word) ? 'calendar' : undefined;
  return key ? { literal: { key, family: 'date', doubtful }, end: at + 1 } : undefined;
}

/** 2025-03-09 as the tokens of "March 9 2025". Other dates in digits are ambiguous, so they stay as written. */
export function spellIsoDate(token: string): string[] {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(token) ?? [];
  const name = year && [...MONTHS].find(([, number]) => number === month)?.[0];
  return name && isDay(day) ? [name, day, year] : [token];
}

const isDay = (value: string): boolean => /^(?:0?[1-9]|[12]\d|3[01])$/.test(value);

function date(month: string, day: string, end: number): Match {
  return { literal: { key: `${month}-${day.padStart(2, '0')}`, family: 'date' }, end };
}

function dayAfterMonth(tokens: string[], at: number, month: string): Match | undefined {
  const skipped = tokens[at + 1] === 'the' || (tokens[at + 1] === '.' && tokens[at].length <= 4) ? 1 : 0;
  const day = readNumeral(tokens, at + 1 + skipped);
  const modal = wordAt(tokens, at) === 'may' && /^(?:one|first)$/.test(tokens[at + 1]) && tokens[at] !== 'May';
  return day && isDay(day.value) && !modal ? date(month, day.value, day.end) : undefined;
}

function dayBeforeMonth(tokens: string[], at: number): Match | undefined {
  const day = readNumeral(tokens, at);
  if (!day || !isDay(day.value)) return undefined;
  const next = wordAt(tokens, day.end) === 'of' ? day.end + 1 : day.end;
  const month = MONTHS.get(wordAt(tokens, next));
  const modal = tokens[next] === 'may' && !day.ordinal && /^[a-z]/.test(tokens[next + 1] ?? '');
  return month && !modal ? date(month, day.value, next + 1) : undefined;
}

/** A time of day on the 24-hour clock. */
export function readTime(tokens: string[], at: number): Match | undefined {
  const word = wordAt(tokens, at);
  if (/^(?:noon|midday|midnight)$/.test(word)) {
    return {
      literal: { key: word === 'midnight' ? '0:00' : '12:00', family: 'time', doubtful: 'calendar' },
      end: at + 1,
    };
  }
  const numeral = readNumeral(tokens, at);
  const [, hour, mark, minute = '00'] = /^(\d\d?)(?:([:.])(\d\d))?$/.exec(numeral?.value ?? word) ?? [];
  const end = numeral?.end ?? at + 1;
  const half = Number(hour) <= 12 ? /^([ap])\.?m$/.exec(wordAt(tokens, end))?.[1] : undefined;
  if (!half && mark !== ':') return undefined;
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  return { literal: { key: `${hours}:${minute}`, family: 'time' }, end: half ? end + 1 : end };
}
