import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { formatKeys } from '../../edge/api/access/keys.ts';
import type { Pair, Verdict } from '../../edge/core/types.ts';
import { createClient } from '../../edge/library/client.ts';
import { makeKey } from '../keys/key-file.ts';
import { startWorkers } from '../local/workerd.ts';
import { samplePairs } from './sample-pairs.ts';

export interface CheckCost {
  /** workerd's CPU time for one warm check, over both Workers. */
  cpuMs: number;
  /** A million such requests at Cloudflare's prices, before the plan's allowances. */
  dollarsPerMillion: number;
}

export interface WorkerCost {
  verified: CheckCost;
  /** With `verify: false`. */
  unverified: CheckCost;
  meanTokens: number;
  /** The share of the pairs on which the verifier ran. */
  verifiedShare: number;
  pairs: number;
}

export interface CostOptions {
  /** At most 500, which a key may send twice in a minute. Defaults to 100 made-up pairs of everyday length. */
  pairs?: readonly Pair[];
  artifacts?: string;
  /** Defaults to the default model. */
  model?: string;
}

const DOLLARS_PER_MILLION_REQUESTS = 0.3;
const DOLLARS_PER_MILLION_CPU_MS = 0.02;
/** V8 compiles hot WASM a second time, on other threads, which a warm isolate has behind it. */
const WARM_UP_PAIRS = 40;

/** Linux's `ps` gives whole seconds, but its `/proc` gives hundredths. */
export function cpuMsOf(pid: number): number {
  if (process.platform === 'linux') {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return (Number(fields[11]) + Number(fields[12])) * 10;
  }
  const clock = execFileSync('ps', ['-o', 'time=', '-p', String(pid)], { encoding: 'utf8' });
  return clock.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000;
}

export function newestWorkerd(): number {
  return Number(execFileSync('pgrep', ['-n', '-P', String(process.pid), 'workerd'], { encoding: 'utf8' }));
}

/**
 * Measures the CPU time of the workerd process for single checks. It includes the local stand-ins for the rate
 * limiters and the assets, which Cloudflare does not bill as CPU time.
 */
export async function measureWorkerCost({
  pairs = samplePairs(100),
  artifacts,
  model,
}: CostOptions = {}): Promise<WorkerCost> {
  const { key, stored } = await makeKey('bench');
  const workers = await startWorkers({ artifacts, vars: { API_KEYS: formatKeys([stored]) } });
  try {
    const pid = newestWorkerd();
    const client = createClient({ url: workers.url, key, model, explain: true });
    for (const { text_a, text_b } of samplePairs(WARM_UP_PAIRS, 1000)) await client.check(text_a, text_b);

    async function run(verify: boolean): Promise<{ cost: CheckCost; verdicts: Verdict[] }> {
      const before = cpuMsOf(pid);
      const verdicts = [];
      for (const { text_a, text_b } of pairs) verdicts.push(await client.check(text_a, text_b, { verify }));
      const cpuMs = (cpuMsOf(pid) - before) / pairs.length;
      const dollarsPerMillion = DOLLARS_PER_MILLION_REQUESTS + cpuMs * DOLLARS_PER_MILLION_CPU_MS;
      return { cost: { cpuMs, dollarsPerMillion }, verdicts };
    }

    const { cost: verified, verdicts } = await run(true);
    return {
      verified,
      unverified: (await run(false)).cost,
      meanTokens: verdicts.reduce((sum, { tokens }) => sum + tokens, 0) / pairs.length,
      verifiedShare: verdicts.filter(({ evidence }) => evidence?.verifier).length / pairs.length,
      pairs: pairs.length,
    };
  } finally {
    await workers.stop();
  }
}
