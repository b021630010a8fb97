import type { Breaker } from './breaker.ts';

/** Names the release of the host that made an answer. */
export const RELEASE_HEADER = 'X-Knowing-Release';

export interface OriginSettings {
  url: string;
  secret: string;
  timeoutMs: number;
}

export interface OriginCall {
  /** One of our own routes' paths, never what a caller wrote. */
  path: string;
  body?: string;
  requestId: string;
  /** The caller's: when it leaves, the origin drops the work. */
  signal: AbortSignal;
}

/** The origin's answer, to be passed on, or why there is none. */
export type OriginOutcome = { response: Response; failure?: undefined } | { response?: undefined; failure: string };

export interface OriginLink {
  ask(call: OriginCall): Promise<OriginOutcome>;
  isDown(): boolean;
}

/** What concerns the caller. Any other status, such as a 401 for the shared secret, is the origin's failure. */
const PASSED_ON = new Set([200, 413, 422, 429]);

async function exchange({ url, secret, timeoutMs }: OriginSettings, call: OriginCall): Promise<OriginOutcome> {
  const { path, body, requestId, signal } = call;
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const answer = await fetch(url.replace(/\/+$/, '') + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { Authorization: `Bearer ${secret}`, 'Content-Type': 'application/json', 'X-Request-Id': requestId },
      body,
      // Following a redirect would hand the secret and the texts to an address that is not in the configuration.
      redirect: 'manual',
      signal: AbortSignal.any([signal, timeout]),
    });
    // Read whole, so that an origin which dies in the middle of its answer counts as down.
    const bytes = await answer.arrayBuffer();
    const { status } = answer;
    const headers = new Headers({ 'Content-Type': answer.headers.get('Content-Type') ?? '' });
    if (!PASSED_ON.has(status)) return { failure: `The origin answered ${status}.` };
    if (!headers.get('Content-Type')?.includes('json')) return { failure: "The origin's answer is not JSON." };
    if (status === 429) headers.set('Retry-After', answer.headers.get('Retry-After') ?? '1');
    // The origin may be a release ahead of the edge or behind it, and its answer is wholly its own.
    const release = answer.headers.get(RELEASE_HEADER);
    if (release) headers.set(RELEASE_HEADER, release);
    return { response: new Response(bytes, { status, headers }) };
  } catch {
    signal.throwIfAborted();
    return { failure: timeout.aborted ? `The origin took over ${timeoutMs} ms.` : 'The origin could not be reached.' };
  }
}

/** `breaker` outlives the link, which is made again when the settings change. */
export function linkOrigin(settings: OriginSettings, breaker: Breaker): OriginLink {
  return {
    isDown: breaker.isOpen,
    async ask(call) {
      if (!breaker.admit()) return { failure: 'The circuit breaker is open.' };
      const outcome = await exchange(settings, call);
      breaker.record(outcome.response !== undefined);
      return outcome;
    },
  };
}
