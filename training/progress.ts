import { startProgress } from '../edge/node/progress.ts';
import { slices } from './fit/schedule.ts';

export { startProgress };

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
