import { SingleBar } from 'cli-progress';
import { duration } from '../edge/core/duration.ts';
import { slices } from './fit/schedule.ts';

export interface Progress {
  update(done: number, note?: string): void;
  stop(): void;
}

/** A bar with the time left on standard error, or a line every half minute where that is no terminal. */
export function startProgress(title: string, total: number, done = 0): Progress {
  const bar = new SingleBar({
    format: '{title} [{bar}] {value}/{total}, {eta_formatted} left {note}',
    formatTime: duration,
    barsize: 20,
    etaBuffer: 50,
    noTTYOutput: true,
    notTTYSchedule: 30_000,
  });
  bar.start(total, done, { title, note: '' });
  return { update: (value, note = '') => bar.update(value, { note }), stop: () => bar.stop() };
}

/** Works through many items a few at a time, and shows how far it is. */
export async function mapWithProgress<In, Out>(
  title: string,
  items: readonly In[],
  work: (some: In[]) => Promise<Out[]>,
): Promise<Out[]> {
  const progress = startProgress(title, items.length);
  const results: Out[] = [];
  try {
    for (const some of slices(items, 64)) {
      results.push(...(await work(some)));
      progress.update(results.length);
    }
    return results;
  } finally {
    progress.stop();
  }
}
