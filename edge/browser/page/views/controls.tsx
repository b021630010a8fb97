// Small parts that several views share.
import type { Signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';

interface NoticeProps {
  kind: 'error' | 'warning' | 'info';
  children: ComponentChildren;
  onRetry?: () => void;
}

export function Notice({ kind, children, onRetry }: NoticeProps): VNode {
  return (
    <div class={`notice ${kind}`} role={kind === 'error' ? 'alert' : undefined}>
      <p>{children}</p>
      {onRetry && (
        <button type="button" onClick={() => onRetry()}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Checkbox({ label, hint, value }: { label: string; hint?: string; value: Signal<boolean> }): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={value.value} onChange={(event) => set(value, event.currentTarget.checked)} />
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

interface SelectProps {
  label: string;
  value: Signal<string>;
  /** What the empty value is called. */
  fallback: string;
  choices: readonly string[];
}

export function Select({ label, value, fallback, choices }: SelectProps): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select
        value={choices.includes(value.value) ? value.value : ''}
        onChange={(event) => set(value, event.currentTarget.value)}
      >
        <option value="">{fallback}</option>
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    </label>
  );
}

export function set<T>(target: Signal<T>, value: T): void {
  target.value = value;
}

export const count = (number: number, noun: string): string =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
