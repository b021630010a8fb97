// The drop zone, and the job that it starts.
import { type Signal, signal, useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { PairOptions } from '../../../tables/pairs.ts';
import { device } from '../device.ts';
import { type Job, job, resumeJob, startJob, stopJob, unreadable } from '../file-job.ts';
import { options } from '../request.ts';
import { models } from '../server.ts';
import { Checkbox, count, Notice, Select, set } from './controls.tsx';
import { Countdown } from './place.tsx';

const ENCODINGS = ['utf-8', 'utf-16le', 'utf-16be', 'windows-1252', 'gb18030', 'big5', 'shift_jis', 'euc-kr'];
const PROBLEMS_SHOWN = 5;
const ROWS_SHOWN = 5;

/** The reader's messages name the command line's flags. These are the controls that do their jobs. */
const CONTROLS: Record<string, string> = {
  '--text-a': 'First column',
  '--text-b': 'Second column',
  '--encoding': 'Encoding',
  '--no-header': 'No header row',
  '--quotes literal': 'Literal quotes',
};

const file = signal<File | undefined>(undefined);
const [textA, textB, encoding, model] = [signal(''), signal(''), signal(''), signal('')];
const [noHeader, literalQuotes] = [signal(false), signal(false)];

function inPageTerms(message: string): string {
  const flags = new RegExp(`(pass )?(${Object.keys(CONTROLS).join('|')})`, 'g');
  return message.replace(flags, (_, verb, flag) => `${verb ? 'use ' : ''}“${CONTROLS[flag]}”`);
}

const modelIds = (): string[] => (device.value.state === 'off' ? (models.value ?? []).map(({ id }) => id) : []);

function score(chosen = file.value): void {
  if (!chosen) return;
  file.value = chosen;
  const reading: PairOptions = {
    textA: textA.value.trim() || undefined,
    textB: textB.value.trim() || undefined,
    encoding: encoding.value || undefined,
    header: !noHeader.value,
    quotes: literalQuotes.value ? 'literal' : undefined,
  };
  startJob(chosen, reading, { ...options.value, ...(modelIds().includes(model.value) && { model: model.value }) });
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
      score(event.dataTransfer.files[0]);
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
        accept=".csv,.tsv,.txt,.jsonl"
        onChange={(event) => choose(event.currentTarget)}
      />
      <strong>Drop a CSV here, or choose one</strong>
      <small>
        with the columns <code>text_a</code> and <code>text_b</code>.{' '}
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

function download({ sheet, verdicts }: Job): void {
  const href = URL.createObjectURL(sheet.withResults(verdicts));
  Object.assign(document.createElement('a'), {
    href,
    download: `${sheet.name.replace(/\.\w+$/, '')}.scored.csv`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function timeLeft(seconds?: number): string {
  if (seconds === undefined) return '';
  return `, about ${seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`} left`;
}

function summaryOf({ sheet: { pairs }, verdicts }: Job): string {
  if (verdicts.length < pairs.length) return `Stopped after ${verdicts.length} of ${count(pairs.length, 'pair')}.`;
  const same = verdicts.filter(({ paraphrase }) => paraphrase).length;
  return `Scored ${count(pairs.length, 'pair')}: ${same} the same, ${pairs.length - same} different.`;
}

function Preview({ job: { sheet, verdicts } }: { job: Job }): VNode {
  return (
    <table>
      <caption class="unseen">The first results</caption>
      <thead>
        <tr>
          <th>Text A</th>
          <th>Text B</th>
          <th>Score</th>
        </tr>
      </thead>
      <tbody>
        {verdicts.slice(0, ROWS_SHOWN).map(({ score, paraphrase }, row) => (
          <tr key={row}>
            <td>{sheet.pairs[row].text_a}</td>
            <td>{sheet.pairs[row].text_b}</td>
            <td class={paraphrase ? 'same' : 'different'}>
              {score.toFixed(2)} {paraphrase ? 'same' : 'different'}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Problems({ problems }: { problems: string[] }): VNode {
  return (
    <Notice kind="warning">
      {count(problems.length, 'row')} cannot be scored. The download keeps each, with the reason.
      {problems.slice(0, PROBLEMS_SHOWN).map((problem) => (
        <small key={problem}>{inPageTerms(problem)}</small>
      ))}
    </Notice>
  );
}

function JobView({ job }: { job: Job }): VNode {
  const { sheet, verdicts, running, error } = job;
  const isDone = verdicts.length === sheet.pairs.length;
  const place = device.value.state === 'off' ? 'the server' : 'this device';
  return (
    <div class="job">
      <h3>{sheet.name}</h3>
      <progress aria-label="Pairs scored" value={verdicts.length} max={Math.max(1, sheet.pairs.length)} />
      <p>
        {running && `${verdicts.length} of ${count(sheet.pairs.length, 'pair')}${timeLeft(job.secondsLeft)}`}
        <span role="status">{!running && summaryOf(job)}</span>
      </p>
      {running && <Countdown />}
      {error && <Notice kind="error">{error}</Notice>}
      {sheet.notices.map((notice) => (
        <Notice key={notice} kind="info">
          {sheet.name}: {inPageTerms(notice)}
        </Notice>
      ))}
      {sheet.problems.length > 0 && <Problems problems={sheet.problems} />}
      {verdicts.length > 0 && <Preview job={job} />}
      <div class="buttons">
        {!isDone && (
          <button type="button" onClick={running ? stopJob : resumeJob}>
            {running ? 'Stop' : `Continue on ${place}`}
          </button>
        )}
        {!running && (
          <button type="button" class="primary" onClick={() => download(job)}>
            {isDone ? 'Download the results' : 'Download what is done'}
          </button>
        )}
      </div>
    </div>
  );
}

export function FilePanel(): VNode {
  return (
    <section class="card file" aria-labelledby="file">
      <header>
        <h2 id="file">Score a file</h2>
      </header>
      <DropZone />
      {unreadable.value && <Notice kind="error">{inPageTerms(unreadable.value)}</Notice>}
      {job.value && <JobView job={job.value} />}
      <FileOptions />
    </section>
  );
}
