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
