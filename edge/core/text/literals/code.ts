/** A stretch of a text. Code is compared character by character; prose is searched for literals. */
export interface Piece {
  text: string;
  code: boolean;
}

const COMMANDS =
  `apt apt-get aws awk brew cargo cd chmod chown cp curl docker echo gcc gcloud git grep helm kubectl ln ls
  mkdir mv npm npx pip pip3 pnpm psql rm rmdir rsync scp sed ssh sudo systemctl terraform wget`.split(/\s+/);

/** How lines of code start or end. */
const SYNTAX = [
  new RegExp(String.raw`^(?:\$|${COMMANDS.join('|')}) (?!(?:is|vs|and|or|for|in|on|to|not|with) )\S`),
  /^[a-z][\w-]* (?:[\w.]+ )?--?[a-zA-Z]+(?:$|[= ].*[-./|=*])/,
  /^[\w$.[\]]+ ?(?:[-+*/|&:]?=|[=!<>]=)/,
  /^[\w$.]+\(.*\);?$/,
  /^(?:const|let|var|int|def|fn|func|function|return|await|export|lambda|assert) [\w$]+(?: ?[=:]|[(.[]| [-+*/<>!])/,
  /^(?:if|elif|else|for|while|with(?=.*\()|try|except|class)\b.*:$/,
  /^(?:if|elif|for|while) .*(?:[=<>]|\w\()/,
  /^(?:from [\w.]+ )?import [\w.]+(?: as \w+)?$|^#include|^#!/,
  /^(?:SELECT|INSERT|UPDATE|DELETE|DROP|CREATE|ALTER)\b.*\b(?:FROM|INTO|SET|TABLE|INDEX|DATABASE)\b/,
  /^select (?:\*|\w+,|\w+ from \w+ where)/,
  /^(?:[{[]["{[]|<[a-zA-Z/!].*>$)|[{}]$|[)\]];$/,
];

/** Words that English needs and code does without. */
const PROSE = /(?:^| )(?:the|an|how|what|why|which|who|does|are|was|my|your|you|please|can|should|that|I)(?= |$)/i;

/** No regular expression sees more of a line than this, which keeps the time linear. */
const SAMPLE = 200;

/** Finds fenced blocks, lines that look like code, and spans in backticks. */
export function splitCode(text: string): Piece[] {
  return text
    .replace(/\r\n?/g, '\n')
    .split('```')
    .flatMap((part, index, parts) => (isEnclosed(index, parts) ? [fenced(part)] : splitLines(part)));
}

/** Marks in a text the code that the other text marked, in order, since backticks are optional. */
export function markCode(text: string, codes: string[]): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const code of codes) {
    const at = text.indexOf(code, from);
    const end = at + code.length;
    if (
      at < 0 ||
      /[^\s"'“‘(:]/.test(text.charAt(at - 1)) ||
      /^[.,;:!?"'”’)]*[^\s.,;:!?"'”’)]/.test(text.slice(end, end + 4))
    )
      break;
    pieces.push({ text: text.slice(from, at), code: false }, { text: code, code: true });
    from = end;
  }
  return [...pieces, { text: text.slice(from), code: false }];
}

const isEnclosed = (index: number, parts: string[]): boolean => index % 2 === 1 && index < parts.length - 1;

const fenced = (part: string): Piece => block(part.replace(/^[\w+#-]*\n/, '').split('\n'));

function block(lines: string[]): Piece {
  const kept = lines.map((line) => line.trimEnd()).filter((line) => line !== '');
  return { text: kept.join('\n'), code: true };
}

/** A run of lines with no prose in it is code as a whole when any of its lines is. Indentation continues code. */
function splitLines(text: string): Piece[] {
  const runs: { prose: boolean; code: boolean; lines: string[] }[] = [];
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  lines.forEach((line, index) => {
    const indented = /^[ \t]/.test(line);
    const prose = !(indented && runs.at(-1)?.code) && isProse(line.trim());
    if (runs.at(-1)?.prose !== prose) runs.push({ prose, code: false, lines: [] });
    const run = runs[runs.length - 1];
    run.code ||= !prose && ((indented && opensBlock(lines[index - 1] ?? '')) || hasSyntax(line.trim()));
    run.lines.push(line);
  });
  return runs.flatMap((run) => (run.code ? [block(run.lines)] : splitSpans(run.lines.join('\n'))));
}

const opensBlock = (line: string): boolean =>
  /[:{([\\]/.test(line.trimEnd().slice(-1)) || /^(?:if|else|for|while|def|do|begin|case)\b/.test(line.trimStart());

function isProse(line: string): boolean {
  const bare = line.slice(0, SAMPLE).replace(/"[^"]*"|(?<!\w)'[^']*'|(?:^| )(?:#|\/\/).*/g, '');
  return PROSE.test(bare.replace(/\bi\b/g, '')) || /[\p{L}\p{N}][.?!]$/u.test(bare) || /`.*`/.test(bare);
}

function hasSyntax(line: string): boolean {
  const sample = line.length > SAMPLE ? line.slice(0, SAMPLE / 2) + line.slice(-SAMPLE / 2) : line;
  return SYNTAX.some((pattern) => pattern.test(sample));
}

function splitSpans(text: string): Piece[] {
  // Some keyboards make an apostrophe a backtick, so one inside a word opens nothing.
  return text
    .replace(/(?<=\p{L})`(?=(?:s|t|m|d|re|ve|ll)\b)/gu, "'")
    .split('`')
    .map((part, index, parts) => ({ text: part, code: isEnclosed(index, parts) && part.trim() !== '' }));
}
