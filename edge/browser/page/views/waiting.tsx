// Says what the page is waiting for, once that has taken long.
import { useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { device } from '../device.ts';
import { retryAfter } from '../server.ts';
import { Notice, set } from './controls.tsx';

const PATIENCE_MS = 4000;

type Place = 'the server' | 'this device';

export const place = (): Place => (device.value.state === 'off' ? 'the server' : 'this device');

const secondsIn = (ms: number): string => `${Math.ceil(ms / 1000)} s`;

/** The count is outside the status, which a screen reader would otherwise read out every second. */
const Wait = ({ reason, children }: { reason: string; children: ComponentChildren }): VNode => (
  <div class="waiting">
    <Notice kind="warning">
      <span role="status">{reason}</span> {children}
    </Notice>
  </div>
);

export function Waiting({ since, on = place() }: { since: number; on?: Place }): VNode | null {
  const tick = useSignal(0);
  useEffect(() => {
    const timer = setInterval(() => set(tick, Date.now()), 1000);
    return () => clearInterval(timer);
  }, [tick]);
  const now = Math.max(tick.value, Date.now());
  const asked = place() === 'the server' ? retryAfter.value : undefined;
  if (asked && asked.until > now) {
    const reason = asked.limited
      ? "You have reached the server's rate limit. On this device there is none."
      : 'The server is not ready.';
    return <Wait reason={reason}>Trying again in {secondsIn(asked.until - now)}.</Wait>;
  }
  if (now - since < PATIENCE_MS) return null;
  return <Wait reason={`Waiting for ${on}.`}>No answer for {secondsIn(now - since)}.</Wait>;
}
