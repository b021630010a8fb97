/** Runs `load` the first time that it meets `key`. A load that fails is forgotten, so the next call tries again. */
export type Once = <T>(key: string, load: () => Promise<T>) => Promise<T>;

export function createOnce(): Once {
  const loads = new Map<string, Promise<unknown>>();
  return <T>(key: string, load: () => Promise<T>): Promise<T> => {
    let loading = loads.get(key) as Promise<T> | undefined;
    if (!loading) {
      loading = load();
      loads.set(key, loading);
      loading.catch(() => loads.delete(key));
    }
    return loading;
  };
}

/** `Promise.all`, but a failure waits for the others: in workerd, a load whose request has ended never settles. */
export async function together<const Loads extends readonly unknown[]>(
  loads: Loads,
): Promise<{ -readonly [At in keyof Loads]: Awaited<Loads[At]> }> {
  await Promise.allSettled(loads);
  return Promise.all(loads);
}
