/** A Chrome DevTools Protocol session with one Worker. */
export interface Inspector {
  call<T>(method: string, params?: object): Promise<T>;
  /** The value of an expression in the Worker's global scope. */
  evaluate<T>(expression: string): Promise<T>;
  on(event: string, listener: () => void): void;
  close(): void;
}

export async function openInspector(base: URL, worker: string): Promise<Inspector> {
  const socket = new WebSocket(new URL(`/core:user:${worker}`, base));
  const replies = new Map<number, PromiseWithResolvers<unknown>>();
  const listeners = new Map<string, () => void>();
  let lastId = 0;
  socket.addEventListener('message', ({ data }) => {
    const { id, method, result, error } = JSON.parse(data);
    if (error) replies.get(id)?.reject(new Error(`The inspector of ${worker} refused: ${error.message}`));
    else replies.get(id)?.resolve(result);
    replies.delete(id);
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
    });
    if (exceptionDetails) throw new Error(`An expression failed in ${worker}: ${result.description}`);
    return result.value;
  }

  return { call, evaluate, on: (event, listener) => void listeners.set(event, listener), close: () => socket.close() };
}
