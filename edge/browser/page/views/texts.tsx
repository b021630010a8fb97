import type { VNode } from 'preact';
import type { Pair } from '../../../core/types.ts';
import { answering, checkNow } from '../checks.ts';
import { EXAMPLES } from '../examples.ts';
import { hasVerifier, pair, strict, verify } from '../request.ts';
import { Checkbox, set } from './controls.tsx';

function submit(event: Event): void {
  event.preventDefault();
  checkNow();
}

function Text({ name, label }: { name: keyof Pair; label: string }): VNode {
  return (
    <div class="text">
      <label for={name}>{label}</label>
      {/* Some browsers check spelling on their maker's servers. */}
      <textarea
        id={name}
        rows={2}
        dir="auto"
        required
        spellcheck={false}
        autocomplete="off"
        value={pair.value[name]}
        onInput={(event) => set(pair, { ...pair.value, [name]: event.currentTarget.value })}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)}
      />
    </div>
  );
}

function Example({ name, texts }: { name: string; texts: Pair }): VNode {
  function choose(): void {
    pair.value = texts;
    checkNow();
  }
  return (
    <button type="button" class="chip" aria-pressed={pair.value === texts} onClick={choose}>
      {name}
    </button>
  );
}

export function Texts(): VNode {
  const cannotVerify = answering.value.length > 0 && !answering.value.some(hasVerifier);
  const verifyHint = cannotVerify ? 'this model has no verifier' : 'a second model looks for reversals';
  return (
    <form class="texts" aria-label="The two texts" onSubmit={submit}>
      <fieldset class="examples">
        <legend>Examples</legend>
        {Object.entries(EXAMPLES).map(([name, texts]) => (
          <Example key={name} name={name} texts={texts} />
        ))}
      </fieldset>
      <Text name="text_a" label="Text A" />
      <Text name="text_b" label="Text B" />
      <div class="actions">
        <Checkbox label="Verify" hint={verifyHint} value={verify} disabled={cannotVerify} />
        <Checkbox label="Strict" hint="numbers and code must agree" value={strict} />
        <button type="submit" class="primary" aria-keyshortcuts="Control+Enter Meta+Enter">
          Check
        </button>
      </div>
    </form>
  );
}
