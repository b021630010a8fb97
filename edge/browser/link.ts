import { BrowserError, type Call, type LoadProgress, type Methods, type Reply } from './messages.ts';

/** The page's end of a web worker. */
export interface Link {
  call<Name extends keyof Methods>(method: Name, ...args: Parameters<Methods[Name]>): ReturnType<Methods[Name]>;
  /** Ends the worker. Calls in flight, and later ones, are rejected with `reason`. */
  close(reason: unknown): void;
}

const NO_WORKER = "The web worker failed. If the page has a Content-Security-Policy, it must allow 'worker-src blob:'.";

let workerUrl: string | undefined;

export function startWorker(onProgress?: (progress: LoadProgress) => void): Link {
  workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
  const worker = new Worker(workerUrl, { type: 'module', name: 'knowing' });
  const waiting = new Map<number, { resolve(result: unknown): void; reject(reason: unknown): void }>();
  const closed = new AbortController();
  let calls = 0;

  function close(reason: unknown): void {
    closed.abort(reason);
    worker.terminate();
    for (const { reject } of waiting.values()) reject(reason);
    waiting.clear();
  }

  worker.addEventListener('error', ({ message }) =>
    close(new BrowserError('runtime_failed', message ? `The web worker failed: ${message}` : NO_WORKER)),
  );
  worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => {
    if ('progress' in data) return onProgress?.(data.progress);
    if ('error' in data) waiting.get(data.id)?.reject(new BrowserError(data.error.code, data.error.message));
    else waiting.get(data.id)?.resolve(data.result);
    waiting.delete(data.id);
  });

  const call = (method: keyof Methods, ...args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      closed.signal.throwIfAborted();
      worker.postMessage({ id: ++calls, method, args } satisfies Call);
      waiting.set(calls, { resolve, reject });
    });
  return { call: call as Link['call'], close };
}
