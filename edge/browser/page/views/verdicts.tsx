// One card for each model, side by side.
import type { VNode } from 'preact';
import type { ModelInfo } from '../../../core/types.ts';
import { type Answer, answering, awaitsConsent, checkNow, isComplete, outcomes, serverOnly } from '../checks.ts';
import { device } from '../device.ts';
import { threshold } from '../request.ts';
import { cautionsOf, Terms } from './cautions.tsx';
import { countOf, Notice } from './controls.tsx';
import { Coverage } from './coverage.tsx';
import { RUNTIME_NAMES } from './device-switch.tsx';
import { EvidenceView } from './evidence.tsx';
import { Meter } from './meter.tsx';
import { Waiting } from './waiting.tsx';

const HEADLINES = { same: 'Same meaning', different: 'Different meaning', unread: 'Cannot tell' };

/** Two decimals, or as many more as show on which side of the threshold the score is. */
function scoreText(score: number, cut: number): string {
  const digits = [2, 3, 4, 5].find((digits) => Number(score.toFixed(digits)) >= cut === score >= cut);
  return score.toFixed(digits ?? 6);
}

/** In doubt there is no score either, since a high one looks like a verdict. */
function AnswerView({ answer }: { answer: Answer }): VNode {
  const { verdict, model, doubt } = answer;
  const cut = threshold.value ?? verdict.threshold;
  const judged = verdict.score >= cut ? 'same' : 'different';
  const tone = doubt ? 'unread' : judged;
  return (
    <div class={`answer ${tone}`}>
      <p class="verdict" role="status">
        <span class="unseen">{model.id}: </span>
        <strong>{HEADLINES[tone]}</strong>{' '}
        {!doubt && (
          <span class="score">
            <small>score</small> {scoreText(verdict.score, cut)}
          </span>
        )}
      </p>
      {!doubt && <Meter verdict={verdict} />}
      {cautionsOf(answer).map((caution) => (
        <Notice key={caution} kind="warning">
          {caution}
        </Notice>
      ))}
      <Coverage finding={answer} />
      {!doubt && verdict.evidence && <EvidenceView finding={answer} evidence={verdict.evidence} />}
      {!(doubt || verdict.evidence) && <p class="quiet">This model gives a score, and no evidence for it.</p>}
    </div>
  );
}

function factsOf({ verdict, servedBy, ms }: Answer): string {
  const here = device.value;
  const place = here.state === 'ready' ? RUNTIME_NAMES[here.knowing.runtime] : servedBy;
  return `${countOf(verdict.tokens, 'token')} · ${Math.round(ms).toLocaleString('en')} ms · ${place}`;
}

function Card({ model }: { model: ModelInfo }): VNode {
  const { pendingSince, answer, error } = outcomes.value[model.id] ?? {};
  return (
    <article class="card result" aria-label={model.id} aria-busy={pendingSince !== undefined}>
      <header>
        <h3>{model.id}</h3>
        <small>{pendingSince ? 'Checking…' : answer && factsOf(answer)}</small>
      </header>
      {pendingSince && <Waiting since={pendingSince} />}
      {answer && <AnswerView answer={answer} />}
      {error && (
        <Notice kind="error" onRetry={checkNow}>
          {error}
        </Notice>
      )}
      {pendingSince && !answer && <div class="placeholder" />}
      <Terms model={model} />
    </article>
  );
}

function reasonForNone(): string | undefined {
  if (awaitsConsent.value) return 'Press Check to send these texts to the server.';
  if (answering.value.length === 0) return 'The verdict will show here once a model is ready.';
  return isComplete.value ? undefined : 'Type two texts, or choose an example.';
}

export function Verdicts(): VNode {
  const reason = reasonForNone();
  const absent = serverOnly.value.map(({ id }) => id);
  return (
    <section class="verdicts" aria-labelledby="verdicts">
      <h2 id="verdicts" class="unseen">
        Verdicts
      </h2>
      {reason ? (
        <p class="empty">{reason}</p>
      ) : (
        <div class="cards">
          {answering.value.map((model) => (
            <Card key={model.id} model={model} />
          ))}
        </div>
      )}
      {absent.length > 0 && (
        <p class="quiet">Only the server runs {absent.join(' and ')}, and nothing is sent there.</p>
      )}
    </section>
  );
}
