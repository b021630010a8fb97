export interface TransportOptions {
  /** The server, such as `http://127.0.0.1:8787`. */
  url: string | URL;
  /** An API key. Without one the caller is anonymous. */
  key?: string;
  /** How often to try again after a lost connection, a 429, a 502, a 503 or a 504. @default 3 */
  retries?: number;
  /** How long one attempt may take. @default 120000 */
  timeoutMs?: number;
  /** Replaces the global `fetch`, for instance with a service binding's. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface ApiErrorDetails {
  /** The problem's stable code; or `unreachable` and `bad_response`, which the client gives. */
  code: string;
  /** The HTTP status, when there was an answer. */
  status?: number;
  requestId?: string;
  /** Seconds after which the server expects another try to work. */
  retryAfter?: number;
  /** With a 413: how many of the list's first items the server would take. */
  fits?: number;
}

/** A request that failed for good. The message names the cause and the cure. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  declare readonly code: string;
  declare readonly status?: number;
  declare readonly requestId?: string;
  declare readonly retryAfter?: number;
  declare readonly fits?: number;

  constructor(message: string, details: ApiErrorDetails, options?: ErrorOptions) {
    super(message, options);
    Object.assign(this, details);
  }
}

/** GETs `path`, or POSTs `body` to it, and gives the answer's JSON, if it has any. */
export type Send = <T>(path: string, body?: object, signal?: AbortSignal) => Promise<T>;

const RETRIED = new Set([undefined, 429, 502, 503, 504]);
const FIRST_BACKOFF_MS = 250;
const LONGEST_WAIT_MS = 60_000;

function baseOf(url: string | URL): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol !== 'http:' && parsed?.protocol !== 'https:') {
    const message = `url must begin with http:// or https://, as in http://127.0.0.1:8787, not "${url}".`;
    throw new ApiError(message, { code: 'invalid_field' });
  }
  return parsed.origin + parsed.pathname.replace(/\/+$/, '');
}

function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    }
    signal?.addEventListener('abort', wake);
  });
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const json = JSON.parse(text);
    return typeof json === 'object' && json !== null ? json : undefined;
  } catch {
    return undefined;
  }
}

function failureOf(url: string, { status, headers }: Response, problem?: Record<string, unknown>): ApiError {
  const details = {
    status,
    requestId: headers.get('X-Request-Id') ?? undefined,
    retryAfter: Number(headers.get('Retry-After')) || undefined,
  };
  if (typeof problem?.code === 'string' && typeof problem.detail === 'string') {
    return new ApiError(problem.detail, { ...details, code: problem.code, fits: problem.fits as number | undefined });
  }
  const message = `${url} answered ${status} with something other than Knowing's JSON. Check the URL.`;
  return new ApiError(message, { ...details, code: 'bad_response' });
}

/** Any request may be sent again: feedback counts once, and the other routes change nothing. */
export function createTransport(options: TransportOptions): Send {
  const { key, retries = 3, timeoutMs = 120_000, fetch: send = (url, init) => fetch(url, init) } = options;
  const base = baseOf(options.url);
  const headers = { 'Content-Type': 'application/json', ...(key && { Authorization: `Bearer ${key}` }) };

  async function attempt(url: string, body?: string, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    const limit = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]);
    let response: Response;
    let text: string;
    try {
      response = await send(url, { method: body ? 'POST' : 'GET', headers, body, signal: limit });
      text = await response.text();
    } catch (cause) {
      signal?.throwIfAborted();
      const reason = limit.aborted ? `did not answer within ${timeoutMs} ms` : 'could not be reached';
      throw new ApiError(`${base} ${reason}. Check that the server is running.`, { code: 'unreachable' }, { cause });
    }
    if (response.status === 204) return undefined;
    const json = parseObject(text);
    if (response.ok && json) return json;
    throw failureOf(url, response, json);
  }

  return async <T>(path: string, body?: object, signal?: AbortSignal): Promise<T> => {
    const json = JSON.stringify(body);
    for (let tried = 0; ; tried++) {
      try {
        return (await attempt(base + path, json, signal)) as T;
      } catch (error) {
        if (!(error instanceof ApiError && RETRIED.has(error.status)) || tried >= retries) throw error;
        // The random part keeps callers that were refused together from returning together.
        const backoff = FIRST_BACKOFF_MS * 2 ** tried * (0.5 + Math.random());
        await sleep(Math.min((error.retryAfter ?? 0) * 1000 + backoff, LONGEST_WAIT_MS), signal);
      }
    }
  };
}
