// Files from a server, kept in the browser's Cache Storage. Without one, as in some private windows, nothing is kept.
import { sha256 } from '../core/artifacts/files.ts';
import { concat } from '../tables/source.ts';
import { BrowserError } from './messages.ts';

export interface Remote {
  url: string;
  /** Of the download. */
  bytes: number;
  /** Of the content, unpacked if it comes gzipped. */
  sha256: string;
}

export interface Store {
  /** A file that may change: from the server, or from the cache when the server is out of reach. */
  latest(url: string): Promise<Uint8Array>;
  /** The files that are not cached. */
  missing<File extends Remote>(files: readonly File[]): Promise<File[]>;
  /** A file from the cache, or else from the server. */
  get(file: Remote, onBytes?: (count: number) => void): Promise<Uint8Array>;
  /** Drops earlier versions' files. */
  keepOnly(files: readonly Remote[]): Promise<void>;
}

type Bytes = Uint8Array<ArrayBuffer>;

const HASH_PARAMETER = '?sha256=';
const keyOf = (file: Remote): string => file.url + HASH_PARAMETER + file.sha256;
const bytesOf = async (response: Response): Promise<Bytes> => new Uint8Array(await response.arrayBuffer());

function unreachable(url: string, cause: unknown): BrowserError {
  const cure = 'Check the connection, and that the server lets this origin read it (CORS).';
  return new BrowserError('artifact_unavailable', `${url} could not be downloaded. ${cure}`, { cause });
}

async function refusal(url: string, response: Response): Promise<BrowserError> {
  const { status } = response;
  if (status === 401) return new BrowserError('unauthorized', 'The server gives its model only for a valid key.');
  const problem: { detail?: unknown } | null = await response.json().catch(() => null);
  const detail = typeof problem?.detail === 'string' ? problem.detail : 'Check the address.';
  return new BrowserError('artifact_unavailable', `${detail} (${url} answered ${status}.)`);
}

async function download(url: string, headers: HeadersInit, onBytes?: (count: number) => void): Promise<Bytes> {
  const chunks: Bytes[] = [];
  try {
    const response = await fetch(url, { headers, cache: 'no-store' });
    if (!response.ok || !response.body) throw await refusal(url, response);
    const write = (chunk: Bytes): void => {
      chunks.push(chunk);
      onBytes?.(chunk.length);
    };
    await response.body.pipeTo(new WritableStream({ write }));
  } catch (cause) {
    throw cause instanceof BrowserError ? cause : unreachable(url, cause);
  }
  return concat(chunks) as Bytes;
}

/** Some static hosts declare a .gz file as an encoding, and the browser has then unpacked it already. */
async function unpacked(url: string, bytes: Bytes): Promise<Bytes> {
  if (!(url.endsWith('.gz') && bytes[0] === 0x1f && bytes[1] === 0x8b)) return bytes;
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'));
  return bytesOf(new Response(stream)).catch(() => bytes);
}

/** The store of one artifacts folder. The key goes only to that folder. */
export async function openStore(artifacts: string, key?: string): Promise<Store> {
  const cache = await globalThis.caches?.open(`knowing ${artifacts}`).catch(() => undefined);
  const headersFor = (url: string): HeadersInit =>
    key && url.startsWith(artifacts) ? { Authorization: `Bearer ${key}` } : {};
  const cachedKeys = async (): Promise<string[]> => (await cache?.keys().catch(() => []))?.map(({ url }) => url) ?? [];
  const recall = (url: string): Promise<Bytes | undefined> | undefined =>
    cache
      ?.match(url)
      .then((response) => response && bytesOf(response))
      .catch(() => undefined);

  /** A full disk costs only the next visit's time. */
  async function kept(url: string, bytes: Bytes): Promise<Bytes> {
    await cache?.put(url, new Response(bytes)).catch(() => undefined);
    return bytes;
  }

  return {
    async latest(url) {
      try {
        return await kept(url, await download(url, headersFor(url)));
      } catch (error) {
        // A refusal has no cause, and stands: a revoked key must not go on working from the cache.
        const earlier = (error as Error).cause !== undefined && (await recall(url));
        if (earlier) return earlier;
        throw error;
      }
    },
    async missing(files) {
      const cached = new Set(await cachedKeys());
      return files.filter((file) => !cached.has(keyOf(file)));
    },
    async get(file, onBytes) {
      const earlier = await recall(keyOf(file));
      if (earlier && (await sha256(earlier)) === file.sha256) return earlier;
      const bytes = await unpacked(file.url, await download(keyOf(file), headersFor(file.url), onBytes));
      if ((await sha256(bytes)) === file.sha256) return kept(keyOf(file), bytes);
      throw new BrowserError('artifact_unavailable', `${file.url} is damaged, or changed while it loaded. Try again.`);
    },
    async keepOnly(files) {
      const wanted = new Set(files.map(keyOf));
      const stale = (await cachedKeys()).filter((url) => url.includes(HASH_PARAMETER) && !wanted.has(url));
      await Promise.allSettled(stale.map((url) => cache?.delete(url)));
    },
  };
}
