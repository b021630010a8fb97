// Keeps one card for each model in step with the texts.
import { computed, effect, signal, untracked } from '@preact/signals';
import { languageOf } from '../../core/models/language.ts';
import { cleanText } from '../../core/text/clean.ts';
import type { CheckOptions, ModelInfo, Pair, Verdict } from '../../core/types.ts';
import { device } from './device.ts';
import { pair, strict, verify } from './request.ts';
import { client, models } from './server.ts';

/** With two models a check is two requests, and a caller without a key gets 120 a minute. */
const TYPING_PAUSE_MS = 700;

export interface Answer {
  pair: Pair;
  verdict: Verdict & { served_by: string };
  ms: number;
}

/** While a check is under way, the answer before it stays in view. */
export interface Outcome {
  pending?: boolean;
  answer?: Answer;
  error?: string;
}

export const outcomes = signal<Record<string, Outcome>>({});

/** Texts that were typed in private are not sent merely because the switch was turned off. */
export const withheld = signal(false);

export const language = computed(() => languageOf([pair.value.text_a, pair.value.text_b]));
export const isComplete = computed(() => Object.values(pair.value).every((text) => cleanText(text) !== ''));

const onDevice = computed(() => device.value.state !== 'off');
const local = computed(() => (device.value.state === 'ready' ? device.value.knowing : undefined));

/** The server's models for the texts' language; failing those, the default's kind, which will say that it cannot read them. */
const fitting = computed(() => {
  const all = models.value ?? [];
  const spoken = all.some((model) => model.language === language.value) ? language.value : all[0]?.language;
  return all.filter((model) => model.language === spoken);
});

/** The models that answer, and those that would if the switch were off. */
export const asked = computed<ModelInfo[]>(() => {
  if (!onDevice.value) return fitting.value;
  return local.value ? [local.value.model] : [];
});
export const leftOut = computed(() =>
  local.value ? fitting.value.filter(({ id }) => id !== local.value?.model.id) : [],
);

let running: AbortController | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function update(id: string, outcome: Outcome): void {
  outcomes.value = { ...outcomes.peek(), [id]: outcome };
}

/** Each model is named, so that trying things here enters none of the owner's experiments. */
async function ask(id: string, texts: Pair, options: CheckOptions, signal: AbortSignal): Promise<void> {
  const scorer = onDevice.peek() ? local.peek() : client();
  if (!scorer) return;
  const began = performance.now();
  try {
    const verdict = await scorer.check(texts.text_a, texts.text_b, { ...options, model: id, explain: true, signal });
    if (!signal.aborted) update(id, { answer: { pair: texts, verdict, ms: performance.now() - began } });
  } catch (error) {
    if (!signal.aborted) update(id, { error: (error as Error).message });
  }
}

function schedule(delay: number): void {
  running?.abort();
  clearTimeout(timer);
  const ids = isComplete.value && !withheld.value ? asked.value.map(({ id }) => id) : [];
  outcomes.value = Object.fromEntries(ids.map((id) => [id, { pending: true, answer: outcomes.value[id]?.answer }]));
  running = new AbortController();
  const { signal } = running;
  timer = setTimeout(() => {
    for (const id of ids) ask(id, pair.value, { verify: verify.value, strict: strict.value }, signal);
  }, delay);
}

export function checkNow(): void {
  withheld.value = false;
  schedule(0);
}

/** Checks again whenever the texts, the options or the place change. */
export function watchRequest(): void {
  let [texts, wasOnDevice] = [pair.peek(), onDevice.peek()];
  effect(() => {
    const [now, isOnDevice] = [pair.value, onDevice.value, asked.value, verify.value, strict.value] as const;
    untracked(() => {
      if (isOnDevice !== wasOnDevice) withheld.value = wasOnDevice;
      schedule(now === texts ? 0 : TYPING_PAUSE_MS);
    });
    [texts, wasOnDevice] = [now, isOnDevice];
  });
}
