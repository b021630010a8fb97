// Small parts that several views share. Controls have `autocomplete` off, or Back would refill them and fire no event.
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

export function Part({ title, hint, children }: { title: string; hint?: string; children: ComponentChildren }): VNode {
  return (
    <section class="part">
      <h4>
        {title} {hint && <small>{hint}</small>}
      </h4>
      {children}
    </section>
  );
}

interface CheckboxProps {
  label: string;
  hint?: string;
  value: Signal<boolean>;
  /** A box that would do nothing is shown as off. */
  disabled?: boolean;
}

export function Checkbox({ label, hint, value, disabled = false }: CheckboxProps): VNode {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        autocomplete="off"
        disabled={disabled}
        checked={value.value && !disabled}
        onChange={(event) => set(value, event.currentTarget.checked)}
      />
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
        autocomplete="off"
        disabled={choices.length === 0}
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

export const countOf = (number: number, noun: string): string =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
