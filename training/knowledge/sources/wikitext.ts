import wtf from 'wtf_wikipedia';
import type { Page, Skip, SkipReason } from './page.ts';

const HEADING = /^=.*=[ \t]*(?:<!--.*-->[ \t]*)?$/m;
const FOOT_CHARACTERS = 2000;

const REDIRECT = /^\s*#[\p{L} ]{2,20}:?\s*\[\[([^\]|#\n]{1,300})(#[^\]|])?/u;
/** Editors mark the redirects that lead to another thing than their title names. */
const NO_SYNONYM =
  /\{\{\s*r(?:edirect)?[ _](?:from|to|with)[ _](?:sub|related|antonym|opposite|list|member|merge|possib|section|anchor|song|album|character|person|product|incorrect|species|monotypic)/i;

/** A redirect to a whole article gives it a name. One to a section names only a part of it. */
export function redirectOf(title: string, wikitext: string): Skip | undefined {
  const [isRedirect, to, section] = REDIRECT.exec(wikitext) ?? [];
  if (!isRedirect) return undefined;
  const isName = !section && !NO_SYNONYM.test(wikitext);
  return { skipped: 'redirect', where: title, ...(isName && { redirects: structuredClone({ names: [title], to }) }) };
}

/**
 * Keeps what `wikitextLead` needs of a page, since parsing all of it takes many times longer: the lead, and the names of
 * the templates at its foot, where a disambiguation page says that it is one.
 */
export function wikitextPage(title: string, wikitext: string, url?: string): Page {
  const end = HEADING.exec(wikitext)?.index ?? wikitext.length;
  const foot = wikitext.slice(Math.max(end, wikitext.length - FOOT_CHARACTERS));
  const templates = Array.from(foot.matchAll(/\{\{[^{}|\n]+/g), ([start]) => `${start}}}`);
  // A copy, because a slice would keep the whole page in memory.
  const body = structuredClone(`${wikitext.slice(0, end)}\n== Foot ==\n${templates.join('\n')}`);
  return { title, body, markup: 'wikitext', url };
}

export function wikitextLead({ title, body }: Page): string | { skipped: SkipReason } {
  try {
    const document = wtf(body, { title });
    if (document.isRedirect()) return { skipped: 'redirect' };
    if (document.isDisambiguation()) return { skipped: 'disambiguation' };
    const lead = document.sections().find((section) => section.title() === '');
    const paragraphs = (lead?.paragraphs() ?? []) as wtf.Paragraph[];
    return paragraphs.map(prose).filter(Boolean).join('\n');
  } catch {
    return { skipped: 'unreadable' };
  }
}

/** Without lists, and without the brackets that a dropped pronunciation or date leaves behind. */
function prose(paragraph: wtf.Paragraph): string {
  return (paragraph.sentences() as wtf.Sentence[])
    .map((sentence) => sentence.text())
    .join(' ')
    .replace(/\([ ,;]+/g, '(')
    .replace(/ ?\(\)/g, '')
    .trim();
}
