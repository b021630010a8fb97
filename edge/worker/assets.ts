import type { ByteRange } from '../core/host.ts';
import { LOAD_DEADLINE_MS } from './deadline.ts';

/** The static assets' binding. */
export interface Fetcher {
  fetch(url: string, init?: RequestInit): Promise<Response>;
}

const urlOf = (path: string): string => `https://assets.invalid/${path.split('/').map(encodeURIComponent).join('/')}`;

/** The assets binding ignores `Range`, so the bytes before the range are read and dropped. */
async function readRange(body: ReadableStream<Uint8Array>, { offset, length }: ByteRange): Promise<Uint8Array> {
  const bytes = new Uint8Array(length);
  let position = 0;
  let filled = 0;
  for await (const chunk of body) {
    const part = chunk.subarray(Math.max(0, offset - position), offset + length - position);
    bytes.set(part, filled);
    filled += part.length;
    position += chunk.length;
    if (filled === length) break;
  }
  return bytes.subarray(0, filled);
}

/** Reads a file of the artifacts folder, or part of one. */
export async function readAsset(assets: Fetcher, path: string, range?: ByteRange): Promise<Uint8Array> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), LOAD_DEADLINE_MS);
  try {
    const response = await assets.fetch(urlOf(path), { signal: stop.signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`The assets binding answered ${response.status}.`);
    }
    return range ? await readRange(response.body, range) : new Uint8Array(await response.arrayBuffer());
  } finally {
    clearTimeout(timer);
  }
}

/** A file as a stream, which passes through the Worker without filling its memory; undefined when there is none. */
export async function openAsset(assets: Fetcher, path: string): Promise<ReadableStream<Uint8Array> | undefined> {
  const { ok, status, body } = await assets.fetch(urlOf(path));
  if (ok && body) return body;
  await body?.cancel();
  if (status !== 404) throw new Error(`The assets binding answered ${status}.`);
  return undefined;
}
