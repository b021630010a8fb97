// The score as a bar, with the threshold's handle on it.
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Verdict } from '../../../core/types.ts';
import { threshold } from '../request.ts';
import { set } from './controls.tsx';

/** How far a finger must go sideways before it counts as dragging. */
const DRAG_PIXELS = 8;

/** A browser moves a slider as soon as a finger lands on it, before it knows whether the finger will scroll. */
function Handle({ label, value }: { label: string; value: number }): VNode {
  const undecided = useRef<PointerEvent | undefined>(undefined);
  function land(event: PointerEvent): void {
    undecided.current = event.pointerType === 'touch' ? event : undefined;
  }
  function move({ clientX, clientY }: PointerEvent): void {
    const start = undecided.current;
    if (start && Math.abs(clientX - start.clientX) > Math.max(DRAG_PIXELS, Math.abs(clientY - start.clientY))) decide();
  }
  function decide(): void {
    undecided.current = undefined;
  }
  function slide(input: HTMLInputElement): void {
    if (undecided.current) input.valueAsNumber = value;
    else threshold.value = input.valueAsNumber;
  }
  return (
    <input
      type="range"
      class="handle"
      autocomplete="off"
      min={0}
      max={1}
      step={0.01}
      value={value}
      aria-label={label}
      onPointerDown={land}
      onPointerMove={move}
      onTouchEnd={decide}
      onTouchCancel={decide}
      onInput={(event) => slide(event.currentTarget)}
    />
  );
}

export function Meter({ verdict: { model, score, threshold: own } }: { verdict: Verdict }): VNode {
  const cut = threshold.value ?? own;
  return (
    <div class="meter">
      <div class="track">
        <span class="bar" aria-hidden="true">
          <span style={{ width: `${score * 100}%` }} />
        </span>
        <Handle label={`Threshold of ${model}`} value={cut} />
      </div>
      <p>
        Threshold <strong>{cut.toFixed(2)}</strong>{' '}
        {threshold.value === undefined ? (
          <small>drag the handle to move it</small>
        ) : (
          <button type="button" class="link" onClick={() => set(threshold, undefined)}>
            Reset to {own.toFixed(2)}
          </button>
        )}
      </p>
    </div>
  );
}
