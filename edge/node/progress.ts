import cliProgress from 'cli-progress';
import { duration } from '../core/duration.ts';

/** A short job shows nothing unless it has a title, and a log gets a line now and then instead of a bar. */
const TERMINAL_DELAY_MS = 1000;
const LOG_INTERVAL_MS = 15_000;

export interface Progress {
  /** `done` is undefined where the size of the job is not known. */
  update(done: number | undefined, note?: string): void;
  stop(): void;
}

/**
 * Shows on standard error how far a job is, and the time left. `first` is where a resumed job starts.
 * Without a `total`, what is done is a share from 0 to 1.
 */
export function startProgress(title: string, total = 1, first = 0): Progress {
  const { isTTY } = process.stderr;
  // `linewrap` leaves the terminal's mode alone, which an interrupt would not restore.
  const options = { format: '{bar} {status}', barsize: 20, clearOnComplete: true, linewrap: true };
  const bar = new cliProgress.SingleBar(options, cliProgress.Presets.rect);
  const start = performance.now();
  const delay = isTTY ? TERMINAL_DELAY_MS : LOG_INTERVAL_MS;
  let due = title ? 0 : delay;
  return {
    update(done = 0, note = '') {
      const elapsed = performance.now() - start;
      if (elapsed < due) return;
      const share = done > 0 && `${Math.floor((100 * done) / total)}%`;
      const left = done > first && `${duration((elapsed * (total - done)) / (done - first) / 1000)} left`;
      const status = [title, share, total > 1 && `${done}/${total}`, note, left].filter(Boolean).join(', ');
      if (!isTTY) {
        console.error(status);
        due = elapsed + LOG_INTERVAL_MS;
      } else if (bar.isActive) bar.update(done, { status });
      else bar.start(total, done, { status });
    },
    stop: () => bar.stop(),
  };
}
