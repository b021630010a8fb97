import { mean } from 'es-toolkit/math';
import { createEngine } from '../../edge/core/engine.ts';
import type { Verdict } from '../../edge/core/types.ts';
import { nodeHost } from '../../edge/node/host.ts';
import { samplePairs, type Workload } from './sample-pairs.ts';
import { startMeteredWorkers } from './workerd-cpu.ts';

/** Cloudflare's prices, before the plan's allowances. */
const DOLLARS_PER_MILLION_REQUESTS = 0.3;
const DOLLARS_PER_MILLION_CPU_MS = 0.02;
/** V8 compiles hot WASM a second time, on other threads, which a warm isolate has behind it. */
const WARM_UP_PAIRS = 40;

async function costOf(model: string, { pairs, artifacts }: Workload): Promise<object[]> {
  await using meter = await startMeteredWorkers(artifacts);
  const verdicts: Verdict[] = [];
  const cpuMsOf = (some: typeof pairs, verify: boolean, kept: Verdict[] = []): Promise<number> =>
    meter.cpuMsEach(some, async ({ text_a, text_b }) =>
      kept.push(await meter.client.check(text_a, text_b, { model, verify, explain: true })),
    );
  await cpuMsOf(samplePairs(WARM_UP_PAIRS, 1000), true);
  const costs = { verified: await cpuMsOf(pairs, true, verdicts), unverified: await cpuMsOf(pairs, false) };
  return Object.entries(costs).map(([name, cpuMs]) => ({
    model,
    name,
    cpuMs,
    dollarsPerMillion: DOLLARS_PER_MILLION_REQUESTS + cpuMs * DOLLARS_PER_MILLION_CPU_MS,
    meanTokens: mean(verdicts.map(({ tokens }) => tokens)),
    verifiedShare: verdicts.filter(({ evidence }) => evidence?.verifier).length / pairs.length,
    pairs: pairs.length,
  }));
}

/** What a warm check by each English model costs, over all the Workers. */
export async function measureWorkerCost(workload: Workload): Promise<object[]> {
  const models = await createEngine(await nodeHost({ artifacts: workload.artifacts })).models();
  const rows = [];
  for (const { id, language } of models) if (language === 'en') rows.push(...(await costOf(id, workload)));
  return rows;
}
