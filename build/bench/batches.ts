// Verified batches on the native runtime, beside transformers.js's cosine with entailment.
import { availableParallelism } from 'node:os';
import { inTurns, type Reply, type Request, start } from './peers/contender.ts';
import { nativeVerifiers } from './peers/entries.ts';
import { dealer, textsOf } from './peers/workload.ts';

const BATCH = 256;
/** Several threads need enough work to be started. */
const WARM_UP = { one: 16, several: 96 };

/** The contenders score the same pairs, one after the other. The first is the peer, on one thread. */
export async function measureBatches({ artifacts }: { artifacts?: string }): Promise<object[]> {
  const deal = await dealer({ parade: Infinity, qqp: 1500, mrpc: Infinity });
  const score = (count: number): Request => ({ task: 'score', pairs: deal(count).map(textsOf) });
  const entries = await nativeVerifiers(artifacts, availableParallelism());
  const batch = score(BATCH);
  const replies: Reply[] = [];
  for (const entry of entries) {
    const contender = start(entry);
    const warmUp = score(entry === entries.at(-1) ? WARM_UP.several : WARM_UP.one);
    const [[, timed]] = await inTurns([contender], [warmUp, batch]).finally(contender.stop);
    replies.push(timed);
  }
  const [peer] = replies;
  return replies.map(({ ms, cpuMs, peakMiB }, at) => ({
    contender: entries[at].name,
    'pairs a second': (1000 * BATCH) / ms,
    'times the peer': peer.ms / ms,
    'times the peer, by CPU time': (peer.cpuMs as number) / (cpuMs as number),
    'peak MiB': peakMiB,
  }));
}
