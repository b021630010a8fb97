import cliProgress from 'cli-progress';
import { duration } from '../../core/duration.ts';
import { counted } from './text.ts';

const { Presets, SingleBar } = cliProgress;

/** A short job shows nothing, and a log gets a line now and then instead of a bar. */
const TERMINAL_DELAY_MS = 1000;
const LOG_INTERVAL_MS = 15_000;

/** Told how many items are done and, where it is known, what share of the job that is. */
export type Advance = (done: number, share?: number) => void;

function describe(noun: string, elapsedMs: number, done: number, share?: number): string {
  const pace = `${counted(done, noun)}, ${Math.round((1000 * done) / elapsedMs)} a second`;
  if (!share) return pace;
  const left = duration((elapsedMs * (1 - share)) / share / 1000);
  return `${Math.floor(100 * share)}%, ${pace}, ${left} left`;
}

/** Runs a job, and shows its progress and the time left on standard error. */
export async function withProgress<T>(noun: string, job: (advance: Advance) => Promise<T>, show = true): Promise<T> {
  const { isTTY } = process.stderr;
  // `linewrap` leaves the terminal's mode alone, which an interrupt would not restore.
  const bar = new SingleBar(
    { format: '{bar} {status}', barsize: 20, clearOnComplete: true, linewrap: true },
    Presets.rect,
  );
  const start = performance.now();
  let due = isTTY ? TERMINAL_DELAY_MS : LOG_INTERVAL_MS;
  function advance(done: number, share?: number): void {
    const elapsed = performance.now() - start;
    if (!show || elapsed < due) return;
    const status = describe(noun, elapsed, done, share);
    if (!isTTY) {
      console.error(status);
      due = elapsed + LOG_INTERVAL_MS;
    } else if (bar.isActive) bar.update(share ?? 0, { status });
    else bar.start(1, share ?? 0, { status });
  }
  try {
    return await job(advance);
  } finally {
    bar.stop();
  }
}
