import { parser } from 'sax';
import { titleUrl } from '../../../edge/core/knowledge/outline.ts';
import type { Entry } from './page.ts';
import { redirectOf, wikitextPage } from './wikitext.ts';

const FIELDS = new Set(['base', 'title', 'ns', 'redirect', 'text']);

/** Reads a MediaWiki export, or bare `page` elements. Of several revisions, the last counts. */
export async function* readMediaWiki(lines: AsyncIterable<string>): AsyncGenerator<Entry> {
  const xml = parser(true, { multipleDocuments: true });
  const ready: Entry[] = [];
  let fields: Record<string, string> = {};
  let open: string | undefined;
  let urlPrefix: string | undefined;

  xml.onopentag = ({ name }) => {
    if (name === 'page') fields = {};
    open = FIELDS.has(name) ? name : undefined;
    if (open) fields[open] = '';
  };
  xml.ontext = xml.oncdata = (text) => {
    if (open) fields[open] += text;
  };
  xml.onclosetag = (name) => {
    open = undefined;
    if (name === 'base') urlPrefix = fields.base.trim().replace(/[^/=]*$/, '');
    if (name === 'page') ready.push(toEntry(fields, urlPrefix));
  };
  xml.onerror = (cause) => {
    const [problem] = cause.message.split('\n');
    throw new Error(
      `its XML is damaged or cut short at line ${xml.line + 1} (${problem}). Export or download it again.`,
    );
  };

  for await (const line of lines) {
    xml.write(`${line}\n`);
    if (ready.length > 0) yield* ready.splice(0);
  }
  xml.close();
}

function toEntry(fields: Record<string, string>, urlPrefix?: string): Entry {
  // A copy, because a slice would keep the parser's whole chunk in memory.
  const title = structuredClone((fields.title ?? '').trim());
  const { ns = '0', redirect, text = '' } = fields;
  if (Number(ns) !== 0) return { skipped: 'not an article', where: title };
  if (redirect !== undefined) return redirectOf(title, text) ?? { skipped: 'redirect', where: title };
  return wikitextPage(title, text.replace(/\r\n?/g, '\n'), urlPrefix && titleUrl(urlPrefix, title));
}
