// The page of `dedupe --report`, for a person to read before anything is deleted.
import { basename } from 'node:path';
import { html } from 'hono/html';
import { plainText } from '../../tables/output.ts';
import { countOf, figure, printable, warningLine } from '../terminal/text.ts';
import { type Findings, type Group, type ShownRow, textOfRow, totalOf } from './duplicates.ts';
import { pageHead } from './head.ts';

const STYLE = `
section { content-visibility: auto; contain-intrinsic-size: auto 9rem } h2 { font-size: 1rem; margin-top: 1.25rem }
td:nth-child(-n+2) { width: 5.5rem; overflow-wrap: anywhere } td:first-child { font-weight: 600 }
.first { background: #f3f6fb } td:first-child { padding-left: .5rem } mark { background: #ffe9a8; color: inherit }
small, .name { color: #566074 } small { display: block; overflow-wrap: anywhere } .warning { color: #9a3412 }`;

const MAX_OTHER_COLUMNS = 8;
/** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
const WORD =
  /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+)/u;

const WORDING = {
  groups: { title: 'Duplicates in', first: 'Keep', hint: 'The first row of each group is kept, and the others go.' },
  pairs: { title: 'Pairs in', first: '', hint: 'Each pair has its earlier row first.' },
  leaks: {
    title: 'Leaks in',
    first: 'Other file',
    hint: 'Each row that goes stands below its like in the other file.',
  },
};

const wordsOf = (row: ShownRow): Set<string> => new Set(textOfRow(row).toLowerCase().split(WORD));

function marked(text: string, known: Set<string>): unknown[] {
  return text
    .split(WORD)
    .map((piece, at) => (at % 2 === 0 || known.has(piece.toLowerCase()) ? piece : html`<mark>${piece}</mark>`));
}

/** A label or an answer that differs may be a reason to keep both rows. */
function otherColumns({ values, item }: ShownRow): string {
  const compared = new Set(item.parts.map(({ text }) => text));
  return Object.entries(values)
    .filter(([, value]) => !(item.isChat && Array.isArray(value)))
    .map(([name, value]) => [name, plainText(value)])
    .filter(([, text]) => text !== '' && !compared.has(text))
    .slice(0, MAX_OTHER_COLUMNS)
    .map(([name, text]) => `${printable(name)}: ${printable(text)}`)
    .join(' · ');
}

function rowOf(row: ShownRow, label: string, known: Set<string>, kind = ''): unknown {
  const parts = row.item.parts.map(
    ({ name, text }) =>
      html`<div class="text" dir="auto">${name && html`<span class="name">${name}: </span>`}${marked(text, known)}</div>`,
  );
  return html`<tr class="${kind}"><td>${label}<td>line ${row.line}<td>${parts}<small>${otherColumns(row)}</small></tr>`;
}

function sectionOf({ first, duplicates }: Group, rank: number, { kind }: Findings): string {
  const known = wordsOf(first);
  const [least] = duplicates;
  const rows = duplicates.map(({ row, score }) => rowOf(row, figure(score), known));
  return html`<section><h2>Group ${rank + 1}: ${countOf(rows.length + 1, 'row')}, lowest score ${figure(least.score)}</h2>
<table>${rowOf(first, WORDING[kind].first, wordsOf(least.row), 'first')}${rows}</table></section>\n`.toString();
}

/** The groups, and the rows of each, with the least sure first. */
export function* duplicatesPage(findings: Findings): Generator<string> {
  const { title, hint } = WORDING[findings.kind];
  const groups = findings.groups
    .map((group) => ({ ...group, duplicates: group.duplicates.toSorted((a, b) => a.score - b.score) }))
    .sort((a, b) => a.duplicates[0].score - b.duplicates[0].score);
  const guide = `${hint} The least sure come first, and words that only one of two rows has are marked.
If some are wrong, run again with a --threshold above their scores.`;
  yield html`${pageHead(`${title} ${basename(findings.name)}`, totalOf(findings), STYLE)}
${groups.length > 0 && html`<p>${guide}</p>`}
${findings.warnings.map((code) => html`<p class="warning">${warningLine(code)}</p>`)}\n`.toString();
  for (const [rank, group] of groups.entries()) yield sectionOf(group, rank, findings);
  yield '</html>\n';
}
