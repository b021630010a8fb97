import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeBundle } from '../../../edge/cli/bundle.ts';
import { startMeteredWorkers } from '../workerd-cpu.ts';
import type { Task } from './task.ts';

const MAX_QUERIES = 40;

/** CPU time of workerd for a default match in the task's list, and for a check of such texts that is verified. */
export async function measureCost({ list, validation, test }: Task, artifacts?: string): Promise<object> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'knowing-bench-'));
  const [file, bundle] = [join(scratch.path, 'list.jsonl'), join(scratch.path, 'bundle')];
  await writeFile(file, list.map(({ text }) => JSON.stringify({ text })).join('\n'));
  await writeBundle(bundle, { artifacts, collection: new Map([['list', file]]) });
  await using meter = await startMeteredWorkers(bundle);
  const collection = meter.client.collection('list');
  // Finding the pairs warms the isolates up. Their queries are not the measured ones.
  const pairs: [string, string][] = [];
  for (const { text } of validation.listed.slice(0, MAX_QUERIES)) {
    const [best] = (await collection.match(text, { threshold: 0, explain: true })).matches;
    if (best?.evidence?.verifier && best.score < 1) pairs.push([text, best.text]);
  }
  const queries = test.listed.slice(0, MAX_QUERIES);
  const matchMs = await meter.cpuMsEach(queries, ({ text }) => collection.match(text));
  const checkMs = await meter.cpuMsEach(pairs, ([a, b]) => meter.client.check(a, b));
  const ratio = matchMs / checkMs;
  return { entries: list.length, matches: queries.length, matchMs, checks: pairs.length, checkMs, ratio };
}
