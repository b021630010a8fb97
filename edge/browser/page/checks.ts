// Keeps one card for each model in step with the texts.
import { computed, effect, signal, untracked } from '@preact/signals';
import { modelFor, readsScriptOf } from '../../core/models/language.ts';
import { cleanText, isTooLong } from '../../core/text/clean.ts';
import type { CheckOptions, ModelInfo, Pair } from '../../core/types.ts';
import { createMemo } from '../../core/work.ts';
import { device } from './device.ts';
import { type Finding, findingOf } from './finding.ts';
import { type FindLanguage, languageFinder } from './parts.ts';
import { pair, strict, verify } from './request.ts';
import { client, messageOf, models } from './server.ts';

/** With two models a check is two requests, and a caller without a key gets 120 a minute. */
const TYPING_PAUSE_MS = 700;

export interface Answer extends Finding {
  servedBy: string;
  ms: number;
}

/** While a check is under way, the answer before it stays in view. */
export interface Outcome {
  pendingSince?: number;
  answer?: Answer;
  error?: string;
}

export const outcomes = signal<Record<string, Outcome>>({});

/** Texts that were typed in private are not sent merely because the switch was turned off. */
export const awaitsConsent = signal(false);

export const isComplete = computed(() => Object.values(pair.value).every((text) => cleanText(text) !== ''));

const findLanguage = signal<FindLanguage | undefined>(undefined);
const onDevice = computed(() => device.value.state !== 'off');
const local = computed(() => (device.value.state === 'ready' ? device.value.knowing : undefined));

/** The server's models that read the texts' language. */
const readers = computed(() => {
  const texts = Object.values(pair.value);
  if (!isComplete.value || texts.some(isTooLong)) return [];
  const memo = createMemo();
  return (models.value ?? []).filter(
    (model) => readsScriptOf(model, texts, memo) && !findLanguage.value?.(pair.value, model.languages),
  );
});

/** The models that answer. Failing any that reads the texts it is the one for English, whose card will say so. */
export const answering = computed<ModelInfo[]>(() => {
  if (onDevice.value) return local.value ? [local.value.model] : [];
  if (readers.value.length > 0 || !models.value?.length) return readers.value;
  return [modelFor(models.value, [])];
});

/** The models that would answer if the switch were off. */
export const serverOnly = computed(() =>
  local.value ? readers.value.filter(({ id }) => id !== local.value?.model.id) : [],
);

let running: AbortController | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function update(id: string, outcome: Outcome): void {
  outcomes.value = { ...outcomes.peek(), [id]: outcome };
}

/** Each model is named, so that trying things here enters none of the owner's experiments. */
async function ask(model: ModelInfo, texts: Pair, options: CheckOptions & { signal: AbortSignal }): Promise<void> {
  const scorer = onDevice.peek() ? local.peek() : client();
  if (!scorer) return;
  const began = performance.now();
  try {
    const verdict = await scorer.check(texts.text_a, texts.text_b, { ...options, model: model.id, explain: true });
    const ms = performance.now() - began;
    const finding = findingOf({ pair: texts, verdict, model }, options, await languageFinder);
    if (!options.signal.aborted) update(model.id, { answer: { ...finding, servedBy: verdict.served_by, ms } });
  } catch (error) {
    if (!options.signal.aborted) update(model.id, { error: messageOf(error) });
  }
}

function schedule(delay: number): void {
  running?.abort();
  clearTimeout(timer);
  const asked = isComplete.value && !awaitsConsent.value ? answering.value : [];
  const pendingSince = Date.now() + delay;
  outcomes.value = Object.fromEntries(
    asked.map(({ id }) => [id, { pendingSince, answer: outcomes.value[id]?.answer }]),
  );
  running = new AbortController();
  const { signal } = running;
  timer = setTimeout(() => {
    for (const model of asked) ask(model, pair.value, { verify: verify.value, strict: strict.value, signal });
  }, delay);
}

export function checkNow(): void {
  awaitsConsent.value = false;
  schedule(0);
}

/** Checks again whenever the texts, the options, the place or the answering models change. */
export function watchRequest(): void {
  languageFinder.then(
    (finder) => {
      findLanguage.value = finder;
    },
    // Each card shows the failure.
    () => undefined,
  );
  const ids = computed(() => answering.value.map(({ id }) => id).join());
  let [texts, wasOnDevice] = [pair.peek(), onDevice.peek()];
  effect(() => {
    const [now, isOnDevice] = [
      pair.value,
      onDevice.value,
      ids.value,
      models.value,
      verify.value,
      strict.value,
    ] as const;
    untracked(() => {
      if (isOnDevice !== wasOnDevice) awaitsConsent.value = wasOnDevice;
      schedule(now === texts ? 0 : TYPING_PAUSE_MS);
    });
    [texts, wasOnDevice] = [now, isOnDevice];
  });
}
