// Streams the text of a corpus: plain text, WikiExtractor's `doc` elements, or JSON Lines with a `text` field.
import { createReadStream } from 'node:fs';
import { decodeHTML } from 'entities';
import { sourceOf, unreadable } from '../../../edge/node/inputs.ts';
import { textLines } from '../../../edge/tables/encoding.ts';
import { decompress } from '../../knowledge/sources/decompress.ts';
import { listFiles, type SourceFile } from '../../knowledge/sources/sources.ts';

const ABOUT_THE_TEXT = /\/(readme|source|licen[cs]e|notice)(\.\w+)?$/i;

/** The files below a folder, or the one file named, less the notes that say what they are. */
export async function corpusFiles(path: string): Promise<SourceFile[]> {
  const files = await listFiles([path], []);
  return files.filter(({ role, name }) => role === 'named' || !ABOUT_THE_TEXT.test(name));
}

function textOfRecord(line: string, number: number): string {
  try {
    const { text } = JSON.parse(line);
    if (typeof text === 'string') return text;
  } catch {}
  throw new Error(`line ${number} is not a JSON object with a "text". Mend the line or remove it.`);
}

async function* paragraphsIn(lines: AsyncIterable<string>): AsyncGenerator<string> {
  let format: 'json' | 'docs' | 'plain' | undefined;
  let number = 0;
  for await (const untrimmed of lines) {
    number++;
    const line = untrimmed.trim();
    if (line === '') continue;
    format ??= /^\{\s*"/.test(line) ? 'json' : line.startsWith('<doc ') ? 'docs' : 'plain';
    if (format === 'json') yield* textOfRecord(line, number).split(/[\r\n]+/);
    else if (format === 'plain') yield line;
    else if (!/^<(doc |\/doc>)/.test(line)) yield decodeHTML(line);
  }
}

/** The lines of text in a file, which may be packed with gzip or bzip2. */
export async function* readParagraphs(path: string): AsyncGenerator<string> {
  const file = createReadStream(path);
  try {
    yield* paragraphsIn(textLines(sourceOf(path, (await decompress(file)).chunks)));
  } catch (cause) {
    throw unreadable(path, cause);
  } finally {
    file.destroy();
  }
}
