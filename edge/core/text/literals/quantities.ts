import { type Literal, lexicon, type Match } from './literal.ts';
import { type Numeral, readNumeral, scaled } from './numerals.ts';
import { ATTACHED, wordAt } from './tokens.ts';

const CURRENCIES = lexicon(`$: $ usd dollar dollars bucks; €: € eur euro euros; £: £ gbp; ¥: ¥ jpy yen;
  ₹: ₹ inr rs rupee rupees`);

/** Plurals in -s are found too. A spelling with capitals is tried before the lower-cased word; a pound has two senses. */
const UNITS = lexicon(`ms: ms millisecond; s: s sec second; min: min minute; h: h hr hour; day: day; week: wk week;
  month: month; year: yr year; mcg: mcg µg μg microgram; mg: mg milligram; g: g gm gram; kg: kg kilo kilogram;
  lb: lb; lb £: pound; oz: oz ounce; ton: ton tonne; ml: ml millilitre milliliter; l: l litre liter; gal: gal gallon;
  tsp: tsp teaspoon; tbsp: tbsp tablespoon; cup: cup; mm: mm millimetre millimeter; cm: cm centimetre centimeter;
  m: m metre meter; km: km kilometre kilometer; inch: inch inches; ft: ft foot feet; mile: mi mile; mph: mph; kph: kph;
  bit: bit; byte: byte; kB: kb kilobyte; MB: mb megabyte; GB: gb gigabyte; TB: tb terabyte; Mbit: Mb megabit;
  Gbit: Gb gigabit; °C: °c °celsius celsius; °F: °f °fahrenheit fahrenheit; V: volt; W: watt; kW: kw kilowatt; cent: cent`);

/** Words that are sometimes a number. */
const SOMETIMES = lexicon('1: once single; 2: both pair couple double; 3: triple');
const SHORT_SCALES = new Map(Object.entries({ m: 1e6, b: 1e9 }));
const TIMES = lexicon('2: twice; 3: thrice');
const ROMAN = lexicon('2: II; 3: III; 4: IV; 6: VI; 7: VII; 8: VIII; 9: IX; 11: XI; 12: XII');

/** A number with its sign, its currency, percent sign or unit, and its rate. */
export function readQuantity(tokens: string[], at: number): Match | undefined {
  const match = readAmount(tokens, at) ?? readNumberWord(tokens, at);
  if (!match) return undefined;
  const next = wordAt(tokens, match.end) === 'times' ? match.end + 1 : match.end;
  const per = /^(?:per|an?|each|every)$/.test(wordAt(tokens, next)) ? UNITS.get(wordAt(tokens, next + 1)) : undefined;
  const doubtful = match.literal.doubtful ?? doubtAbout(tokens, at, match.literal);
  return { literal: { ...match.literal, per, doubtful }, end: per ? next + 2 : match.end };
}

function doubtAbout(tokens: string[], at: number, { key, unit }: Literal): Literal['doubtful'] {
  const word = wordAt(tokens, at);
  if (word === 'one') return key === '1' && !CURRENCIES.has(unit ?? '') ? 'idiom' : undefined;
  if (word === 'second' && /^(?:a|per)$/.test(wordAt(tokens, at - 1))) return 'idiom';
  return /^(?:first|second|third)$/.test(word) ? 'ordinal' : undefined;
}

function readAmount(tokens: string[], at: number): Match | undefined {
  const word = wordAt(tokens, at);
  if (/^(?:\p{Sc}|usd|eur|gbp|inr|rs)$/u.test(word)) return readPrice(tokens, at);
  const negative = /^(?:minus|negative)$/.test(word) && !readNumeral(tokens, at - 1);
  const numeral = readNumeral(tokens, negative ? at + 1 : at);
  if (!numeral) return undefined;
  const { end } = numeral;
  const value = negative ? `-${numeral.value}` : numeral.value;
  const currency = CURRENCIES.get(wordAt(tokens, end));
  // In "5 $10 cards" the sign belongs to the number after it.
  if (currency && !readPrice(tokens, end)) return money(value, currency, end + 1);
  const spaced = wordAt(tokens, end) === 'per' && wordAt(tokens, end + 1) === 'cent';
  if (!spaced && !/^(?:%|percent|pct)$/.test(wordAt(tokens, end))) return withUnit(tokens, { ...numeral, value });
  return { literal: { key: `${scaled(value, 1)}%`, family: 'number' }, end: end + (spaced ? 2 : 1) };
}

/** An amount that follows its currency: "$5m", "Rs. 500". */
function readPrice(tokens: string[], at: number): Match | undefined {
  const word = wordAt(tokens, at);
  if (tokens[at].startsWith(ATTACHED)) return undefined;
  const numeral = readNumeral(tokens, word === 'rs' && tokens[at + 1] === '.' ? at + 2 : at + 1);
  if (!numeral) return undefined;
  const factor = SHORT_SCALES.get(wordAt(tokens, numeral.end));
  const value = factor ? scaled(numeral.value, factor) : numeral.value;
  return money(value, CURRENCIES.get(word) ?? word, numeral.end + (factor ? 1 : 0));
}

/** Amounts are never versions, so $5.50 is $5.5. */
function money(value: string, unit: string, end: number): Match {
  return { literal: { key: scaled(value, 1), family: 'number', unit }, end };
}

function withUnit(tokens: string[], { value, ordinal, end }: Numeral): Match {
  const literal: Literal = { key: value, family: 'number', ordinal };
  const at = /^degrees?$/.test(wordAt(tokens, end)) ? end + 1 : end;
  const [word, written] = [wordAt(tokens, at), tokens[at]?.trimStart()];
  const attached = tokens[at]?.startsWith(ATTACHED);
  const unit = UNITS.get(written) ?? UNITS.get(at > end ? `°${word}` : word) ?? UNITS.get(word.replace(/s$/, ''));
  // One attached letter is as often part of a name ("6s", "5G") as a unit, so the other text may not leave it out.
  if (unit && !ordinal) return { literal: { ...literal, unit, needsUnit: attached && word.length === 1 }, end: at + 1 };
  if (!attached) return { literal, end };
  return { literal: { ...literal, suffix: word.length > 2 ? written : word }, end: at + 1 };
}

function readNumberWord(tokens: string[], at: number): Match | undefined {
  const [sometimes, roman] = [SOMETIMES.get(wordAt(tokens, at)), ROMAN.get(tokens[at])];
  const key = sometimes ?? roman ?? TIMES.get(wordAt(tokens, at));
  const doubtful = sometimes ? 'idiom' : roman ? 'roman' : undefined;
  return key ? { literal: { key, family: 'number', doubtful }, end: at + 1 } : undefined;
}
