// From a fresh workerd to the first verified answer, beside the Workers of the first release.
import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { V4WorkerOptions } from 'miniflare';
import { $ } from 'zx';
import { createClient } from '../../edge/library/client.ts';
import { runWorkers, workerOf } from '../local/workerd.ts';
import { ROOT } from '../process/root.ts';
import { median } from './timing.ts';
import { cpuMsOf, newestWorkerd } from './workerd-cpu.ts';

const RELEASED = '57ad45e';
const CONFIGS = ['wrangler.toml', 'wrangler.verifier.toml'];
const TEXTS = ['How do I turn on dark mode?', 'Where can I enable the dark theme?'] as const;

type Figures = Record<'startCpuMs' | 'cpuMs' | 'mainThreadMs' | 'wallMs', number>;

/** The two Workers that an English check starts on Cloudflare, with no database. */
async function englishWorkers(root: string, artifacts = join(root, 'artifacts')): Promise<V4WorkerOptions[]> {
  const [main, verifier] = await Promise.all(CONFIGS.map((name) => workerOf(join(root, name), artifacts)));
  const { ASSETS, VERIFIER } = main.serviceBindings ?? {};
  return [{ ...main, d1Databases: undefined, serviceBindings: { ASSETS, VERIFIER } }, verifier];
}

async function coldStart(workers: V4WorkerOptions[]): Promise<Figures> {
  const started = performance.now();
  const { url, stop } = await runWorkers(workers, {});
  try {
    const pid = newestWorkerd();
    const startCpuMs = cpuMsOf(pid);
    const { evidence } = await createClient({ url, retries: 0, timeoutMs: 600_000 }).check(...TEXTS, { explain: true });
    if (!evidence?.verifier) throw new Error('The pair was not verified, so it was not measured.');
    return { startCpuMs, cpuMs: cpuMsOf(pid), mainThreadMs: cpuMsOf(pid, pid), wallMs: performance.now() - started };
  } finally {
    await stop();
  }
}

/** Medians over rounds in which the two take turns. The release is bundled with today's packages. */
export async function measureColdStart(rounds: number, artifacts?: string): Promise<object> {
  const folder = await mkdtemp(join(tmpdir(), 'knowing-released-'));
  try {
    await $({ cwd: ROOT })`git archive ${RELEASED} edge artifacts ${CONFIGS} | tar -x -C ${folder}`;
    await symlink(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
    const contenders = [await englishWorkers(folder), await englishWorkers(ROOT, artifacts)];
    const runs = contenders.map((): Figures[] => []);
    for (let round = 0; round < rounds; round++) {
      for (const [at, workers] of contenders.entries()) runs[at].push(await coldStart(workers));
    }
    const rows = (Object.keys(runs[0][0]) as (keyof Figures)[]).map((name) => {
      const [released, today] = runs.map((own) => Math.round(median(own.map((figures) => figures[name]))));
      return [name, { [RELEASED]: released, today, timesAsFast: Number((released / today).toFixed(2)) }];
    });
    return Object.fromEntries(rows);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
