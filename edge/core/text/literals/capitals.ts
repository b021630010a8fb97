// A message in capitals has lost its case, and every other word of it looks like an identifier or like SQL.
import type { Memo } from '../../work.ts';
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

/** How a text writes each word of its prose, by the word in capitals. */
function spellingsIn(text: string): Map<string, string> {
  const prose = text.split('\n').filter((line) => !isShouted(line) && !hasCode(line));
  return new Map(Array.from(prose.join('\n').match(WORD) ?? [], (word) => [word.toUpperCase(), word]));
}

/** Gives each word of a line in capitals the spelling that the other text has for it, or else lower case. */
export function recased(text: string, other: string, memo: Memo): string {
  if (!memo('shouts', text, () => !text.includes('```') && text.split('\n').some(isShouted))) return text;
  const lines = text.split('\n');
  const spellings = memo('spellings', other, () => spellingsIn(other));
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
