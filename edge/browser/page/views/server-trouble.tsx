// What stands between the page and its server.
import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { device, restoreDevice } from '../device.ts';
import { access, connect, connectingSince, failure, key, models } from '../server.ts';
import { Notice, set } from './controls.tsx';
import { Waiting } from './waiting.tsx';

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

export function ServerTrouble(): VNode {
  const wantsKey = access.value === 'needs key' || access.value === 'wrong key';
  const needsServer = wantsKey || device.value.state === 'off';
  return (
    <>
      {wantsKey && <KeyForm />}
      {needsServer && connectingSince.value && <Waiting since={connectingSince.value} on="the server" />}
      {needsServer && failure.value && (
        <Notice kind="error" onRetry={connect}>
          {failure.value}
        </Notice>
      )}
    </>
  );
}
