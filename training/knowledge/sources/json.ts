import { z } from 'zod';
import type { Entry } from './page.ts';
import { wikitextPage } from './wikitext.ts';

const LONGEST_DOCUMENT = 2 ** 27;

const titleSchema = z.union([z.string().regex(/\S/), z.number().transform(String)]);
const urlSchema = z.string().optional().catch(undefined);

/** Wikimedia Enterprise gives each as an object. */
const nameSchema = z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]);
const redirectsSchema = z
  .union([z.array(nameSchema), z.string().transform((names) => names.split('|'))])
  .optional()
  .catch(undefined);

const plainSchema = z.object({
  title: titleSchema,
  text: z.string(),
  url: urlSchema,
  id: z.unknown().optional(),
  redirects: redirectsSchema,
});

const enterpriseSchema = z.object({
  name: titleSchema,
  url: urlSchema,
  abstract: z.string().optional(),
  redirects: redirectsSchema,
  namespace: z.object({ identifier: z.number().default(0) }).optional(),
  article_body: z.object({ wikitext: z.string().optional() }).optional(),
});

/** Reads JSON Lines of `{title, text}`, of WikiExtractor or of Wikimedia Enterprise. */
export async function* readJsonLines(lines: AsyncIterable<string>, name: string): AsyncGenerator<Entry> {
  let number = 0;
  for await (const line of lines) {
    number++;
    if (line.trim() !== '') yield parseLine(line.trim(), `${name}, line ${number}`);
  }
}

/** Reads the same records from one JSON array or object, as Wikimedia Enterprise's API answers. */
export async function* readJsonDocument(lines: AsyncIterable<string>, name: string): AsyncGenerator<Entry> {
  let document = '';
  for await (const line of lines) {
    document += `${line}\n`;
    if (document.length > LONGEST_DOCUMENT) throw new Error('it is one JSON value of over 128 MB. Use JSON Lines.');
  }
  let records: unknown[];
  try {
    records = [JSON.parse(document)].flat();
  } catch {
    return yield { skipped: 'unreadable', where: `${name}, which is neither one JSON value nor one on each line` };
  }
  yield* records.map((record, i) => toEntry(record, `${name}, record ${i + 1}`));
}

function parseLine(line: string, where: string): Entry {
  try {
    return toEntry(JSON.parse(line), where);
  } catch {
    return { skipped: 'unreadable', where };
  }
}

function toEntry(json: unknown, where: string): Entry {
  const record = Object.fromEntries(
    Object.entries(json ?? {}).map(([key, value]) => [key.trim().toLowerCase(), value]),
  );
  const plain = plainSchema.safeParse(record).data;
  if (plain) {
    const { title, text, url, id, redirects: names } = plain;
    // Extractors, which write whole articles, give each an id and a URL.
    return {
      title,
      url,
      names,
      body: text.replace(/\r\n?/g, '\n'),
      markup: id !== undefined && url ? 'extract' : 'lead',
    };
  }
  const article = enterpriseSchema.safeParse(record).data;
  if (!article || (article.abstract ?? article.article_body) === undefined) {
    return { skipped: 'no title or text', where };
  }
  const { name: title, url, abstract = '', namespace, article_body, redirects: names } = article;
  if (namespace && namespace.identifier !== 0) return { skipped: 'not an article', where: title };
  if (article_body?.wikitext) return { ...wikitextPage(title, article_body.wikitext, url), names };
  return { title, url, names, body: abstract, markup: 'lead' };
}
