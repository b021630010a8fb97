import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { answering } from '../checks.ts';
import { device } from '../device.ts';
import { options, pair } from '../request.ts';
import { access } from '../server.ts';
import { browserSnippet, clientSnippet, curlSnippet, type Request } from '../snippets.ts';
import { Select, set } from './controls.tsx';

const COPIED_MS = 2000;

function Snippet({ title, code }: { title: string; code: string }): VNode {
  const status = useSignal('');
  const block = useRef<HTMLPreElement>(null);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(code);
      status.value = 'Copied';
    } catch {
      // A page on plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(block.current as Node);
      status.value = 'Selected: copy it now';
    }
    setTimeout(() => set(status, ''), COPIED_MS);
  }
  return (
    <figure class="snippet" aria-label={title}>
      <figcaption>
        {title} <small role="status">{status}</small>
        <button type="button" aria-label={`Copy ${title}`} onClick={copy}>
          Copy
        </button>
      </figcaption>
      <pre ref={block}>{code}</pre>
    </figure>
  );
}

export function Code(): VNode {
  const chosen = useSignal('');
  const ids = answering.value.map(({ id }) => id);
  const request: Request = {
    url: location.origin,
    pair: pair.value,
    options: { ...(ids.includes(chosen.value) && { model: chosen.value }), ...options.value, explain: true },
    needsKey: access.value !== 'open',
  };
  return (
    <section class="card code" aria-labelledby="code">
      <header>
        <h2 id="code">The request as code</h2>
        {ids.length > 1 && <Select label="Model in the code" value={chosen} fallback="Default" choices={ids} />}
      </header>
      <div class="snippets">
        <Snippet title="curl" code={curlSnippet(request)} />
        <Snippet title="TypeScript" code={(device.value.state === 'off' ? clientSnippet : browserSnippet)(request)} />
      </div>
    </section>
  );
}
