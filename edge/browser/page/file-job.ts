// Scores a dropped file, with the command line's own reader and writer.
import { computed, signal } from '@preact/signals';
import type { CheckOptions, Pair, Verdict } from '../../core/types.ts';
import type { PairOptions } from '../../tables/pairs.ts';
import { device } from './device.ts';
import { fileClient } from './server.ts';
import type { Sheet } from './sheet.ts';

/** Sixteen ordinary pairs fit in one request without a key; the client splits those that do not. */
const PAIRS_A_CALL = { server: 16, device: 4 };

export interface Job {
  sheet: Sheet;
  options: CheckOptions;
  /** Of the sheet's first pairs. */
  verdicts: Verdict[];
  running: boolean;
  secondsLeft?: number;
  error?: string;
}

export const job = signal<Job | undefined>(undefined);
/** Why the file as a whole cannot be read. */
export const unreadable = signal<string | undefined>(undefined);

let current: AbortController | undefined;

const change = (fields: Partial<Job>): void => {
  job.value = { ...(job.peek() as Job), ...fields };
};

export function stopJob(): void {
  current?.abort();
  if (job.peek()?.running) change({ running: false });
}

function begin(): AbortSignal {
  stopJob();
  current = new AbortController();
  return current.signal;
}

type Scorer = { checkMany(pairs: Pair[], options: CheckOptions & { signal: AbortSignal }): Promise<Verdict[]> };

function scorerAndSize(): [Scorer, number] {
  const here = device.peek();
  if (here.state === 'off') return [fileClient(), PAIRS_A_CALL.server];
  if (here.state === 'ready') return [here.knowing, PAIRS_A_CALL.device];
  throw new Error('The model is not on this device yet. Go on when it is ready.');
}

/** Scores the pairs that are left, wherever the switch now says. */
export async function resumeJob(): Promise<void> {
  const signal = begin();
  const { sheet, options, verdicts } = job.peek() as Job;
  const [began, before] = [Date.now(), verdicts.length];
  change({ running: true, error: undefined, secondsLeft: undefined });
  try {
    const [scorer, size] = scorerAndSize();
    while (verdicts.length < sheet.pairs.length) {
      const pairs = sheet.pairs.slice(verdicts.length, verdicts.length + size);
      const answers = await scorer.checkMany(pairs, { ...options, signal });
      signal.throwIfAborted();
      verdicts.push(...answers);
      const secondsAPair = (Date.now() - began) / 1000 / (verdicts.length - before);
      change({ secondsLeft: secondsAPair * (sheet.pairs.length - verdicts.length) });
    }
    change({ running: false });
  } catch (error) {
    if (!signal.aborted) change({ running: false, error: (error as Error).message });
  }
}

export async function startJob(file: File, reading: PairOptions, options: CheckOptions): Promise<void> {
  const signal = begin();
  job.value = undefined;
  unreadable.value = undefined;
  try {
    const sheet = await (await import('./sheet.ts')).readSheet(file, reading);
    if (signal.aborted) return;
    job.value = { sheet, options, verdicts: [], running: false };
    await resumeJob();
  } catch (error) {
    if (!signal.aborted) unreadable.value = (error as Error).message;
  }
}

/** A file goes on only where it began: moving the switch stops it. */
export function stopJobOnSwitch(): void {
  computed(() => device.value.state).subscribe(stopJob);
}
