// The switch that moves the model onto this device. While it is on, nothing falls back to the server.
import { signal } from '@preact/signals';
import type { Knowing, LoadProgress, Runtime } from '../library.ts';
import { key } from './server.ts';

export type Device =
  | { state: 'off' }
  | { state: 'loading'; progress?: LoadProgress }
  | { state: 'ready'; knowing: Knowing }
  | { state: 'failed'; message: string };

const REMEMBERED = 'knowing on-device';

export const device = signal<Device>({ state: 'off' });

let loading: AbortController | undefined;

/** A browser that blocks storage throws, and the switch is then off on each visit. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function replace(next: Device): void {
  const before = device.peek();
  loading?.abort();
  device.value = next;
  if (before.state === 'ready') before.knowing.close();
}

export async function startDevice(runtime?: Runtime): Promise<void> {
  replace({ state: 'loading' });
  withStorage((storage) => storage.setItem(REMEMBERED, runtime ?? 'auto'));
  loading = new AbortController();
  const { signal } = loading;
  try {
    const { load } = await import('../library.ts');
    const onProgress = (progress: LoadProgress): void => {
      if (!signal.aborted) device.value = { state: 'loading', progress };
    };
    const knowing = await load({ url: location.origin, key: key.peek(), runtime, signal, onProgress });
    device.value = { state: 'ready', knowing };
  } catch (error) {
    if (!signal.aborted) device.value = { state: 'failed', message: (error as Error).message };
  }
}

export function stopDevice(): void {
  withStorage((storage) => storage.removeItem(REMEMBERED));
  replace({ state: 'off' });
}

/** Someone who chose privacy expects it still after a reload. */
export function restoreDevice(): void {
  const remembered = withStorage((storage) => storage.getItem(REMEMBERED));
  if (remembered) startDevice(remembered === 'wasm' ? 'wasm' : undefined);
}
