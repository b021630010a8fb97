// The server behind the page: its models, its key and its rate limits.
import { signal } from '@preact/signals';
import { ApiError, type Client, createClient, type ModelInfo } from '../../library/client.ts';

/** A file's requests stay under the 120 a minute that a caller without a key gets, with some to spare for typing. */
const FILE_REQUEST_GAP_MS = 600;
const RETRIES = 3;

/** Kept in memory only, and never written into the code samples. */
export const key = signal('');
export const access = signal<'open' | 'needs key' | 'wrong key' | 'keyed'>('open');

/** Undefined until the server has listed them. */
export const models = signal<ModelInfo[] | undefined>(undefined);
export const failure = signal<string | undefined>(undefined);
export const connectingSince = signal<number | undefined>(undefined);

/** Set while the server has asked us to wait. */
export const retryAfter = signal<{ limited: boolean; until: number } | undefined>(undefined);

async function watchedFetch(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  const seconds = Number(response.headers.get('Retry-After'));
  retryAfter.value = seconds > 1 ? { limited: response.status === 429, until: Date.now() + seconds * 1000 } : undefined;
  if (response.status === 401) access.value = key.peek() ? 'wrong key' : 'needs key';
  return response;
}

function pacedFetch(): typeof watchedFetch {
  let next = 0;
  return async (url, init) => {
    if (!key.peek()) await new Promise((resolve) => setTimeout(resolve, Math.max(0, next - Date.now())));
    next = Date.now() + FILE_REQUEST_GAP_MS;
    return watchedFetch(url, init);
  };
}

const clientOver = (send: typeof watchedFetch): Client =>
  createClient({ url: location.origin, key: key.peek(), retries: RETRIES, fetch: send });

export const client = (): Client => clientOver(watchedFetch);
export const fileClient = (): Client => clientOver(pacedFetch());

/** The client cannot tell a server that is down from a device that is offline. */
export function messageOf(error: unknown): string {
  const isOffline = error instanceof ApiError && error.code === 'unreachable' && !navigator.onLine;
  return isOffline ? 'This needs the network, and the device is offline.' : (error as Error).message;
}

/** Lists the models, which also shows whether the key is good. */
export async function connect(): Promise<void> {
  failure.value = undefined;
  // A header cannot hold other characters, and `fetch` would fail as if the server were down.
  if (/[^ -~]/.test(key.peek())) {
    access.value = 'wrong key';
    return;
  }
  // What the server said of an earlier key must not stand for this one.
  if (access.peek() === 'wrong key') access.value = 'needs key';
  connectingSince.value = Date.now();
  try {
    models.value = await client().models();
    access.value = key.peek() ? 'keyed' : 'open';
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) failure.value = messageOf(error);
  } finally {
    connectingSince.value = undefined;
  }
}
