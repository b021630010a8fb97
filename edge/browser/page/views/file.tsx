// The drop zone, and the job that it starts.
import { type Signal, signal, useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { CheckOptions } from '../../../core/types.ts';
import type { PairOptions } from '../../../tables/pairs.ts';
import { device } from '../device.ts';
import { job, startJob, unreadable, unsavedResults } from '../file-job.ts';
import { options } from '../request.ts';
import { models } from '../server.ts';
import { Checkbox, countOf, Notice, Select, set } from './controls.tsx';
import { CONTROLS, inPageTerms } from './file-controls.ts';
import { describeOptions, JobView } from './job.tsx';

const ENCODINGS = ['utf-8', 'utf-16le', 'utf-16be', 'windows-1252', 'gb18030', 'big5', 'shift_jis', 'euc-kr'];

const file = signal<File | undefined>(undefined);
const [textA, textB, encoding, model] = [signal(''), signal(''), signal(''), signal('')];
const sheet = signal('');
const [noHeader, literalQuotes] = [signal(false), signal(false)];

const modelIds = (): string[] => (device.value.state === 'off' ? (models.value ?? []).map(({ id }) => id) : []);

const optionsInForce = (): CheckOptions => ({
  ...options.value,
  ...(modelIds().includes(model.value) && { model: model.value }),
});

function mayDiscardResults(): boolean {
  const pairs = countOf(unsavedResults.value, 'pair');
  const question = `You have not downloaded the results for ${pairs} of ${job.value?.sheet.name}. Throw them away?`;
  return unsavedResults.value === 0 || confirm(question);
}

function score(chosen = file.value): void {
  if (!(chosen && mayDiscardResults())) return;
  file.value = chosen;
  const reading: PairOptions = {
    textA: textA.value.trim() || undefined,
    textB: textB.value.trim() || undefined,
    sheet: sheet.value.trim() || undefined,
    encoding: encoding.value || undefined,
    header: !noHeader.value,
    quotes: literalQuotes.value ? 'literal' : undefined,
  };
  startJob(chosen, reading, optionsInForce());
}

/** The whole window takes a drop: a file that missed the zone would otherwise replace the page. */
function useFileDrop(): Signal<boolean> {
  const isOver = useSignal(false);
  useEffect(() => {
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      isOver.value = event.type === 'dragover';
      if (event.type !== 'drop' || event.dataTransfer.files.length === 0) return;
      const { files } = event.dataTransfer;
      if (files.length === 1) score(files[0]);
      else unreadable.value = `That was ${files.length} files, and none was scored. Drop one at a time.`;
      document.getElementById('file')?.scrollIntoView();
    }
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag);
  }, [isOver]);
  return isOver;
}

function DropZone(): VNode {
  const isOver = useFileDrop();
  function choose(input: HTMLInputElement): void {
    if (input.files?.[0]) score(input.files[0]);
    // So that the same file, once it is mended, can be chosen again.
    input.value = '';
  }
  return (
    <label class={`drop ${isOver.value ? 'over' : ''}`}>
      <input
        type="file"
        class="unseen"
        accept=".csv,.tsv,.txt,.jsonl,.ndjson,.json,.xlsx"
        onChange={(event) => choose(event.currentTarget)}
      />
      <strong>Drop a CSV here, or choose one</strong>
      <small>
        with the columns <code>text_a</code> and <code>text_b</code>. JSON and .xlsx work too.{' '}
        {device.value.state === 'off' ? 'Its pairs are sent to the server.' : 'It stays on this device.'}
      </small>
    </label>
  );
}

function Column({ label, value }: { label: string; value: Signal<string> }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        autocomplete="off"
        placeholder={noHeader.value ? 'Its number' : 'Its name'}
        spellcheck={false}
        value={value.value}
        onInput={(event) => set(value, event.currentTarget.value)}
      />
    </label>
  );
}

function FileOptions(): VNode {
  function submit(event: Event): void {
    event.preventDefault();
    score();
  }
  return (
    <details open={unreadable.value?.includes('--') || undefined}>
      <summary>File options</summary>
      <form class="file-options" onSubmit={submit}>
        <Column label={CONTROLS['--text-a']} value={textA} />
        <Column label={CONTROLS['--text-b']} value={textB} />
        <Column label={CONTROLS['--sheet']} value={sheet} />
        <Select label={CONTROLS['--encoding']} value={encoding} fallback="Detect" choices={ENCODINGS} />
        <Select label="Model for the file" value={model} fallback="Default" choices={modelIds()} />
        <Checkbox label={CONTROLS['--no-header']} value={noHeader} />
        <Checkbox label={CONTROLS['--quotes literal']} value={literalQuotes} />
        <button type="submit" disabled={!file.value}>
          Score again
        </button>
      </form>
    </details>
  );
}

export function FilePanel(): VNode {
  return (
    <section class="card file" aria-labelledby="file">
      <header>
        <h2 id="file">Score a file</h2>
      </header>
      <DropZone />
      <p class="quiet next-options">The next file gets the options above: {describeOptions(optionsInForce())}.</p>
      {unreadable.value && <Notice kind="error">{inPageTerms(unreadable.value)}</Notice>}
      {job.value && <JobView job={job.value} inForce={optionsInForce()} onScoreAgain={() => score()} />}
      <FileOptions />
    </section>
  );
}
