// The switch that moves the model onto this device. While it is on, nothing falls back to the server.
import { signal } from '@preact/signals';
import type { Knowing, LoadProgress, Runtime } from '../library.ts';
import { importLibrary } from './parts.ts';
import { key } from './server.ts';

export type Device =
  | { state: 'off' }
  | { state: 'loading'; progress?: LoadProgress; since: number }
  | { state: 'ready'; knowing: Knowing; progress?: LoadProgress }
  | { state: 'failed'; message: string };

const REMEMBERED = 'knowing on-device';

export const device = signal<Device>({ state: 'off' });

let loading: AbortController | undefined;

/** Tabs share localStorage, so it only tells a new tab how to start. A tab keeps its own choice in sessionStorage. */
function remember(choice: Runtime | 'auto' | 'off'): void {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(REMEMBERED, choice);
  } catch {
    // A browser that blocks storage still keeps a tab's history.
    history.replaceState(choice, '');
  }
}

function recall(): string | null {
  try {
    return history.state ?? sessionStorage.getItem(REMEMBERED) ?? localStorage.getItem(REMEMBERED);
  } catch {
    return null;
  }
}

function replace(next: Device): void {
  const before = device.peek();
  loading?.abort();
  device.value = next;
  if (before.state === 'ready') before.knowing.close();
}

export async function startDevice(runtime?: Runtime): Promise<void> {
  replace({ state: 'loading', since: Date.now() });
  remember(runtime ?? 'auto');
  loading = new AbortController();
  const { signal } = loading;
  try {
    const { load } = await importLibrary();
    const onProgress = (progress: LoadProgress): void => {
      const here = device.peek();
      if (signal.aborted) return;
      // Once it is ready, this is the model for other languages.
      device.value = here.state === 'ready' ? { ...here, progress } : { state: 'loading', progress, since: Date.now() };
    };
    const knowing = await load({ url: location.origin, key: key.peek(), runtime, signal, onProgress });
    device.value = { state: 'ready', knowing };
  } catch (error) {
    if (!signal.aborted) device.value = { state: 'failed', message: (error as Error).message };
  }
}

export function stopDevice(): void {
  remember('off');
  replace({ state: 'off' });
}

/** Someone who chose privacy expects it still after a reload. */
export function restoreDevice(): void {
  const remembered = recall() ?? 'off';
  if (remembered !== 'off') startDevice(remembered === 'wasm' ? 'wasm' : undefined);
}
