import type { VNode } from 'preact';
import type { FaqMatch } from '../../library.ts';
import { device, startDevice } from '../device.ts';
import { isOpen, message, outcome, table } from '../faq.ts';
import { Notice, set } from './controls.tsx';

function Answer({ result: { intent, suggestions, warnings } }: { result: FaqMatch }): VNode {
  return (
    <>
      <p role="status">
        <strong dir="auto">{intent ?? 'Not covered by this FAQ.'}</strong>
      </p>
      {warnings.some((warning) => warning.startsWith('unsupported')) && (
        <Notice kind="warning">The model does not read this language, so this is a guess.</Notice>
      )}
      <table aria-label="The nearest entries">
        <thead>
          <tr>
            <th>Nearest wording</th>
            <th>Answer</th>
            <th>Confidence</th>
          </tr>
        </thead>
        <tbody>
          {suggestions.map(({ intent, text, confidence }) => (
            <tr key={intent}>
              <td dir="auto">{text}</td>
              <td dir="auto">{intent}</td>
              <td>{confidence.toFixed(2)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function Editor(): VNode {
  const { isPending, result, error } = outcome.value;
  const { state } = device.value;
  return (
    <>
      <div class="text">
        <label for="faq-table">Questions and answers, as CSV or pasted from a spreadsheet</label>
        <textarea
          id="faq-table"
          rows={8}
          spellcheck={false}
          autocomplete="off"
          value={table.value}
          onInput={(event) => set(table, event.currentTarget.value)}
        />
      </div>
      <div class="text">
        <label for="faq-message">A customer's message</label>
        <textarea
          id="faq-message"
          rows={1}
          dir="auto"
          spellcheck={false}
          autocomplete="off"
          value={message.value}
          onInput={(event) => set(message, event.currentTarget.value)}
        />
      </div>
      {state === 'loading' && <p class="quiet">Loading the model…</p>}
      {(state === 'off' || state === 'failed') && (
        <p class="quiet">
          An FAQ is fitted in your browser, and is sent nowhere.{' '}
          <button type="button" class="link" onClick={() => startDevice()}>
            Load the model
          </button>
        </p>
      )}
      {error && <Notice kind="error">{error}</Notice>}
      <div class="found" aria-busy={isPending === true}>
        {result ? <Answer result={result} /> : isPending && <p class="quiet">Reading the FAQ…</p>}
      </div>
    </>
  );
}

export function FaqPanel(): VNode {
  return (
    <section class="card faq" aria-labelledby="faq">
      <header>
        <h2 id="faq">Answer from an FAQ</h2>
        <button type="button" aria-expanded={isOpen.value} onClick={() => set(isOpen, !isOpen.value)}>
          {isOpen.value ? 'Hide' : 'Try an FAQ'}
        </button>
      </header>
      {isOpen.value && <Editor />}
    </section>
  );
}
