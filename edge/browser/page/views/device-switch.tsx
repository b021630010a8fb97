// Where the model runs.
import type { VNode } from 'preact';
import type { Knowing, LoadProgress } from '../../library.ts';
import { device, restoreDevice, startDevice, stopDevice } from '../device.ts';
import { Notice } from './controls.tsx';
import { Waiting } from './waiting.tsx';

export const RUNTIME_NAMES = { webgpu: 'WebGPU', wasm: 'WASM' };

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);

const isUnderWay = (progress?: LoadProgress): boolean => progress !== undefined && progress.loaded < progress.total;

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
          autocomplete="off"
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
      {(here.state === 'loading' || (here.state === 'ready' && isUnderWay(here.progress))) && (
        <Loading progress={here.progress} />
      )}
      {here.state === 'loading' && here.progress?.stage !== 'starting' && (
        <Waiting since={here.since} on="the server" />
      )}
      {here.state === 'failed' && (
        <Notice kind="error" onRetry={restoreDevice}>
          {here.message}
        </Notice>
      )}
    </div>
  );
}
