import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatKeys } from '../../../edge/api/access/keys.ts';
import { writeBundle } from '../../../edge/cli/bundle.ts';
import { createClient } from '../../../edge/library/client.ts';
import { makeKey } from '../../keys/key-file.ts';
import { startWorkers, type Workers } from '../../local/workerd.ts';
import { cpuMsOf, newestWorkerd } from '../cost.ts';
import type { Task } from './task.ts';

const MAX_QUERIES = 40;

/** CPU time of workerd for a default match, and for a check of such texts on which the verifier runs. */
async function compareCosts(url: string, key: string, { validation, test }: Task): Promise<object> {
  const pid = newestWorkerd();
  const client = createClient({ url, key });
  const list = client.collection('list');
  // Finding the pairs warms the isolates up. Their queries are not the measured ones.
  const pairs: [string, string][] = [];
  for (const { text } of validation.listed.slice(0, MAX_QUERIES)) {
    const [best] = (await list.match(text, { threshold: 0, explain: true })).matches;
    if (best?.evidence?.verifier && best.score < 1) pairs.push([text, best.text]);
  }
  async function cpuMsEach<T>(items: T[], call: (item: T) => Promise<unknown>): Promise<number> {
    const before = cpuMsOf(pid);
    for (const item of items) await call(item);
    return (cpuMsOf(pid) - before) / items.length;
  }
  const queries = test.listed.slice(0, MAX_QUERIES);
  const matchMs = await cpuMsEach(queries, ({ text }) => list.match(text));
  const checkMs = await cpuMsEach(pairs, ([a, b]) => client.check(a, b));
  return { matches: queries.length, matchMs, checks: pairs.length, checkMs, ratio: matchMs / checkMs };
}

/** Bundles the task's list, and serves it in workerd. */
export async function measureCost(task: Task, artifacts?: string): Promise<object> {
  const scratch = await mkdtemp(join(tmpdir(), 'knowing-bench-'));
  const [file, bundle] = [join(scratch, 'list.jsonl'), join(scratch, 'bundle')];
  let workers: Workers | undefined;
  try {
    await writeFile(file, task.list.map(({ text }) => JSON.stringify({ text })).join('\n'));
    await writeBundle(bundle, { artifacts, collection: new Map([['list', file]]) });
    const { key, stored } = await makeKey('bench');
    workers = await startWorkers({ artifacts: bundle, vars: { API_KEYS: formatKeys([stored]) } });
    return { entries: task.list.length, ...(await compareCosts(workers.url, key, task)) };
  } finally {
    await workers?.stop();
    await rm(scratch, { recursive: true });
  }
}
