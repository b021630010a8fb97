import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { extract } from 'tar-stream';
import { type Chunks, decode, decompress, encodingOf, isEncodingError, type Peeked, splitLines } from './chunks.ts';
import { readJsonDocument, readJsonLines } from './json.ts';
import { readMediaWiki } from './mediawiki.ts';
import type { Entry } from './page.ts';
import { readDocElements } from './wikiextractor.ts';

const NOTE = /\.(md|markdown|mdx|txt|text)$/i;
const NOTE_CHARACTERS = 200_000;

/** Reads one file of any supported kind, which its content tells or, failing that, its name. */
export async function* readFileEntries(source: Chunks, name: string): AsyncGenerator<Entry> {
  const file = await decompress(source);
  try {
    yield* chooseReader(file, name) ?? [{ skipped: 'not a source', where: name }];
  } finally {
    await file.close();
  }
}

function chooseReader(file: Peeked, name: string): AsyncIterable<Entry> | Entry[] | undefined {
  if (file.head.toString('latin1', 257, 262) === 'ustar') return readTar(file.chunks, name);
  const start = new TextDecoder(encodingOf(file.head)).decode(file.head).trimStart();
  if (file.head.length === 0) return [{ skipped: 'empty file', where: name }];
  if (start.startsWith('<doc ')) return readDocElements(splitLines(decode(file)));
  if (/^(?:<[?!][^>]*>\s*)*<(?:mediawiki|page)[\s>]/.test(start)) return readMediaWiki(decode(file));
  if (/^(?:\[\s*\{|\{[ \t]*[\r\n]\s*")/.test(start)) return readJsonDocument(decode(file), name);
  if (/^\{\s*"/.test(start) || /\.(jsonl|ndjson)(\.\w+)?$/i.test(name)) {
    return readJsonLines(splitLines(decode(file)), name);
  }
  return NOTE.test(name) ? readNote(file, name) : undefined;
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

async function* readNote(file: Peeked, name: string): AsyncGenerator<Entry> {
  let body = '';
  try {
    for await (const text of decode(file)) {
      body += text;
      if (body.length > NOTE_CHARACTERS) break;
    }
  } catch (error) {
    if (!isEncodingError(error)) throw error;
    return yield { skipped: 'not UTF-8', where: name };
  }
  const title = basename(name).replace(NOTE, '').replaceAll('_', ' ');
  yield { title, body: body.replace(/\r\n?/g, '\n'), markup: /\.te?xt$/i.test(name) ? 'text' : 'markdown' };
}
