/** Past tense and past participle. */
const IRREGULAR: Record<string, [string, string]> = {
  begin: ['began', 'begun'],
  blow: ['blew', 'blown'],
  bring: ['brought', 'brought'],
  build: ['built', 'built'],
  buy: ['bought', 'bought'],
  dig: ['dug', 'dug'],
  freeze: ['froze', 'frozen'],
  get: ['got', 'got'],
  go: ['went', 'gone'],
  hide: ['hid', 'hidden'],
  keep: ['kept', 'kept'],
  pay: ['paid', 'paid'],
  put: ['put', 'put'],
  quit: ['quit', 'quit'],
  read: ['read', 'read'],
  run: ['ran', 'run'],
  sell: ['sold', 'sold'],
  send: ['sent', 'sent'],
  set: ['set', 'set'],
  show: ['showed', 'shown'],
  shrink: ['shrank', 'shrunk'],
  shut: ['shut', 'shut'],
  swim: ['swam', 'swum'],
  take: ['took', 'taken'],
  withdraw: ['withdrew', 'withdrawn'],
  write: ['wrote', 'written'],
};

/** Verbs that double their last letter before a vowel. */
const DOUBLING = /^(?:ban|begin|cancel|dig|fit|get|put|quit|run|set|ship|shut|skip|stop|submit|swim|top|transfer|zip)$/;

const stem = (verb: string): string => (DOUBLING.test(verb) ? verb + verb.at(-1) : verb.replace(/e$/, ''));
const regularPast = (verb: string): string => `${stem(verb).replace(/([^aeiou])y$/, '$1i')}ed`;

/** Adds the -s of a plural or of the third person. */
export const withS = (word: string): string =>
  word
    .replace(/([^aeiou])y$/, '$1ie')
    .replace(/(?:s|x|ch|sh|^go)$/, '$&e')
    .concat('s');

const FORMS: Record<string, (verb: string) => string> = {
  s: withS,
  ing: (verb) => `${stem(verb)}ing`,
  past: (verb) => IRREGULAR[verb]?.[0] ?? regularPast(verb),
  done: (verb) => IRREGULAR[verb]?.[1] ?? regularPast(verb),
};

/** A verb, or a phrase that starts with one, in the form `s`, `ing`, `past` or `done`. */
export const inflect = (phrase: string, form: string): string => phrase.replace(/^\S+/, FORMS[form]);

const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

/** A whole number below 100 in words. */
export function inWords(number: number): string {
  if (number < 20) return SMALL[number];
  return TENS[Math.floor(number / 10) - 2] + (number % 10 === 0 ? '' : `-${SMALL[number % 10]}`);
}
