import { stripVTControlCharacters } from 'node:util';
import { cleanText } from '../../../edge/core/text/clean.ts';
import type { Article } from '../article.ts';
import { markdownArticle } from './markdown.ts';
import type { Page, Skip, SkipReason } from './page.ts';
import { redirectOf, wikitextLead } from './wikitext.ts';

const LONGEST_TITLE = 300;
const LONGEST_LEAD = 100_000;
/** Where nothing marks the end of a lead, it ends with the paragraph that passes this length. */
const USUAL_LEAD = 1500;

const LIST_TITLE = /^Lists? of /;
const DISAMBIGUATION_TITLE = /\(disambiguation\)$/;
const DISAMBIGUATION_TEXT = /^[^.\n]{0,200} (?:may|can)(?: also)? refer to:?[ \t]*(?:\n|$)/;

/** A page's title and lead as plain text, or why it has no place in a pack. */
export function toArticle(page: Page): Article | Skip {
  const skip = (skipped: SkipReason): Skip => ({ skipped, where: page.title });
  // Someone's own note is wanted whatever its name.
  if (page.markup === 'markdown') return finish(markdownArticle(page)) ?? skip('no lead');
  if (page.markup === 'text') return finish({ title: page.title, text: noteLead(page.body) }) ?? skip('no lead');
  if (LIST_TITLE.test(page.title)) return skip('list');
  if (DISAMBIGUATION_TITLE.test(page.title)) return skip('disambiguation');

  const redirect = page.markup === 'extract' ? undefined : redirectOf(page.title, page.body);
  if (redirect) return redirect;

  const text = { wikitext: wikitextLead, extract: extractLead, lead: () => page.body }[page.markup](page);
  if (typeof text !== 'string') return skip(text.skipped);
  if (/^\s*#redirect\b/i.test(text)) return skip('redirect');
  if (DISAMBIGUATION_TEXT.test(text)) return skip('disambiguation');
  return finish({ title: page.title, text, url: page.url, names: page.names }) ?? skip('no lead');
}

/** Titles, snippets and links reach terminals and pages, so control characters and links that are not to the web go. */
function finish({ title, text, url, names }: Article): Article | undefined {
  if (!/[\p{L}\p{N}]/u.test(text) || cleanText(title) === '') return undefined;
  return {
    title: withoutControls(title).replace(/\s+/g, ' ').trim().slice(0, LONGEST_TITLE),
    text: withoutControls(text.slice(0, LONGEST_LEAD)),
    url: /^https?:\/\/[^\s\p{Cc}]{1,2000}$/iu.test(url ?? '') ? url : undefined,
    ...(names && { names }),
  };
}

const withoutControls = (text: string): string => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, ' ');

/** Extractors write a heading as a short line of its own, with a full stop or none, or with a mark of theirs. */
const isHeading = (line: string): boolean =>
  /^(?:==|Section::::|<h\d>)/.test(line) ||
  (line.length <= 60 && line.split(' ').length <= 6 && /^[^.:。：]*\.?$/.test(line));

function extractLead({ title, body }: Page): string {
  const lines = body
    .replace(/<\/?(?:a|b|i|br|ref|nowiki|onlyinclude)\b[^<>]*>|\[\[(?:[^[\]|\n]*\|)?|\]\]/g, '')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  if (lines[0] === title) lines.shift();
  const heading = lines.findIndex((line, i) => i > 0 && isHeading(line));
  return opening(heading < 0 ? lines : lines.slice(0, heading));
}

function noteLead(body: string): string {
  return opening(body.split(/\n\s*\n/).map((paragraph) => paragraph.replace(/\s+/g, ' ').trim()));
}

function opening(paragraphs: string[]): string {
  let lead = '';
  for (const paragraph of paragraphs) {
    if (lead.length > USUAL_LEAD) break;
    lead += `${paragraph}\n`;
  }
  return lead.trim();
}
