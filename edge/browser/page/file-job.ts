// Scores a dropped file, with the command line's own reader and writer.
import { computed, signal } from '@preact/signals';
import type { CheckOptions, ModelInfo, Pair, Verdict } from '../../core/types.ts';
import type { PairOptions } from '../../tables/pairs.ts';
import { device } from './device.ts';
import { type Finding, findingOf } from './finding.ts';
import { reading, readingFailure } from './parts.ts';
import { fileClient, messageOf, models } from './server.ts';
import { readSheet, type Sheet } from './sheet.ts';

/** Sixteen ordinary pairs fit in one request without a key; the client splits those that do not. */
const PAIRS_A_CALL = { server: 16, device: 4 };

export interface Job {
  sheet: Sheet;
  options: CheckOptions;
  /** Of the sheet's first pairs. */
  findings: Finding[];
  /** How many of them have been downloaded. */
  saved: number;
  running: boolean;
  /** When it last got on. */
  since: number;
  secondsLeft?: number;
  error?: string;
}

export const job = signal<Job | undefined>(undefined);
/** Why the file as a whole cannot be read. */
export const unreadable = signal<string | undefined>(undefined);

export const unsavedResults = computed(() => (job.value ? job.value.findings.length - job.value.saved : 0));

let current: AbortController | undefined;

const change = (fields: Partial<Job>): void => {
  job.value = { ...(job.peek() as Job), ...fields };
};

export const markSaved = (): void => change({ saved: job.peek()?.findings.length });

export function stopJob(): void {
  current?.abort();
  if (job.peek()?.running) change({ running: false });
}

function begin(): AbortSignal {
  stopJob();
  current = new AbortController();
  return current.signal;
}

interface Scorer {
  checkMany(pairs: Pair[], options: CheckOptions & { signal: AbortSignal }): Promise<Verdict[]>;
  models: ModelInfo[];
  pairsACall: number;
}

async function openScorer(): Promise<Scorer> {
  const here = device.peek();
  if (here.state === 'ready') return { ...here.knowing, pairsACall: PAIRS_A_CALL.device };
  if (here.state !== 'off') throw new Error('The model is not on this device yet. Go on when it is ready.');
  const client = fileClient();
  return { ...client, models: models.peek() ?? (await client.models()), pairsACall: PAIRS_A_CALL.server };
}

/** An experiment may answer with a model that the server does not list. The default stands in. */
const modelOf = (verdict: Verdict, { models }: Scorer): ModelInfo =>
  models.find(({ id }) => id === verdict.model) ?? models[0];

/** Scores the pairs that are left, wherever the switch now says. */
export async function resumeJob(): Promise<void> {
  const signal = begin();
  const { sheet, options, findings } = job.peek() as Job;
  const [began, before] = [Date.now(), findings.length];
  change({ running: true, since: began, error: undefined, secondsLeft: undefined });
  try {
    const [scorer, reader] = await Promise.all([openScorer(), reading]);
    while (findings.length < sheet.pairs.length) {
      const pairs = sheet.pairs.slice(findings.length, findings.length + scorer.pairsACall);
      const verdicts = await scorer.checkMany(pairs, { ...options, signal });
      signal.throwIfAborted();
      for (const [at, verdict] of verdicts.entries()) {
        const check = { pair: pairs[at], verdict, model: modelOf(verdict, scorer) };
        findings.push(findingOf(check, options, reader));
      }
      const secondsAPair = (Date.now() - began) / 1000 / (findings.length - before);
      change({ since: Date.now(), secondsLeft: secondsAPair * (sheet.pairs.length - findings.length) });
    }
    change({ running: false });
  } catch (error) {
    if (!signal.aborted) change({ running: false, error: messageOf(error) });
  }
}

export async function startJob(file: File, reading: PairOptions, options: CheckOptions): Promise<void> {
  const signal = begin();
  job.value = undefined;
  unreadable.value = undefined;
  try {
    const sheet = await readSheet(file, reading);
    if (signal.aborted) return;
    job.value = { sheet, options, findings: [], saved: 0, running: false, since: Date.now() };
    await resumeJob();
  } catch (error) {
    if (!signal.aborted) unreadable.value = readingFailure(error as Error);
  }
}

/** A file goes on only where it began, so moving the switch stops it. The browser asks before its results are lost. */
export function guardJob(): void {
  computed(() => device.value.state).subscribe(stopJob);
  addEventListener('beforeunload', (event) => {
    if (unsavedResults.peek() > 0) event.preventDefault();
  });
}
