/** No regular expression takes apart a longer token, which keeps the time linear. */
export const LONGEST_TOKEN = 200;

const OPENERS = `"'“‘«([{¿¡•`;
const CLOSERS = `"'”’».,;:!?…。`;
const BRACKETS = new Map(Object.entries({ ')': '(', ']': '[', '}': '{' }));
const OPERATOR = /^(?:[=!<>+*/-]?={1,2}|[<>+*&|]{2}|[-=]>|[<>+*^|×÷≠≤≥])$/;
const OPERAND = /^(?:\p{L}|[\d.]+)[.,?]?$/u;

/** Words, numbers, identifiers and expressions, with a token for the punctuation that ends a phrase: `,` or `.`. */
export function tokenize(prose: string): string[] {
  const chunks = prose
    .replace(/\p{Cf}/gu, '')
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[\u2010-\u2013\u2212]/g, '-')
    .replaceAll('’', "'")
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}—…。、]+/gu, ' $& ')
    .replace(/(?<=\w)\([^()\n]{1,80}\)/g, (call) => (/\w \w/.test(call) ? ` ${call}` : call.replaceAll(' ', '')))
    .split(/\s+/)
    .filter((chunk) => chunk !== '');
  return joinExpressions(chunks).flatMap(splitChunk);
}

/** `x == 1` becomes one token, as `x==1` is. */
function joinExpressions(chunks: string[]): string[] {
  const joined: string[] = [];
  for (let at = 0; at < chunks.length; at++) {
    const [left, chunk, right] = [chunks[at - 1], chunks[at], chunks[at + 1]];
    const between = left !== undefined && right !== undefined;
    // These three are also punctuation, so they count only between numbers or single letters.
    const operator =
      between && (OPERATOR.test(chunk) || ('-/%'.includes(chunk) && isOperand(left) && isOperand(right)));
    if (operator) joined[joined.length - 1] += chunk + chunks[++at];
    else if (at > 0 || !/^[*>+]$/.test(chunk) || /^\d/.test(right)) joined.push(chunk);
  }
  return joined;
}

const isOperand = (chunk: string): boolean => chunk.length < LONGEST_TOKEN && OPERAND.test(chunk);

function splitChunk(chunk: string): string[] {
  let [start, end] = [0, chunk.length];
  while (start < end && OPENERS.includes(chunk[start])) start++;
  const opened = new Set<string | undefined>(chunk.slice(start));
  const closes = (last: string): boolean =>
    CLOSERS.includes(last) || (BRACKETS.has(last) && !opened.has(BRACKETS.get(last)));
  while (end > start && closes(chunk[end - 1])) end--;
  const [core, tail] = [chunk.slice(start, end), chunk.slice(end)];
  const stop = /[.;!?。]/.test(tail) ? ['.'] : tail.includes(',') ? [','] : [];
  if (core === '') return stop;
  return [...(core.length > LONGEST_TOKEN ? [core] : splitWord(core)), ...stop];
}

/** Takes apart what people write with or without spaces: `5kg`, `$5/month`, `3-5`, `twenty-one`, `2-day`. */
function splitWord(word: string): string[] {
  const bare = word.replace(/^(\*+)([^*]+)\1$/, '$2').replace(/'s$|\(s\)$|^#(?=\d+$)/, '');
  if (/^[a-z]+(?:[-,][a-z]+)*$/.test(bare.replace(/^[A-Z]/, 'a'))) return bare.split(/[-,]/);
  const parts =
    /^([-+]?)(\p{Sc})(-?[\d.,]*\d)([a-z]*)((?:[-/][a-z]+)*)$/iu.exec(bare) ??
    /^()()([-+]?\d[\d.,:]*(?<=\d))([%\p{Sc}]|°?[a-zµμ.]*)((?:[-/][a-z]+)*)$/iu.exec(bare);
  if (parts) {
    const [, sign, currency, number, suffix, words] = parts;
    const attached = suffix === '' ? [] : [`${ATTACHED}${suffix}`];
    return [currency, sign + number, ...attached, ...words.replaceAll('/', '-per-').split('-')].filter(
      (part) => part !== '',
    );
  }
  const range = /^([1-9]\d{0,2})-([1-9]\d{0,2})(%?)$/.exec(bare);
  return range ? [range[1], 'to', ...splitWord(range[2] + range[3])] : [bare];
}

/** Starts a token that was written against the number before it. It is white space, so no text can forge it. */
export const ATTACHED = ' ';

/** The token at an index as a lower-case word, or the empty string. */
export const wordAt = (tokens: string[], at: number): string => tokens[at]?.trimStart().toLowerCase() ?? '';
