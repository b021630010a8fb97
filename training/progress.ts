import { chunk } from 'es-toolkit/array';
import { startProgress } from '../edge/node/progress.ts';

/** Works through many items a few at a time, and shows how far it is. */
export async function mapWithProgress<In, Out>(
  title: string,
  items: readonly In[],
  work: (some: In[]) => Promise<Out[]>,
): Promise<Out[]> {
  const progress = startProgress(title, items.length);
  const results: Out[] = [];
  try {
    for (const some of chunk(items, 64)) {
      results.push(...(await work(some)));
      progress.update(results.length);
    }
    return results;
  } finally {
    progress.stop();
  }
}
