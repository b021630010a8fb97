import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { extract } from 'tar-stream';
import { sourceOf } from '../../../edge/node/inputs.ts';
import { decodeLines, textLines } from '../../../edge/tables/encoding.ts';
import type { Source } from '../../../edge/tables/source.ts';
import { type Chunks, decompress } from './decompress.ts';
import { readJsonDocument, readJsonLines } from './json.ts';
import { readMediaWiki } from './mediawiki.ts';
import type { Entry } from './page.ts';
import { readDocElements } from './wikiextractor.ts';

const NOTE = /\.(md|markdown|mdx|txt|text)$/i;
const NOTE_CHARACTERS = 200_000;

/** Reads one file of any supported kind, which its content tells or, failing that, its name. */
export async function* readFileEntries(source: Chunks, name: string): AsyncGenerator<Entry> {
  const { head, chunks } = await decompress(source);
  if (head.length === 0) return yield { skipped: 'empty file', where: name };
  if (head.toString('latin1', 257, 262) === 'ustar') return yield* readTar(chunks, name);
  const startLines = await Array.fromAsync(decodeLines({ name, chunks: Readable.from([head]), tell: () => {} }));
  const start = startLines
    .map(({ text }) => text)
    .join('\n')
    .trimStart();
  yield* chooseReader(start, sourceOf(name, chunks)) ?? [{ skipped: 'not a source', where: name }];
}

function chooseReader(start: string, file: Source): AsyncIterable<Entry> | undefined {
  const { name } = file;
  if (start.startsWith('<doc ')) return readDocElements(textLines(file));
  if (/^(?:<[?!][^>]*>\s*)*<(?:mediawiki|page)[\s>]/.test(start)) return readMediaWiki(textLines(file));
  if (/^(?:\[\s*\{|\{[ \t]*\n\s*")/.test(start)) return readJsonDocument(textLines(file), name);
  if (/^\{\s*"/.test(start) || /\.(jsonl|ndjson)(\.\w+)?$/i.test(name)) return readJsonLines(textLines(file), name);
  return NOTE.test(name) ? readNote(file) : undefined;
}

async function* readTar(chunks: Chunks, name: string): AsyncGenerator<Entry> {
  const archive = extract();
  Readable.from(chunks)
    .on('error', (error) => archive.destroy(error))
    .pipe(archive as unknown as NodeJS.WritableStream);
  for await (const member of archive) {
    const content = (member as AsyncIterable<unknown>)[Symbol.asyncIterator]() as AsyncIterator<Uint8Array>;
    if (member.header.type === 'file' && !basename(member.header.name).startsWith('.')) {
      // Without `return`, as closing a member early would close the archive.
      const chunks = { [Symbol.asyncIterator]: () => ({ next: () => content.next() }) };
      yield* readFileEntries(chunks, `${name}/${member.header.name}`);
    }
    while (!(await content.next()).done);
  }
}

async function* readNote(file: Source): AsyncGenerator<Entry> {
  const { name } = file;
  let body = '';
  for await (const { text, problem } of decodeLines(file)) {
    if (problem) return yield { skipped: 'not UTF-8', where: name };
    body += `${text}\n`;
    if (body.length > NOTE_CHARACTERS) break;
  }
  const title = basename(name).replace(NOTE, '').replaceAll('_', ' ');
  yield { title, body: body.slice(0, NOTE_CHARACTERS), markup: /\.te?xt$/i.test(name) ? 'text' : 'markdown' };
}
