// A message in capitals has lost its case, and every other word of it looks like an identifier or like SQL.
import { splitCode } from './code.ts';

const WORD = /[\p{L}\p{N}_](?:[\p{L}\p{N}_@./'’-]{0,200}[\p{L}\p{N}_])?/gu;
const SQL =
  /^\s*(?:SELECT (?:\*|\S+(?:, ?\S+){0,40}) FROM|DELETE FROM|INSERT INTO|UPDATE \S+ SET|(?:DROP|CREATE|ALTER) (?:TABLE|INDEX|DATABASE))\b/;
/** What a machine reads with its case: a name in snake case or camel case, and whatever follows a dash or a slash. */
const MINDS_CASE = /_|^[a-z]{2,}[A-Z]/;
const ROMAN = /^[IVX]{2,4}$/;

function isShouted(line: string): boolean {
  if (/\p{Ll}/u.test(line.replace(/`[^`]*`/g, '')) || SQL.test(line)) return false;
  return /(?<!\S)\p{Lu}{2,}[.,:;!?]?(?!\S)/u.test(line) && /\S\s+\S/.test(line);
}

const hasCode = (line: string): boolean => !line.includes('`') && splitCode(line).some(({ code }) => code);

/** Gives each word of a line in capitals the spelling that the other text has for it, or else lower case. */
export function recased(text: string, other: string): string {
  const lines = text.split('\n');
  if (text.includes('```') || !lines.some(isShouted)) return text;
  const models = other.split('\n').filter((line) => !isShouted(line) && !hasCode(line));
  const spellings = new Map(Array.from(models.join('\n').match(WORD) ?? [], (word) => [word.toUpperCase(), word]));
  const respell = (word: string, at: number, line: string): string => {
    const known = spellings.get(word);
    if (MINDS_CASE.test(known ?? word) || /(?:^|\s)[-/~$.]{1,2}$/.test(line.slice(Math.max(0, at - 3), at)))
      return word;
    // A line keeps its first capital, without which "Import contacts" would be Python.
    return known ?? (ROMAN.test(word) ? word : at === 0 ? word[0] + word.slice(1).toLowerCase() : word.toLowerCase());
  };
  const outsideCode = (line: string): string =>
    line
      .split('`')
      .map((part, at) => (at % 2 === 0 ? part.replace(WORD, respell) : part))
      .join('`');
  return lines.map((line) => (isShouted(line) && !hasCode(outsideCode(line)) ? outsideCode(line) : line)).join('\n');
}
