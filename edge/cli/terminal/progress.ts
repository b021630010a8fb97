import { startProgress } from '../../node/progress.ts';
import { countOf } from './text.ts';

/** Told how many items are done and, where it is known, what share of the job that is. */
export type Advance = (done: number, share?: number) => void;

/** Runs a job, and shows its progress with a count of `noun` and their pace. */
export async function withProgress<T>(noun: string, job: (advance: Advance) => Promise<T>): Promise<T> {
  const { update, stop } = startProgress('');
  const start = performance.now();
  const pace = (done: number): number => Math.round((1000 * done) / (performance.now() - start));
  return job((done, share) => update(share, `${countOf(done, noun)}, ${pace(done)} a second`)).finally(stop);
}
