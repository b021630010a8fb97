// Keeps one card for each model in step with the texts.
import { computed, effect, signal, untracked } from '@preact/signals';
import { cleanText, isTooLong } from '../../core/text/clean.ts';
import type { CheckOptions, ModelInfo, Pair } from '../../core/types.ts';
import { device } from './device.ts';
import { type Finding, findingOf } from './finding.ts';
import { type Reading, reading } from './parts.ts';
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

const languages = signal<Reading | undefined>(undefined);
const onDevice = computed(() => device.value.state !== 'off');
const local = computed(() => (device.value.state === 'ready' ? device.value.knowing : undefined));

/** Those of some models that read the texts. Failing any it is the likeliest one, whose card will say so. */
function readersAmong(offered: ModelInfo[] = []): ModelInfo[] {
  const texts = Object.values(pair.value);
  const english = offered.filter(({ language }) => language === 'en');
  if (!languages.value || offered.length === 0 || !isComplete.value || texts.some(isTooLong)) {
    return english.length > 0 ? english : offered.slice(0, 1);
  }
  const readers = languages.value.readersOf(offered, texts);
  // A model of many languages is not set beside the English ones, which answer for English.
  const inEnglish = english.filter((model) => readers.includes(model));
  return [inEnglish, readers].find(({ length }) => length > 0) ?? [languages.value.modelFor(offered, texts)];
}

/** The models that answer. */
export const answering = computed(() => readersAmong(onDevice.value ? local.value?.models : models.value));

/** The models that would answer too if the switch were off. */
export const serverOnly = computed(() =>
  local.value && isComplete.value
    ? readersAmong(models.value).filter(({ id }) => !answering.value.some((model) => model.id === id))
    : [],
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
    const finding = findingOf({ pair: texts, verdict, model }, options, await reading);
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
  reading.then(
    (loaded) => {
      languages.value = loaded;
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
