import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { unreadable } from '../../../edge/node/inputs.ts';
import type { Article } from '../article.ts';
import { termsAmong } from '../only-terms.ts';
import { readFileEntries } from './formats.ts';
import { toArticle } from './lead.ts';
import type { Entry } from './page.ts';

const DUMP = /\.(jsonl|ndjson|gz|tgz|bz2|tar)$|wiki.*\.xml$|^wiki_\d+$/i;
const ABOUT_A_DUMP = /^(readme|source|licen[cs]e|notice)\b/i;

const FORMATS =
  'MediaWiki XML, Wikimedia Enterprise, WikiExtractor output, {title, text} lines, Markdown (.md) or text (.txt)';

export interface SourceFile {
  path: string;
  /** The path from the source that the user named, which is the same on every machine. */
  name: string;
  bytes: number;
  /** A file that was named must be a source. One found in a folder is passed over if it is not. */
  role: 'named' | 'found' | 'notes on a dump';
}

/** The files of the sources in a fixed order, less hidden ones and the `excluded` folders. `-` is standard input. */
export async function listFiles(sources: readonly string[], excluded: readonly string[]): Promise<SourceFile[]> {
  const passedOver = await Promise.all(excluded.map((path) => realpath(path).catch(() => path)));
  const seen = new Set<string>();

  async function visit(path: string, name: string, role: SourceFile['role']): Promise<SourceFile[]> {
    const stats = await stat(path).catch((cause) => {
      if (role === 'named') throw new Error(`There is no file or folder ${path}.`, { cause });
    });
    if (!stats) return [];
    const real = await realpath(path).catch(() => path);
    if (seen.has(real) || (role !== 'named' && passedOver.includes(real))) return [];
    seen.add(real);
    if (!stats.isDirectory())
      return stats.isFile() || role === 'named' ? [{ path, name, bytes: stats.size, role }] : [];

    const children = (await readdir(path)).filter((child) => !child.startsWith('.') && child !== 'node_modules').sort();
    const holdsDump = children.some((child) => DUMP.test(child));
    const found: SourceFile[][] = [];
    for (const child of children) {
      const about = holdsDump && ABOUT_A_DUMP.test(child) && !DUMP.test(child);
      found.push(await visit(join(path, child), `${name}/${child}`, about ? 'notes on a dump' : 'found'));
    }
    return found.flat();
  }

  const files: SourceFile[][] = [];
  for (const source of sources) {
    if (source === '-') files.push([{ path: source, name: 'standard input', bytes: 0, role: 'named' }]);
    else files.push(await visit(source, basename(resolve(source)), 'named'));
  }
  return files.flat();
}

/** Streams the entries of the files. `onBytes` hears of each chunk that is read, as it is on disk. */
export async function* readSources(
  files: readonly SourceFile[],
  onBytes: (bytes: number) => void,
): AsyncGenerator<Entry> {
  async function* counted(path: string): AsyncGenerator<Uint8Array> {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      onBytes(chunk.length);
      yield chunk;
    }
  }
  for (const { path, name, role } of files) {
    if (role === 'notes on a dump') {
      yield { skipped: 'not a source', where: name };
      continue;
    }
    const chunks = counted(path);
    try {
      for await (const entry of readFileEntries(chunks, name)) {
        const unknown = 'skipped' in entry && entry.skipped === 'not a source' && entry.where === name;
        if (unknown && role === 'named') throw new Error(`it is not ${FORMATS}.`);
        yield entry;
      }
    } catch (cause) {
      throw unreadable(path === '-' ? name : path, cause);
    } finally {
      await chunks.return(undefined);
    }
  }
}

/** The articles of the sources, less whatever a pack would skip. */
export async function* readArticles(sources: readonly string[], onlyTerms = false): AsyncGenerator<Article> {
  const entries = readSources(await listFiles(sources, []), () => {});
  for await (const entry of onlyTerms ? termsAmong(entries) : entries) {
    const article = 'skipped' in entry ? entry : toArticle(entry);
    if (!('skipped' in article)) yield article;
  }
}
