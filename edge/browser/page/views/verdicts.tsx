// One card for each model, side by side.
import type { VNode } from 'preact';
import { languageOf } from '../../../core/models/language.ts';
import type { ModelInfo, Verdict, Warning } from '../../../core/types.ts';
import { type Answer, asked, checkNow, isComplete, leftOut, outcomes, withheld } from '../checks.ts';
import { device } from '../device.ts';
import { threshold } from '../request.ts';
import { models } from '../server.ts';
import { count, Notice, set } from './controls.tsx';
import { EvidenceView } from './evidence.tsx';
import { Countdown, RUNTIME_NAMES } from './place.tsx';

const WARNINGS: Record<Warning, string> = {
  truncated: 'The texts are longer than the model reads, so it left a part out.',
  unknown_characters: "Some characters are not in the model's vocabulary.",
  unsupported_script: 'The model was not trained on this script, so do not rely on its score.',
  literal_mismatch: 'The score is 0 under Strict: the texts differ in a number, a name in code or something unread.',
  origin_unavailable: 'The origin is down, so the edge answered.',
};

const HEADLINES = { same: 'Same meaning', different: 'Different meaning', unread: 'Cannot tell' };

/** Two decimals, or as many more as show on which side of the threshold the score is. */
function scoreText(score: number, cut: number): string {
  const digits = [2, 3, 4, 5].find((digits) => Number(score.toFixed(digits)) >= cut === score >= cut);
  return score.toFixed(digits ?? 6);
}

function Meter({ verdict: { model, score, threshold: own } }: { verdict: Verdict }): VNode {
  const cut = threshold.value ?? own;
  return (
    <div class="meter">
      <div class="track">
        <span class="bar" aria-hidden="true">
          <span style={{ width: `${score * 100}%` }} />
        </span>
        <input
          type="range"
          class="handle"
          min={0}
          max={1}
          step={0.01}
          value={cut}
          aria-label={`Threshold of ${model}`}
          onInput={(event) => set(threshold, event.currentTarget.valueAsNumber)}
        />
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

function unreadLanguage(language: string): string {
  const name = new Intl.DisplayNames('en', { type: 'language' }).of(language);
  const elsewhere = models.value?.some((model) => model.language === language);
  const rest = elsewhere ? `The ${name} model runs only on the server.` : 'This server has no model that does.';
  return `This model does not read ${name}, so its score means little. ${rest}`;
}

function AnswerView({ model, answer: { pair, verdict } }: { model: ModelInfo; answer: Answer }): VNode {
  const cut = threshold.value ?? verdict.threshold;
  const language = languageOf([pair.text_a, pair.text_b]);
  const isUnread = language !== model.language;
  const judged = verdict.score >= cut ? 'same' : 'different';
  const tone = isUnread ? 'unread' : judged;
  const warnings = isUnread ? [unreadLanguage(language)] : verdict.warnings.map((code) => WARNINGS[code] ?? code);
  return (
    <div class={`answer ${tone}`}>
      <p class="verdict" role="status">
        <span class="unseen">{model.id}: </span>
        <strong>{HEADLINES[tone]}</strong>{' '}
        <span class="score">
          <small>score</small> {scoreText(verdict.score, cut)}
        </span>
      </p>
      <Meter verdict={verdict} />
      {warnings.map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      {verdict.evidence && !isUnread && <EvidenceView pair={pair} evidence={verdict.evidence} />}
      {!verdict.evidence && <p class="quiet">This model gives a score, and no evidence for it.</p>}
    </div>
  );
}

function factsOf({ verdict, ms }: Answer): string {
  const here = device.value;
  const place = here.state === 'ready' ? RUNTIME_NAMES[here.knowing.runtime] : verdict.served_by;
  return `${count(verdict.tokens, 'token')} · ${Math.round(ms).toLocaleString('en')} ms · ${place}`;
}

function Card({ model }: { model: ModelInfo }): VNode {
  const { pending = false, answer, error } = outcomes.value[model.id] ?? {};
  return (
    <article class="card result" aria-label={model.id} aria-busy={pending}>
      <header>
        <h3>{model.id}</h3>
        <small>{pending ? 'Checking…' : answer && factsOf(answer)}</small>
      </header>
      {answer && <AnswerView model={model} answer={answer} />}
      {error && (
        <Notice kind="error" onRetry={checkNow}>
          {error}
        </Notice>
      )}
      {pending && !answer && <div class="placeholder" />}
    </article>
  );
}

function reasonForNone(): string | undefined {
  if (withheld.value) return 'Press Check to send these texts to the server.';
  if (asked.value.length === 0) return 'The verdict will show here once a model is ready.';
  return isComplete.value ? undefined : 'Type two texts, or choose an example.';
}

export function Verdicts(): VNode {
  const reason = reasonForNone();
  const absent = leftOut.value.map(({ id }) => id);
  return (
    <section class="verdicts" aria-labelledby="verdicts">
      <h2 id="verdicts" class="unseen">
        Verdicts
      </h2>
      <Countdown />
      {reason ? (
        <p class="empty">{reason}</p>
      ) : (
        <div class="cards">
          {asked.value.map((model) => (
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
