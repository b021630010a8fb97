// Where the model runs, and what stands in the way.
import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Knowing, LoadProgress } from '../../library.ts';
import { device, restoreDevice, startDevice, stopDevice } from '../device.ts';
import { access, connect, failure, key, models, pause } from '../server.ts';
import { Notice, set } from './controls.tsx';

export const RUNTIME_NAMES = { webgpu: 'WebGPU', wasm: 'WASM' };

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);

function Loading({ progress }: { progress?: LoadProgress }): VNode {
  if (progress?.stage !== 'downloading' || progress.total === 0) {
    return (
      <div class="loading">
        <progress aria-label="Starting the model" />
        <span>{progress ? 'Starting the model…' : 'Looking for the model…'}</span>
      </div>
    );
  }
  return (
    <div class="loading">
      <progress aria-label="Downloading the model" value={progress.loaded} max={progress.total} />
      <span>
        {megabytes(progress.loaded)} of {megabytes(progress.total)} MB, kept for next time
      </span>
    </div>
  );
}

function Running({ knowing: { runtime, whyNotWebGpu } }: { knowing: Knowing }): VNode {
  const other = runtime === 'webgpu' ? 'wasm' : undefined;
  return (
    <>
      Running here on <strong>{RUNTIME_NAMES[runtime]}</strong>. Your texts stay in this page.{' '}
      {whyNotWebGpu ?? (
        <button type="button" class="link" onClick={() => startDevice(other)}>
          {other ? 'Use WASM' : 'Try WebGPU'}
        </button>
      )}
    </>
  );
}

const PLACES = {
  off: 'Texts are sent to this server as you type.',
  loading: 'Loading. Your texts stay in this page.',
  failed: 'Nothing is checked until the model loads, or you turn this off.',
};

export function DeviceSwitch(): VNode {
  const here = device.value;
  const isOn = here.state !== 'off';
  return (
    <div class="place">
      <label class="switch">
        <input
          type="checkbox"
          role="switch"
          checked={isOn}
          aria-checked={isOn}
          aria-describedby="place"
          onChange={() => (isOn ? stopDevice() : startDevice())}
        />
        Run on this device
      </label>
      <p id="place" role="status">
        {here.state === 'ready' ? <Running knowing={here.knowing} /> : PLACES[here.state]}
      </p>
      {here.state === 'loading' && <Loading progress={here.progress} />}
      {here.state === 'failed' && (
        <Notice kind="error" onRetry={startDevice}>
          {here.message}
        </Notice>
      )}
    </div>
  );
}

function KeyForm(): VNode {
  const typed = useSignal('');
  const asker = models.value ? 'One of the models' : 'This server';
  function submit(event: Event): void {
    event.preventDefault();
    key.value = typed.value.trim();
    connect();
    if (device.value.state === 'failed') restoreDevice();
  }
  return (
    <form class="notice warning key" onSubmit={submit}>
      <p role="alert">
        {access.value === 'wrong key' ? 'The server does not know that key.' : `${asker} needs a key.`} Its owner makes
        one with <code>npm run keys</code>. The page forgets it when you leave.
      </p>
      <label class="field">
        <span>API key</span>
        <input type="password" autocomplete="off" required onInput={(event) => set(typed, event.currentTarget.value)} />
      </label>
      <button type="submit" class="primary">
        Use key
      </button>
    </form>
  );
}

/** Shown while the server has asked the page to wait. */
export function Countdown(): VNode | null {
  const now = useSignal(Date.now());
  const waiting = pause.value;
  useEffect(() => {
    now.value = Date.now();
    const timer = waiting && setInterval(() => set(now, Date.now()), 1000);
    return () => clearInterval(timer);
  }, [waiting, now]);
  if (!waiting || waiting.until <= now.value || device.value.state !== 'off') return null;
  return (
    <Notice kind="warning">
      <span role="status">
        {waiting.limited
          ? "You have reached the server's rate limit. On this device there is none."
          : 'The server is not ready.'}
      </span>{' '}
      Trying again in {Math.ceil((waiting.until - Math.max(now.value, Date.now())) / 1000)} s.
    </Notice>
  );
}

export function ServerTrouble(): VNode | null {
  if (access.value === 'needs key' || access.value === 'wrong key') return <KeyForm />;
  if (!failure.value || device.value.state !== 'off') return null;
  return (
    <Notice kind="error" onRetry={connect}>
      {failure.value}
    </Notice>
  );
}
