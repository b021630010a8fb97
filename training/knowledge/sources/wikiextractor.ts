import { decodeHTML } from 'entities';
import type { Entry } from './page.ts';

/** Far more than any lead. */
const KEPT_LINES = 40;

/** Reads WikiExtractor's `doc` elements. They are not XML: some versions leave `&` and `"` unescaped. */
export async function* readDocElements(lines: AsyncIterable<string>): AsyncGenerator<Entry> {
  let opening: string | undefined;
  let body: string[] = [];
  for await (const line of lines) {
    if (/^\s*<doc /.test(line)) {
      if (opening) yield { skipped: 'unreadable', where: opening };
      opening = line.trim();
      body = [];
    } else if (line.trim() === '</doc>') {
      if (opening) yield toEntry(opening, body);
      opening = undefined;
    } else if (body.length < KEPT_LINES && line.trim() !== '') {
      body.push(line);
    }
  }
  if (opening) yield { skipped: 'unreadable', where: opening };
}

function toEntry(opening: string, body: string[]): Entry {
  const attribute = (name: string): string =>
    decodeHTML(new RegExp(` ${name}=(["'])(.*?)\\1(?= \\w+=["']| ?>$)`).exec(opening)?.[2] ?? '');
  const title = attribute('title');
  if (title === '') return { skipped: 'no title or text', where: opening };
  // A copy, because slices would keep whole chunks of the file in memory.
  return structuredClone({ title, url: attribute('url'), body: decodeHTML(body.join('\n')), markup: 'extract' });
}
