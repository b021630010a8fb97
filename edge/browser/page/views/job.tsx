// A file's progress and results.
import type { VNode } from 'preact';
import type { CheckOptions } from '../../../core/types.ts';
import { type Job, markSaved, resumeJob, stopJob } from '../file-job.ts';
import type { Finding } from '../finding.ts';
import { hasVerifier } from '../request.ts';
import { cautionsOf, Terms } from './cautions.tsx';
import { countOf, Notice } from './controls.tsx';
import { inPageTerms } from './file-controls.ts';
import { place, Waiting } from './waiting.tsx';

const PROBLEMS_SHOWN = 5;
const ROWS_SHOWN = 5;
const CAUTIONS_SHOWN = 20;

export const describeOptions = ({ model, threshold, verify = true, strict }: CheckOptions): string =>
  [
    model ?? 'the default model',
    threshold === undefined ? 'its own threshold' : `threshold ${threshold.toFixed(2)}`,
    `Verify ${verify ? 'on' : 'off'}`,
    `Strict ${strict ? 'on' : 'off'}`,
  ].join(', ');

async function download({ sheet, findings }: Job): Promise<void> {
  const results = await sheet.withResults(findings);
  const href = URL.createObjectURL(results);
  Object.assign(document.createElement('a'), { href, download: results.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  markSaved();
}

function timeLeft(seconds?: number): string {
  if (seconds === undefined) return '';
  return `, about ${seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`} left`;
}

function toneOf({ verdict, doubt }: Finding): string {
  if (doubt) return 'unread';
  return verdict.paraphrase ? 'same' : 'different';
}

function summaryOf({ sheet: { pairs }, findings }: Job): string {
  if (findings.length < pairs.length) return `Stopped after ${findings.length} of ${countOf(pairs.length, 'pair')}.`;
  const total = (tone: string): number => findings.filter((finding) => toneOf(finding) === tone).length;
  const unread = total('unread') > 0 ? `, ${total('unread')} with no verdict` : '';
  return `Scored ${countOf(pairs.length, 'pair')}: ${total('same')} the same, ${total('different')} different${unread}.`;
}

function PreviewRow({ line, finding }: { line: number; finding: Finding }): VNode {
  const { pair, verdict, doubt } = finding;
  return (
    <tbody>
      <tr>
        <th scope="row">{line}</th>
        <td>{pair.text_a}</td>
        <td>{pair.text_b}</td>
        <td class={toneOf(finding)}>{doubt ? 'cannot tell' : `${verdict.score.toFixed(2)} ${toneOf(finding)}`}</td>
      </tr>
      {finding.verdict.warnings.length > 0 && (
        <tr>
          <td colSpan={4}>
            <small class="row-cautions">{cautionsOf(finding).join(' ')}</small>
          </td>
        </tr>
      )}
    </tbody>
  );
}

/** The first rows, and the first of those with a warning, wherever they are. */
function Preview({ job: { sheet, findings } }: { job: Job }): VNode {
  const warned = [...findings.keys()].filter((row) => findings[row].verdict.warnings.length > 0);
  const shown = new Set([...findings.slice(0, ROWS_SHOWN).keys(), ...warned.slice(0, CAUTIONS_SHOWN)]);
  return (
    <>
      {warned.length > 0 && (
        <Notice kind="warning">
          {countOf(warned.length, 'row')} with a warning. The download has each under <code>warnings</code>, and nothing
          under <code>paraphrase</code> where the model cannot tell.
        </Notice>
      )}
      <table>
        <caption class="unseen">The first results, and the first with a warning</caption>
        <thead>
          <tr>
            <th>Line</th>
            <th>Text A</th>
            <th>Text B</th>
            <th>Score</th>
          </tr>
        </thead>
        {Array.from(shown, (row) => (
          <PreviewRow key={row} line={sheet.lines[row]} finding={findings[row]} />
        ))}
      </table>
    </>
  );
}

function Problems({ problems }: { problems: string[] }): VNode {
  return (
    <Notice kind="warning">
      {countOf(problems.length, 'row')} cannot be scored. The download keeps each, with the reason.
      {problems.slice(0, PROBLEMS_SHOWN).map((problem) => (
        <small key={problem}>{inPageTerms(problem)}</small>
      ))}
    </Notice>
  );
}

interface JobProps {
  job: Job;
  /** The options that the next file would get. */
  inForce: CheckOptions;
  onScoreAgain(): void;
}

export function JobView({ job, inForce, onScoreAgain }: JobProps): VNode {
  const { sheet, options, findings, running, error } = job;
  const isDone = findings.length === sheet.pairs.length;
  const models = [...new Set(findings.map(({ model }) => model))];
  const unverified = options.verify === false ? [] : models.filter((model) => !hasVerifier(model));
  return (
    <div class="job">
      <h3>{sheet.name}</h3>
      <p class="options">
        Options: {describeOptions(options)}. {unverified.map(({ id }) => `${id} has no verifier. `)}
        {describeOptions(options) !== describeOptions(inForce) && (
          <button type="button" class="link" onClick={onScoreAgain}>
            Start over with the options as they are now
          </button>
        )}
      </p>
      <progress aria-label="Pairs scored" value={findings.length} max={Math.max(1, sheet.pairs.length)} />
      <p>
        {running && `${findings.length} of ${countOf(sheet.pairs.length, 'pair')}${timeLeft(job.secondsLeft)}`}
        <span role="status">{!running && summaryOf(job)}</span>
      </p>
      {running && <Waiting since={job.since} />}
      {error && <Notice kind="error">{error}</Notice>}
      {sheet.notices.map((notice) => (
        <Notice key={notice} kind="info">
          {sheet.name}: {inPageTerms(notice)}
        </Notice>
      ))}
      {sheet.problems.length > 0 && <Problems problems={sheet.problems} />}
      {findings.length > 0 && <Preview job={job} />}
      {models.map((model) => (
        <Terms key={model.id} model={model} />
      ))}
      <div class="buttons">
        {!isDone && (
          <button type="button" onClick={running ? stopJob : resumeJob}>
            {running ? 'Stop' : `Continue on ${place()}`}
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
