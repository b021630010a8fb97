/** A Chrome DevTools Protocol session with one Worker. */
export interface Inspector {
  call<T>(method: string, params?: object): Promise<T>;
  /** The value of an expression in the Worker's global scope. */
  evaluate<T>(expression: string): Promise<T>;
  collectGarbage(): Promise<void>;
  on(event: string, listener: () => void): void;
  close(): void;
}

export async function openInspector(base: URL, worker: string): Promise<Inspector> {
  const socket = new WebSocket(new URL(`/core:user:${worker}`, base));
  const replies = new Map<number, PromiseWithResolvers<unknown>>();
  const listeners = new Map<string, () => void>();
  let lastId = 0;
  let contextId: number | undefined;
  socket.addEventListener('message', ({ data }) => {
    const { id, method, params, result, error } = JSON.parse(data);
    if (error) replies.get(id)?.reject(new Error(`The inspector of ${worker} refused: ${error.message}`));
    else replies.get(id)?.resolve(result);
    replies.delete(id);
    if (method === 'Runtime.executionContextCreated') contextId = params.context.id;
    listeners.get(method)?.();
  });
  socket.addEventListener('close', () => {
    for (const { reject } of replies.values()) reject(new Error(`The inspector of ${worker} closed.`));
  });
  await new Promise((resolve, reject) => {
    socket.addEventListener('open', resolve);
    socket.addEventListener('error', () => reject(new Error(`The inspector of ${worker} did not open.`)));
  });

  function call<T>(method: string, params = {}): Promise<T> {
    const reply = Promise.withResolvers<unknown>();
    replies.set(++lastId, reply);
    socket.send(JSON.stringify({ id: lastId, method, params }));
    return reply.promise as Promise<T>;
  }

  async function evaluate<T>(expression: string): Promise<T> {
    type Evaluation = { result: { value: T; description?: string }; exceptionDetails?: object };
    const { result, exceptionDetails } = await call<Evaluation>('Runtime.evaluate', {
      expression,
      returnByValue: true,
      contextId,
    });
    if (exceptionDetails) throw new Error(`An expression failed in ${worker}: ${result.description}`);
    return result.value;
  }

  // HeapProfiler.collectGarbage waits for a task that an idle Worker never runs, but a query collects at once.
  async function collectGarbage(): Promise<void> {
    const { result } = await call<{ result: { objectId: string } }>('Runtime.evaluate', {
      expression: '({})',
      contextId,
    });
    await call('Runtime.queryObjects', { prototypeObjectId: result.objectId });
  }

  // workerd has no default context, and names its one context when this is enabled.
  await call('Runtime.enable');
  return {
    call,
    evaluate,
    collectGarbage,
    on: (event, listener) => void listeners.set(event, listener),
    close: () => socket.close(),
  };
}
