import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { sha256 } from '../../../edge/core/artifacts/files.ts';
import { replaceFile } from '../../../edge/node/outputs.ts';
import { readUnpacked } from '../table.ts';
import type { Source } from './sources.ts';

export const GITHUB = 'https://raw.githubusercontent.com';

const TIMEOUT_MS = 120_000;

/**
 * Puts one file into a set's folder, unless it is there already. The file appears whole and checked or not at all, so
 * an interrupted run resumes at the next file. One with other content is kept beside it, as `.replaced`.
 */
export async function fetchFile(source: Source, folder: string, base: string): Promise<'present' | 'fetched'> {
  const path = join(folder, source.file);
  if ((await readUnpacked(path).then(sha256, () => undefined)) === source.sha256) return 'present';

  const root = `${base.replace(/\/$/, '')}/${source.commit}`;
  const content = await contentOf(source, root);
  const hash = await sha256(content);
  if (hash !== source.sha256) {
    throw new Error(`what came from ${root} has the SHA-256 ${hash}, not ${source.sha256}. It was not stored`);
  }
  await mkdir(dirname(path), { recursive: true });
  if (existsSync(path)) await replaceFile(`${path}.replaced`, await readFile(path));
  await replaceFile(path, path.endsWith('.gz') ? gzipSync(content) : content);
  return 'fetched';
}

async function contentOf({ file, path }: Source, root: string): Promise<Uint8Array> {
  if (Array.isArray(path)) return joinTables(await Promise.all(path.map((part) => download(`${root}/${part}`))));
  const bytes = await download(`${root}/${path}`);
  if (!path.endsWith('.zip')) return bytes;
  const wanted = basename(file, '.gz');
  const [member] = Object.values(unzipSync(bytes, { filter: ({ name }) => basename(name) === wanted }));
  if (!member) throw new Error(`${root}/${path} holds no ${wanted}`);
  return member;
}

function joinTables(tables: Buffer[]): Buffer {
  const lines = tables.flatMap((table, index) =>
    table
      .toString()
      .replace(/\n$/, '')
      .split('\n')
      .slice(index === 0 ? 0 : 1),
  );
  return Buffer.from(`${lines.join('\n')}\n`);
}

async function download(url: string): Promise<Buffer> {
  const unreachable = (cause: Error): never => {
    throw new Error(`could not get ${url} (${(cause.cause as Error | undefined)?.message || cause.message})`, {
      cause,
    });
  };
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(unreachable);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer().catch(unreachable));
}
