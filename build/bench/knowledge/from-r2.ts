import { basename, dirname, join } from 'node:path';
import { BUCKET_PREFIX } from '../../../edge/worker/bucket.ts';
import { describeWorkers, modulesOf, runWorkers } from '../../local/workerd.ts';
import { measureWorkerMemory } from '../memory.ts';
import type { Cost } from './cold-cost.ts';
import { type Query, summarise } from './measure.ts';

async function coldCostsInWorkerd(pack: string, queries: Query[]): Promise<object> {
  const r2 = dirname(pack);
  const [main, ...others] = await describeWorkers({ r2 });
  const modules = await modulesOf(join(import.meta.dirname, 'cold-worker.ts'));
  const { url, stop } = await runWorkers([{ ...main, modules } as typeof main, ...others], { r2 });
  try {
    const costs: Cost[] = [];
    for (const texts of queries) {
      const body = JSON.stringify({ folder: BUCKET_PREFIX + basename(pack), texts });
      const response = await fetch(url, { method: 'POST', body });
      if (!response.ok) throw new Error(`A query failed in workerd: ${await response.text()}`);
      costs.push(await response.json());
    }
    return summarise(costs);
  } finally {
    await stop();
  }
}

/** Serves a pack from local R2: what cold queries cost, and the public Worker's peak once they have filled its cache. */
export async function benchFromR2(pack: string, queries: Query[]): Promise<object> {
  const cold = await coldCostsInWorkerd(pack, queries);
  const pairs = queries.map(([text_a, text_b]) => ({ text_a, text_b }));
  const [memory] = await measureWorkerMemory({ r2: dirname(pack), pairs });
  return { cold, memory };
}
